// Where a formula from a paper is typed or pasted, checked, and made into a model file.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { formulaYaml } from "../../../wasm/engine/model-files.ts";
import { Refusal } from "../../../wasm/engine/refusal.ts";
import type { Flaw, FormulaReview } from "../../../wasm/engine/types.ts";
import { Notices } from "../../report/parts/findings.tsx";
import type { Desk } from "../check/desk.ts";
import { Download } from "../parts/download.tsx";
import { Field } from "../parts/field.tsx";
import { useAction, useAnswer } from "../parts/hooks.ts";
import { Problem } from "../parts/problem.tsx";
import { type Draft, formulaOf, isBlank, keyOf, problemOfName, reviewOf, type Step, stepsOf } from "./draft.ts";
import { ExpressionField } from "./expression-field.tsx";
import { InputsTable } from "./inputs-table.tsx";

interface Props {
  desk: Desk;
  draft: Draft;
}

const TABLE_SHAPE = "(Intercept)   -4.6\nage            0.035\nsexMale        0.4";
const GRAMMAR =
  'Write + - * / ^, tests such as sex == "Male" or 50 < age <= 70, and, or, not, and a column\'s name in `backticks` if it has spaces. The functions are logistic, exp, ln, log10, log2, logit, sqrt, abs, round, min, max, if(test, a, b), missing(x), bands(x, points, cut, points…) and rcs(x, term, knots…).';

function Paste({ desk, draft }: Props): JSX.Element {
  const { problem, attempt } = useAction();
  const convert = async (): Promise<void> => {
    const { formula, notes } = await desk.study.query("formula_from_coefficients", {
      text: draft.pasted,
      cohort: desk.state.settings.input?.path,
    });
    desk.update({ draft: { ...draft, steps: stepsOf(formula), predict: formula.predict, notes } });
  };
  return (
    <details class="folded" open={!draft.path}>
      <summary>Paste a table of coefficients</summary>
      <textarea
        aria-label="A table of coefficients"
        rows={Math.min(12, Math.max(3, draft.pasted.split("\n").length))}
        wrap="off"
        spellcheck={false}
        placeholder={TABLE_SHAPE}
        value={draft.pasted}
        onInput={({ currentTarget }) => desk.update({ draft: { ...draft, pasted: currentTarget.value } })}
      />
      <div class="buttons">
        <button type="button" disabled={!draft.pasted.trim()} onClick={() => attempt(convert)}>
          {isBlank(draft) ? "Turn it into a formula" : "Replace the formula with it"}
        </button>
        <small>From a paper, a spreadsheet, R's summary or tidy, or statsmodels. Or type the formula below.</small>
      </div>
      <Problem message={problem} />
      <Notices title="Check the formula against the table" notices={draft.notes.map((message) => ({ message }))} />
    </details>
  );
}

function Expressions({ desk, draft, review }: Props & { review?: FormulaReview }): JSX.Element {
  const { steps, predict } = draft;
  const setSteps = (changed: Step[]): void => desk.update({ draft: { ...draft, steps: changed } });
  // A box that is still empty is not yet a mistake.
  const flawOf = (key: string, text: string): Flaw | undefined =>
    text.trim() ? review?.flaws.find(({ place }) => place.key === key) : undefined;
  const namesBefore = (end: number): FormulaReview["columns"] => [
    ...steps.slice(0, end).map(({ name }) => ({ name, written: name })),
    ...(review?.columns ?? []),
  ];
  return (
    <div class="steps">
      {steps.map((step, i) => (
        <div key={i} class="step">
          <input
            type="text"
            aria-label={`Name of step ${i + 1}`}
            value={step.name}
            onInput={({ currentTarget }) => setSteps(steps.with(i, { ...step, name: currentTarget.value }))}
          />
          <ExpressionField
            label={`Step ${i + 1}`}
            value={step.expression}
            names={namesBefore(i)}
            flaw={flawOf(keyOf(step), step.expression)}
            onChange={(expression) => setSteps(steps.with(i, { ...step, expression }))}
          />
          <button
            type="button"
            class="link"
            aria-label={`Remove step ${i + 1}`}
            onClick={() => setSteps(steps.toSpliced(i, 1))}
          >
            Remove
          </button>
          <Problem message={problemOfName(steps, i)} />
        </div>
      ))}
      <div class="step">
        <b>Prediction</b>
        <ExpressionField
          label="Prediction"
          value={predict}
          placeholder={'logistic(-4.6 + 0.035*age + 0.4*(sex == "Male"))'}
          names={namesBefore(steps.length)}
          flaw={flawOf("predict", predict)}
          onChange={(text) => desk.update({ draft: { ...draft, predict: text } })}
        />
        <button
          type="button"
          class="link"
          onClick={() =>
            setSteps([...steps, { name: steps.length > 0 ? `step${steps.length + 1}` : "lp", expression: "" }])
          }
        >
          Add a step
        </button>
      </div>
      <p class="footnote">{GRAMMAR}</p>
    </div>
  );
}

/** Says what keeps the draft from being a sound file. */
function obstacleTo({ name, steps, path }: Draft, review: FormulaReview, taken: string[]): string | undefined {
  if (!name.trim()) return "Give the formula a name.";
  if (`${name.trim()}.yaml` !== path && taken.includes(`${name.trim()}.yaml`))
    return "The study has a file of this name. Give the formula another.";
  if (review.flaws.length > 0 || steps.some((_, i) => problemOfName(steps, i)))
    return "Finish the formula first: a part of it is empty or marked above.";
  return review.examples.some(({ agrees }) => agrees === false)
    ? "The formula must agree with the paper's example."
    : undefined;
}

export function Editor({ desk, draft }: Props): JSX.Element {
  const { settings, preview, files } = desk.state;
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => heading.current?.focus(), []);
  const { value: review, problem: failure } = useAnswer(
    () => reviewOf(desk.study, draft, settings.input?.path),
    [draft, preview],
  );
  // While a key press leaves the formula broken, its inputs stay on screen.
  const lastSound = useRef<FormulaReview["inputs"]>([]);
  const isBroken = review?.flaws.some(({ place }) => !place.key.startsWith("missing.")) ?? true;
  if (review && !isBroken) lastSound.current = review.inputs;
  const { problem, attempt } = useAction(draft);
  const file = `${draft.name.trim()}.yaml`;
  const finished = async (): Promise<string> => {
    const latest = await reviewOf(desk.study, draft);
    const obstacle = obstacleTo(
      draft,
      latest,
      files.map(({ path }) => path),
    );
    if (obstacle) throw new Refusal(obstacle);
    const formula = formulaOf(draft, latest.inputs);
    return formulaYaml({ ...formula, examples: formula.examples.filter(({ prediction }) => prediction) });
  };
  const set =
    (key: "name" | "source") =>
    (value: unknown): void =>
      desk.update({ draft: { ...draft, [key]: String(value ?? "") } });
  return (
    <section class="editor" aria-labelledby="editor-title">
      <h3 id="editor-title" ref={heading} tabIndex={-1}>
        A formula from a paper
      </h3>
      <div class="fields">
        <Field
          setting={{ path: "formula.name", type: "text", label: "Name", help: "What the report calls it." }}
          value={draft.name}
          onChange={set("name")}
        />
        <Field
          setting={{ path: "formula.source", type: "text", label: "Source", help: "Optional: the paper's citation." }}
          value={draft.source}
          onChange={set("source")}
        />
      </div>
      <Paste desk={desk} draft={draft} />
      <Expressions desk={desk} draft={draft} review={review} />
      {review && lastSound.current.length > 0 && (
        <InputsTable
          draft={draft}
          review={{ ...review, inputs: lastSound.current }}
          onChange={(changed) => desk.update({ draft: changed })}
        />
      )}
      <Notices
        title="Worth knowing"
        notices={lastSound.current.flatMap(({ notes }) => notes.map((message) => ({ message })))}
      />
      <div class="buttons">
        <button
          type="button"
          class="primary"
          onClick={() => attempt(async () => desk.inbox.put(file, new Blob([await finished()]), draft.path))}
        >
          Use this formula
        </button>
        <Download label="Save it as a file" name={file} holds="settings" make={finished} subject={draft} />
        <button type="button" class="link" onClick={() => desk.update({ draft: undefined })}>
          Discard {draft.path ? "the changes" : "it"}
        </button>
      </div>
      <Problem message={problem || failure} />
    </section>
  );
}
