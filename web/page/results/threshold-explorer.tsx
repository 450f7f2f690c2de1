import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { outcomes } from "../../../build/generated/catalogue.ts";
import { settingAt } from "../../../wasm/engine/settings.ts";
import type {
  Alerts,
  ModelReport,
  OperatingPoint,
  Queries,
  Report,
  SettingPlace,
  ThresholdAnswer,
} from "../../../wasm/engine/types.ts";
import { AlertCharts } from "../../report/analyses/alerts/charts.tsx";
import { alertsOf, withThreshold } from "../../report/analyses/alerts/view.tsx";
import { alertWords } from "../../report/analyses/alerts/words.ts";
import { count, counted, decimal, exact, metricValue, percent } from "../../report/format.ts";
import { type Grid, modelCells, termCell } from "../../report/grids/grid.ts";
import { Part } from "../../report/parts/findings.tsx";
import { Table } from "../../report/parts/table.tsx";
import { expectedCountsWords, unitOf } from "../../report/wording.ts";
import type { Desk } from "../check/desk.ts";
import { useAnswer } from "../parts/hooks.ts";
import { Problem } from "../parts/problem.tsx";
import { namesOf, Picker } from "./picker.tsx";

type Wanted = Pick<Queries["threshold"]["request"], "threshold" | "sensitivity" | "flag_rate">;

const MEASURES = ["sensitivity", "specificity", "ppv", "npv", "flag_rate", "net_benefit"] as const;
const SLIDER_STEPS = 200;

function gridOf(report: Report, points: OperatingPoint[]): Grid {
  const isLog = unitOf(report) === "score";
  const row = (label: Grid["head"][number], text: (point: OperatingPoint) => string): Grid["rows"][number] => [
    label,
    ...points.map(text),
  ];
  return {
    caption:
      points.length > 1
        ? `Each model, flagging as near as it can the same share of ${unitOf(report)}s`
        : "At this threshold",
    head: ["Measure", ...modelCells(report.models)],
    rows: [
      row("Threshold", ({ threshold }) => exact(threshold)),
      ...MEASURES.map((name) => row(termCell(name), (point) => metricValue(name, point[name]))),
      row(isLog ? "Flagged for each score rightly flagged" : "Flagged for each event found", (point) =>
        decimal(point.flagged_per_event_found),
      ),
      row(
        `${isLog ? "Scores with the outcome" : "Events"}: flagged, missed`,
        ({ counts }) => `${count(counts.tp)}, ${count(counts.fn)}`,
      ),
      row("Others: flagged, left alone", ({ counts }) => `${count(counts.fp)}, ${count(counts.tn)}`),
    ],
    footnote:
      `A threshold picked on these patients looks better here than it will on new ones.${points.length > 1 ? " Each net benefit weighs a false alarm as the threshold above does." : ""} ${expectedCountsWords(report)}`.trim(),
  };
}

function Workload({ answer: { point, for_volume }, unit }: { answer: ThresholdAnswer; unit: string }): JSX.Element {
  const { tp, fp, fn, tn } = point.counts;
  const { base, flagged, found, missed } = for_volume ?? point.workload;
  const parts = [
    ["found", "Flagged, with the event", tp],
    ["alarm", "Flagged, without it", fp],
    ["missed", "Missed", fn],
    ["clear", "Rightly left alone", tn],
  ] as const;
  return (
    <>
      <p class="reading" role="status">
        Of {counted(base, unit)}, <b>{count(flagged)}</b> are flagged, <b>{count(found)}</b> of them rightly, and{" "}
        <b>{count(missed)}</b> with the event are missed.
      </p>
      <div class="thousand" aria-hidden="true">
        {parts.map(([kind, , n]) => (
          <i key={kind} class={kind} style={{ flexGrow: n }} />
        ))}
      </div>
      <ul class="legend thousand-key">
        {parts.map(([kind, label]) => (
          <li key={kind}>
            <i class={kind} /> {label}
          </li>
        ))}
      </ul>
      {point.near_threshold > 0 && (
        <p class="footnote">
          Within a millionth of the threshold, where rounding could move them: {counted(point.near_threshold, unit)}.
        </p>
      )}
    </>
  );
}

/** Draws the chosen model at the threshold being tried, beside the others as the study has them. */
function LiveAlerts({ report, model, alerts }: { report: Report; model: number; alerts: Alerts }): JSX.Element {
  const tried = { name: report.models[model]?.name ?? "", model, alerts };
  const marked = [tried, ...withThreshold(report).filter((one) => one.model !== model)];
  return (
    <div class="charts">
      <AlertCharts all={alertsOf(report)} marked={marked} />
    </div>
  );
}

/** `of` says whether it leads with the scores that are flagged, or with the alerts that they raise. */
export function ThresholdExplorer({
  desk,
  report,
  of,
}: {
  desk: Desk;
  report: Report;
  of: "scores" | "alerts";
}): JSX.Element {
  const [model, setModel] = useState(0);
  const [output, setOutput] = useState(0);
  const [asked, setAsked] = useState<{ wanted: Wanted; typed: string }>();
  const { volume } = desk.state;
  const { name, thresholds, threshold_is_default, probabilities, risk_curves } = report.models[model] as ModelReport;
  const wanted = asked?.wanted ?? { threshold: threshold_is_default ? undefined : (thresholds[output] ?? undefined) };
  const { value, problem } = useAnswer(
    // An answer stays until the next one comes, so it carries the name of the model that it is about.
    async () => ({ name, ...(await desk.study.query("threshold", { model, output, volume, ...wanted })) }),
    [report, model, output, asked, volume],
  );
  const scores = risk_curves[output]?.events;
  const [min, max] = probabilities || !scores ? [0, 1] : [scores.low, scores.high];

  const box = (label: string, key: keyof Wanted, scale: number): JSX.Element => {
    const current = value?.point[key];
    const shown =
      asked && key in asked.wanted
        ? asked.typed
        : typeof current === "number"
          ? String(scale === 1 ? current : Number((current * scale).toPrecision(4)))
          : "";
    const ask = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
      if (input.validity.valid && input.value)
        setAsked({ wanted: { [key]: input.valueAsNumber / scale }, typed: input.value });
    };
    return (
      <label class="inline">
        {label}
        <input type="number" step="any" {...(scale > 1 && { min: 0, max: scale })} value={shown} onInput={ask} />
      </label>
    );
  };
  const adopt = async (threshold: number, own?: SettingPlace): Promise<void> => {
    if (!own) desk.setThresholdForAll(threshold);
    else if (own.entry === undefined) desk.set(own.path, threshold);
    else desk.set(own.path, { ...(settingAt(desk.settings, own.path) as object), [own.entry]: threshold });
    if (await desk.run()) location.hash = "summary";
  };
  return (
    <Part title="Try another threshold">
      <div class="controls">
        <Picker label="Model" names={namesOf(report.models)} at={model} onPick={setModel} />
        <Picker label="Class" names={risk_curves.map(({ label }) => label)} at={output} onPick={setOutput} />
        {box("Threshold", "threshold", 1)}
        {of === "scores" && box("or sensitivity, %", "sensitivity", 100)}
        {box(of === "alerts" ? `or ${unitOf(report)}s flagged, %` : "or flagged, %", "flag_rate", 100)}
        {of === "scores" && (
          <label class="inline">
            Workload for this many {unitOf(report)}s
            <input
              type="number"
              min={1}
              max={1e9}
              defaultValue={volume}
              onInput={({ currentTarget: input }) =>
                desk.update({ volume: input.value && input.validity.valid ? input.valueAsNumber : undefined })
              }
            />
          </label>
        )}
      </div>
      <input
        type="range"
        aria-label="Drag the threshold"
        aria-valuetext={value && `${exact(value.point.threshold)}, flagging ${percent(value.point.flag_rate)}`}
        {...{ min, max, step: (max - min) / SLIDER_STEPS }}
        value={asked?.wanted.threshold ?? value?.point.threshold}
        onInput={({ currentTarget }) =>
          setAsked({ wanted: { threshold: currentTarget.valueAsNumber }, typed: currentTarget.value })
        }
      />
      <Problem message={problem} />
      {value && of === "scores" && <Workload answer={value} unit={unitOf(report)} />}
      {value?.alerts && (
        <p class="reading" role={of === "alerts" ? "status" : undefined}>
          {alertWords(value.alerts)}
        </p>
      )}
      {value?.alerts && of === "alerts" && <LiveAlerts report={report} model={model} alerts={value.alerts} />}
      {value && of === "scores" && <Table grid={gridOf(report, value.at_equal_flag_rate)} />}
      {value && !outcomes[report.task].has_several_outputs && (asked || threshold_is_default) && (
        <div class="buttons">
          <button type="button" onClick={() => adopt(value.point.threshold)}>
            Run the study again at {exact(value.point.threshold)}
            {report.models.length > 1 && ", for every model"}
          </button>
          {report.models.length > 1 && value.own_setting && (
            <button type="button" onClick={() => adopt(value.point.threshold, value.own_setting)}>
              For {value.name} alone
            </button>
          )}
        </div>
      )}
    </Part>
  );
}
