// Patient rows come from the open study a page at a time, and are in no report.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { outcomes } from "../../../build/generated/catalogue.ts";
import type { OpenStudy } from "../../../wasm/engine/study.ts";
import type { Crossing, Patient, PatientOrder, Report } from "../../../wasm/engine/types.ts";
import { SweepCharts } from "../../report/analyses/stress/charts.tsx";
import { count, decimal, exact } from "../../report/format.ts";
import { OUTCOME_VIEWS } from "../../report/outcomes/index.ts";
import { Part } from "../../report/parts/findings.tsx";
import { modelColour, Scroller, Swatch } from "../../report/parts/table.tsx";
import { capitalised, stayOf } from "../../report/wording.ts";
import { Download } from "../parts/download.tsx";
import { useAnswer } from "../parts/hooks.ts";
import { Problem } from "../parts/problem.tsx";
import { CrossingPicker, type StressChoice, stressesOf } from "./patient-filters.tsx";
import { namesOf, Picker } from "./picker.tsx";

const PAGE = 15;

interface Shown {
  study: OpenStudy;
  report: Report;
}

const inputsOf = ({ models }: Report): string[] => [
  ...new Set(
    models.flatMap(({ inputs }) => inputs.filter(({ type }) => type !== "string").flatMap(({ columns }) => columns)),
  ),
];

function OnePatient({ study, report, patient, output }: Shown & { patient: Patient; output: number }): JSX.Element {
  const inputs = inputsOf(report);
  const [input, setInput] = useState(Math.max(0, inputs.indexOf(report.stressed.feature)));
  const { value, problem } = useAnswer(
    () => study.sweep(patient.position, inputs[input] ?? "", { output }),
    [patient.position, input, output],
  );
  const controls = useRef<HTMLDivElement>(null);
  useEffect(() => {
    controls.current?.scrollIntoView({ block: "nearest" });
  }, [patient.position]);
  return (
    <Part title={`What if one input of ${patient.id} were different?`}>
      <div class="controls" ref={controls}>
        <Picker label="Input" names={inputs} at={input} onPick={setInput} />
      </div>
      <Problem message={problem} />
      {value && <SweepCharts report={report} sweeps={value} />}
    </Part>
  );
}

function movesOf(report: Report, model: number): [Exclude<PatientOrder, "id" | "score" | "stress">, string][] {
  const ran = (name: string): boolean => (report.models[model]?.stress[name]?.status ?? "not_run") !== "not_run";
  const moves: [boolean, ReturnType<typeof movesOf>[number]][] = [
    [ran("resiliency"), ["blackout", `Move without ${report.stressed.feature || "the input"}`]],
    [ran("jitter_stability"), ["jitter", "SD under noise"]],
    [report.models.length > 1, ["disagreement", "Widest gap to another model"]],
  ];
  return moves.flatMap(([applies, move]) => (applies ? [move] : []));
}

function flagRule({ task, models, labels }: Report, output: number): string {
  const { has_several_outputs, decides_by_threshold } = outcomes[task];
  const about = has_several_outputs ? `Every number is for “${labels[output]}”. ` : "";
  if (!decides_by_threshold) return `${about}“Flagged” means that it is the most likely class.`;
  const rules = models.flatMap(({ name, thresholds, threshold_is_default }) => {
    const threshold = thresholds[output];
    return typeof threshold === "number"
      ? [{ name, rule: `${exact(threshold)} or more${threshold_is_default ? " (the default)" : ""}` }]
      : [];
  });
  const alike = new Set(rules.map(({ rule }) => rule)).size === 1;
  const words = alike ? rules[0]?.rule : rules.map(({ name, rule }) => `${rule} for ${name}`).join(", ");
  return rules.length > 0 ? `${about}“Flagged” means a score of ${words}.` : about;
}

export function Patients({ study, report }: Shown): JSX.Element {
  const [view, setView] = useState({
    model: 0,
    output: 0,
    sort: (movesOf(report, 0)[0]?.[0] ?? "score") as PatientOrder,
    ascending: false,
    disagreeing: false,
    search: "",
    stress: 0,
    crossing: "any" as Crossing,
    offset: 0,
  });
  const [chosen, setChosen] = useState<Patient>();
  const stresses = stressesOf(report, view.model);
  const { name: stressName, stress, missing } = stresses[view.stress] as StressChoice;
  const request = { ...view, stress, missing };
  const { value, problem } = useAnswer(() => study.patients({ ...request, limit: PAGE }), [report, view]);
  const change = (changed: Partial<typeof view>): void => {
    // Another model may not have the same stresses.
    const names = namesOf(stressesOf(report, changed.model ?? view.model));
    const next = { ...view, offset: 0, stress: Math.max(0, names.indexOf(stressName)), ...changed };
    setView(next.stress > 0 ? next : { ...next, crossing: "any", sort: next.sort === "stress" ? "score" : next.sort });
  };
  const moves = view.stress > 0 ? [] : movesOf(report, view.model);
  const canSweep = inputsOf(report).length > 0;
  const total = value?.total ?? 0;

  const heading = (sort: PatientOrder, label: JSX.Element | string, model = view.model): JSX.Element => {
    const isSorted = view.sort === sort && view.model === model;
    return (
      <th
        key={`${sort} ${model}`}
        scope="col"
        aria-sort={isSorted ? (view.ascending ? "ascending" : "descending") : undefined}
      >
        <button
          type="button"
          class="sorter"
          onClick={() => change({ sort, model, ascending: isSorted ? !view.ascending : sort === "id" })}
        >
          {label}
        </button>
      </th>
    );
  };
  return (
    <>
      <p class="muted">
        Patient rows, shown here and in no report. Sort by any heading.
        {report.cohort.timeline && " Times that had a zone are shown in UTC."}
        {canSweep && " Choose a patient to see how their score depends on one input."}
        {!report.stressed.feature &&
          canSweep &&
          " To list those whose score moves most, choose an input to stress in the study."}
      </p>
      <div class="controls">
        <label class="inline">
          Find an ID
          <input
            type="search"
            autocomplete="off"
            value={view.search}
            onInput={({ currentTarget }) => change({ search: currentTarget.value })}
          />
        </label>
        <Picker
          label="Label"
          names={outcomes[report.task].has_several_outputs ? report.labels : []}
          at={view.output}
          onPick={(output) => change({ output })}
        />
        <Picker
          label="Moves and gaps of"
          names={namesOf(report.models)}
          at={view.model}
          onPick={(model) => change({ model })}
        />
        <Picker
          label="Stress"
          names={namesOf(stresses)}
          at={view.stress}
          onPick={(at) => change({ stress: at, sort: "stress", ascending: false })}
        />
        {view.stress > 0 && (
          <CrossingPicker
            report={report}
            answer={value}
            crossing={view.crossing}
            onPick={(crossing) => change({ crossing })}
          />
        )}
        {report.models.length > 1 && (
          <label class="inline">
            <input
              type="checkbox"
              checked={view.disagreeing}
              onChange={({ currentTarget }) => change({ disagreeing: currentTarget.checked })}
            />
            Only the {count(value?.disagreeing ?? null)} on whom the models' decisions differ
          </label>
        )}
      </div>
      <Problem message={problem} />
      <div class="grid wide patients">
        <Scroller label="Patients">
          <table>
            <thead>
              <tr>
                {heading("id", capitalised(stayOf(report)))}
                {report.cohort.timeline && <th scope="col">Scored at</th>}
                <th scope="col">Outcome</th>
                {report.models.map(({ name }, i) =>
                  heading(
                    "score",
                    <>
                      <Swatch colour={modelColour(i)} />
                      {name}
                    </>,
                    i,
                  ),
                )}
                {moves.map(([sort, label]) => heading(sort, label))}
                {view.stress > 0 &&
                  heading(
                    "stress",
                    `${report.models[view.model]?.name}, with ${stressName} (sorts by how far it moves)`,
                  )}
              </tr>
            </thead>
            <tbody>
              {value?.patients.map((patient) => (
                <tr key={patient.position} class={patient.position === chosen?.position ? "chosen" : undefined}>
                  <th scope="row">
                    {canSweep ? (
                      <button type="button" class="link" onClick={() => setChosen(patient)}>
                        {patient.id}
                      </button>
                    ) : (
                      patient.id
                    )}
                  </th>
                  {patient.scored_at && <td>{patient.scored_at}</td>}
                  <td>{patient.outcome}</td>
                  {[...patient.models, ...(view.stress > 0 && patient.stressed ? [patient.stressed] : [])].map(
                    ({ score, decision }, i) => (
                      <td key={i}>
                        <small>{decision}</small> {decimal(score)}
                      </td>
                    ),
                  )}
                  {moves.map(([sort]) => (
                    <td key={sort}>
                      {sort === "blackout" && patient.blackout_flips && <small class="tone-bad">decision flips</small>}{" "}
                      {decimal(patient[sort])}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </Scroller>
        <p class="footnote">
          {flagRule(report, view.output)} {OUTCOME_VIEWS[report.task].patientsNote?.(report)}
        </p>
      </div>
      <div class="buttons">
        <button type="button" disabled={view.offset === 0} onClick={() => change({ offset: view.offset - PAGE })}>
          Previous
        </button>
        <button
          type="button"
          disabled={view.offset + PAGE >= total}
          onClick={() => change({ offset: view.offset + PAGE })}
        >
          Next
        </button>
        <span class="muted" role="status">
          {total > 0
            ? `${count(view.offset + 1)} to ${count(Math.min(total, view.offset + PAGE))} of ${count(total)}`
            : "None"}
        </span>
        <Download
          label="Download this list"
          name="patients.csv"
          holds="patients"
          disabled={total === 0}
          make={() => study.patientList(request)}
        />
      </div>
      {chosen && <OnePatient study={study} report={report} patient={chosen} output={view.output} />}
    </>
  );
}
