// The benchmark's rows. Run by scripts/bench.
import { execFileSync } from "node:child_process";
import type { StudySettings } from "../../wasm/engine/types.ts";
import { Visit } from "./visit.ts";
import { unusedColumnsCost } from "./wide.ts";

const [folder = "", ...wanted] = process.argv.slice(2);
const REPEATS = Number(process.env.REPEATS ?? 3);
const MODELS = ["forest.onnx", "boosting.onnx"];
const INPUTS = Array.from({ length: 20 }, (_, i) => `x${i}`);

const middle = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1] as number;

async function median(measure: () => number | Promise<number>, repeats = REPEATS): Promise<number> {
  const values: number[] = [];
  while (values.length < repeats) values.push(await measure());
  return middle(values);
}

/** A machine's speed drifts, so where the two are close they take turns. */
async function inTurns(
  ours: () => Promise<number>,
  theirs: () => Promise<number>,
  repeats = REPEATS,
): Promise<[number, number]> {
  const pairs: [number, number][] = [];
  while (pairs.length < repeats) pairs.push([await ours(), await theirs()]);
  return [middle(pairs.map(([own]) => own)), middle(pairs.map(([, other]) => other))];
}

const peer = (name: string, repeats = REPEATS): Promise<number> =>
  median(
    () =>
      Number(
        execFileSync(process.env.PYTHON ?? "python", ["scripts/benchmark/peers.py", folder, name], {
          encoding: "utf8",
        }),
      ),
    repeats,
  );

let loop: Promise<number> | undefined;
const scikitLearnLoop = (): Promise<number> => (loop ??= peer("scikit_learn_loop", 1));

async function showStages(visit: Visit): Promise<void> {
  if (process.env.STAGES)
    console.log(
      Object.entries((await visit.seen()).stages)
        .map(([label, ms]) => `    ${label}: ${Math.round(ms)} ms`)
        .join("\n"),
    );
}

const inPage = (task: (visit: Visit) => Promise<number>, repeats = REPEATS): Promise<number> =>
  median(
    () =>
      Visit.during(folder, async (visit) => {
        const seconds = await task(visit);
        await showStages(visit);
        return seconds;
      }),
    repeats,
  );

function compare(work: string, ours: number, peerName: string, theirs: number, target: number): void {
  const ratio = theirs / ours;
  console.log(
    `${work}: ${ours.toPrecision(3)} s; ${peerName} ${theirs.toPrecision(3)} s; ${ratio.toFixed(2)} times as fast (target ${target.toFixed(2)}: ${ratio >= target ? "met" : "MISSED"})`,
  );
}

function limit(what: string, value: number, most: number, unit: string): void {
  console.log(`${what}: ${value.toFixed(2)} ${unit} (limit ${most}: ${value <= most ? "met" : "MISSED"})`);
}

function withModels(visit: Visit, rows: number, settings: StudySettings): Promise<number> {
  const path = `cohort-${rows}.csv`;
  return visit.study([path, ...MODELS, "metadata.json"], { input: { path }, models: MODELS, ...settings });
}

const ONE_INPUT: StudySettings = { stress: { feature: "x0" } };
const NO_INTERVALS: StudySettings = { uncertainty: { enabled: false } };

const ROWS: Record<string, () => Promise<void>> = {
  async bootstrap() {
    const rerun = (enabled: boolean): Promise<number> =>
      inPage(async (visit) => {
        await visit.study(["current.csv"], {
          input: { path: "current.csv" },
          evaluation: { metrics: ["auroc", "accuracy", "f1"] },
          uncertainty: { enabled },
        });
        return visit.again();
      });
    const ours = (await rerun(true)) - (await rerun(false));
    compare("The bootstrap alone", ours, "the scikit-learn loop", await scikitLearnLoop(), 100);
    compare("The bootstrap alone", ours, "sort-once NumPy", await peer("sorted_once"), 1);
  },
  async study() {
    const settings = {
      input: { path: "current.csv", slice_columns: ["ward"] },
      diagnostics: { reference_path: "reference.csv", independent_cohorts: true },
      uncertainty: { include_slices: true },
    };
    const ours = await inPage((visit) => visit.study(["current.csv", "reference.csv"], settings));
    compare("The whole study", ours, "the scikit-learn loop", await scikitLearnLoop(), 10);
  },
  async stress() {
    const ours = await inPage((visit) => withModels(visit, 100_000, { ...ONE_INPUT, ...NO_INTERVALS }));
    compare("Blackout, jitter and flipper", ours, "pandas and onnxruntime", await peer("stress"), 2.5);
  },
  async scan() {
    const ours = await inPage((visit) =>
      withModels(visit, 20_000, { stress: { scan: true, jitter_iters: 0, flipper_pairs: 0 }, ...NO_INTERVALS }),
    );
    compare("The blackout scan", ours, "pandas and onnxruntime", await peer("scan", 1), 20);
  },
  async read() {
    const files = { short: "cohort-1000000.csv", long: "full-precision.csv", words: "with-text.csv" };
    // Of a large file only the columns that are named are read whole, and pandas reads them all.
    for (const [cells, file] of Object.entries(files)) {
      const [ours, pandas] = await inTurns(
        () => inPage((visit) => visit.read(file, { input: { path: file, metadata_columns: INPUTS } }), 1),
        () => peer(`read_${cells}`, 1),
      );
      compare(`Reading ${file}`, ours, "pandas.read_csv", pandas, 1);
    }
  },
  async command() {
    const words = ["dist/wardcheck.js", "evaluate", `${folder}/current.csv`, "--output-dir", `${folder}/results`];
    const ours = await median(() => {
      const start = performance.now();
      execFileSync(process.execPath, words, { stdio: "ignore" });
      return (performance.now() - start) / 1000;
    });
    compare("Every measure of 100,000 scores, by command", ours, "the scikit-learn loop", await scikitLearnLoop(), 100);
  },
  async classes() {
    const measure = (classes: number, rows: number): Promise<{ seconds: number; peak: number }> =>
      Visit.during(folder, async (visit) => {
        const path = `classes-${classes}-${rows}.csv`;
        const prediction_columns = Array.from({ length: classes }, (_, i) => `c${i}`);
        const seconds = await visit.study([path], { input: { path, prediction_columns } });
        const { peak } = await visit.memory();
        console.log(`${classes} classes of ${rows} patients: ${seconds.toFixed(1)} s, ${Math.round(peak)} MB`);
        await showStages(visit);
        return { seconds, peak };
      });
    const whole = await measure(20, 100_000);
    for (const [what, quarter] of Object.entries({
      classes: await measure(5, 100_000),
      rows: await measure(20, 25_000),
    })) {
      limit(`Four times the ${what}`, whole.seconds / quarter.seconds, 4.8, "times the time");
      limit(`Four times the ${what}`, whole.peak / quarter.peak, 4, "times the memory");
    }
  },
  async open() {
    limit("Opening the page to the example's results", await inPage((visit) => visit.example()), 2, "s");
  },
  async million() {
    const tenth = await inPage((visit) => withModels(visit, 100_000, ONE_INPUT));
    await Visit.during(folder, async (visit) => {
      const seconds = await withModels(visit, 1_000_000, ONE_INPUT);
      await showStages(visit);
      const { longestPause, longestSilence } = await visit.seen();
      console.log(
        `1,000,000 rows: ${seconds.toFixed(1)} s; 100,000 rows: ${tenth.toFixed(1)} s; longest wait for progress: ${Math.round(longestSilence)} ms`,
      );
      limit("Ten times the rows", seconds / tenth, 12, "times the time");
      limit("Peak memory", (await visit.memory()).peak, 1500, "MB");
      limit("Longest pause of the page (0 is under 50 ms)", longestPause, 200, "ms");
      limit("Slowest cancel", await visit.cancel([0.01, 0.05, 0.3, 0.5, 0.7].map((share) => share * seconds)), 1, "s");
    });
    const { LAST_RELEASE: page } = process.env;
    if (!page) return;
    const time = (built?: string): Promise<number> =>
      Visit.during(folder, (visit) => withModels(visit, 1_000_000, ONE_INPUT), built);
    const [now, before] = await inTurns(time, () => time(page));
    compare("1,000,000 rows", now, "the last release", before, 2);
  },
  async alerts() {
    let peak = 0;
    const onLog = (stays: number, repeats = REPEATS): Promise<number> =>
      inPage(async (visit) => {
        const [path, events_path] = [`log-${stays}.csv`, `events-${stays}.csv`];
        const seconds = await visit.study([path, events_path], {
          input: {
            path,
            events_path,
            sample_id_column: "stay",
            score_time: "scored",
            event_time: "happened",
            window: "12h",
          },
          evaluation: { threshold: 0.3, metrics: ["auroc"] },
          ...NO_INTERVALS,
        });
        peak = Math.max(peak, (await visit.memory()).peak);
        return seconds;
      }, repeats);
    const tenth = await onLog(10_000);
    const [whole, pandas] = await inTurns(
      () => onLog(100_000, 1),
      () => peer("alerts", 1),
    );
    compare("Alerts from 2,000,000 scores", whole, "pandas", pandas, 1);
    limit("Ten times the scores", whole / tenth, 12, "times the time");
    limit("Peak memory", peak, 1500, "MB");
  },
  async monitor() {
    const plain = {
      input: { path: "months.csv", slice_columns: ["ward"], metadata_columns: INPUTS },
      evaluation: { threshold: 0.2 },
    };
    const monitor = { by: "admitted:month", baseline_until: "2023-12-31" };
    const time = (settings: StudySettings): Promise<number> =>
      inPage((visit) => visit.study(["months.csv"], settings), 1);
    const [without, monitored] = await inTurns(
      () => time(plain),
      () => time({ ...plain, monitor }),
    );
    console.log(`500,000 rows: ${without.toFixed(1)} s; monitored over 36 months: ${monitored.toFixed(1)} s`);
    limit("Monitoring", monitored / without, 1.5, "times the time");
  },
  async formula() {
    const scoring = (path: string) => async (): Promise<number> =>
      Number(execFileSync(process.execPath, ["scripts/benchmark/formula.ts", folder, path], { encoding: "utf8" }));
    // Both sides are so short that one pause of the machine would decide a median of three.
    const repeats = 7 * REPEATS;
    const [ours, numpy] = await inTurns(scoring("cohort-1000000.csv"), () => peer("formula", 1), repeats);
    compare("A formula on 1,000,000 rows", ours, "NumPy", numpy, 1);
    console.log(
      `With the file in no order of ID: ${(await median(scoring("shuffled.csv"), repeats)).toPrecision(3)} s`,
    );
  },
  async survival() {
    const onCohort = (name: string, rows: number): Promise<number> =>
      inPage(
        (visit) => {
          const path = `${name}-${rows}.csv`;
          return visit.study([path], {
            input: {
              path,
              target_column: "status",
              class_labels: ["0", "1", "2"],
              prediction_column: "risk",
              time_column: "time",
              horizon: "5",
            },
            evaluation: { metrics: ["auroc", "brier", "c_index", "c_uno"] },
          });
        },
        rows > 100_000 ? 1 : REPEATS,
      );
    const script = ["scripts/benchmark/peers.R", `${folder}/followed-100000.csv`];
    const inR = Number(execFileSync(process.env.RSCRIPT ?? "Rscript", script, { encoding: "utf8" }));
    for (const name of ["followed", "competing"]) {
      const [tenth, whole, tenfold] = [
        await onCohort(name, 10_000),
        await onCohort(name, 100_000),
        await onCohort(name, 1_000_000),
      ];
      if (name === "followed") compare("Follow-up of 100,000 patients", whole, "R", inR, 10);
      limit(`Ten times 10,000 ${name} (${tenth.toFixed(2)} s)`, whole / tenth, 13, "times the time");
      limit(`Ten times 100,000 ${name} (${whole.toFixed(2)} s)`, tenfold / whole, 13, "times the time");
    }
  },
  async wide() {
    const { added, file } = unusedColumnsCost(folder);
    limit(`The unused columns of a ${Math.round(file)} MB extract`, added, Math.round(file / 3), "MB");
  },
  async repeat() {
    await Visit.during(folder, async (visit) => {
      await withModels(visit, 100_000, ONE_INPUT);
      const sizes = [(await visit.memory()).now];
      while (sizes.length < 10) {
        await visit.again();
        sizes.push((await visit.memory()).now);
      }
      console.log(`Memory after each of ten studies of 100,000 rows: ${sizes.map(Math.round).join(", ")} MB`);
    });
  },
};

const unknown = wanted.find((name) => !(name in ROWS));
if (unknown) throw new Error(`There is no row "${unknown}". The rows are ${Object.keys(ROWS).join(", ")}.`);
for (const [name, measure] of Object.entries(ROWS)) if (wanted.length === 0 || wanted.includes(name)) await measure();
