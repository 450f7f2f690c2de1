// A formula while it is being written, when its steps may have no names and its examples no predictions.
import type { OpenStudy } from "../../../wasm/engine/study.ts";
import type { FormulaReview, FormulaText, ReviewedInput, TextPlace } from "../../../wasm/engine/types.ts";
import { own } from "../../report/format.ts";

type ByInput = Record<string, string>;

export interface Step {
  name: string;
  expression: string;
}

export interface Draft extends Pick<FormulaText, "source" | "predict" | "missing" | "examples"> {
  name: string;
  steps: Step[];
  /** The file that it was opened from. */
  path?: string;
  pasted: string;
  notes: string[];
}

export const NO_EXAMPLE = { inputs: {}, prediction: "" };
export const NEW_DRAFT: Draft = {
  name: "paper model",
  source: "",
  steps: [],
  predict: "",
  missing: {},
  examples: [NO_EXAMPLE],
  pasted: "",
  notes: [],
};

export const stepsOf = ({ define }: FormulaText): Step[] =>
  Object.entries(define).map(([name, expression]) => ({ name, expression }));

export function draftOf(formula: FormulaText, path: string): Draft {
  const { source, predict, missing, examples } = formula;
  const name = path.replace(/\.[^./]*$/, "");
  return {
    ...NEW_DRAFT,
    name,
    path,
    source,
    steps: stepsOf(formula),
    predict,
    missing,
    examples: examples.length > 0 ? examples : [NO_EXAMPLE],
  };
}

export const keyOf = ({ name }: Step): string => `define.${name.trim()}`;
export const isBlank = ({ steps, predict }: Draft): boolean =>
  !predict.trim() && steps.every(({ expression }) => !expression.trim());

/** A file may spell an input in another case than the formula does. */
export const valueFor = (values: ByInput, name: string): string =>
  own(values, name) ?? Object.entries(values).find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1] ?? "";

export function problemOfName(steps: Step[], index: number): string | undefined {
  const name = steps[index]?.name.trim() ?? "";
  if (!/^\D/.test(name)) return "Give this step a name that starts with a letter.";
  return steps.findIndex((step) => step.name.trim() === name) < index ? "An earlier step has this name." : undefined;
}

/** Values that were typed for an input that has since left the formula stay in the draft, and go no further. */
export function formulaOf({ source, steps, predict, missing, examples }: Draft, inputs: ReviewedInput[]): FormulaText {
  const ofInputs = (values: ByInput): ByInput =>
    Object.fromEntries(inputs.map(({ name }) => [name, valueFor(values, name).trim()]).filter(([, value]) => value));
  return {
    schema_version: "wardcheck-model/v1",
    source: source.trim(),
    define: Object.fromEntries(steps.map(({ name, expression }) => [name.trim(), expression])),
    predict,
    missing: ofInputs(missing),
    examples: examples.map((example) => ({ inputs: ofInputs(example.inputs), prediction: example.prediction.trim() })),
  };
}

/** It asks twice, since the fill values and examples depend on which inputs there are. */
export async function reviewOf(study: OpenStudy, draft: Draft, cohort = ""): Promise<FormulaReview> {
  const { inputs } = await study.query("review_formula", { formula: { ...formulaOf(draft, []), examples: [] } });
  return study.query("review_formula", { formula: formulaOf(draft, inputs), cohort });
}

/** The core counts characters, where a string's index counts halves of some. */
export function cut(text: string, { from, to }: Pick<TextPlace, "from" | "to">): [string, string, string] {
  const characters = [...text];
  return [characters.slice(0, from).join(""), characters.slice(from, to).join(""), characters.slice(to).join("")];
}

/** Writes a column in every place where the formula names the input. */
export function withColumnFor(draft: Draft, input: ReviewedInput, column: FormulaReview["columns"][number]): Draft {
  const rewrite = (key: string, text: string): string =>
    input.places
      .filter((place) => place.key === key)
      .sort((a, b) => b.from - a.from)
      .reduce((changed, place) => cut(changed, place).with(1, column.written).join(""), text);
  const moved = (values: ByInput): ByInput => ({
    ...values,
    [column.name]: valueFor(values, input.name) || valueFor(values, column.name),
  });
  return {
    ...draft,
    steps: draft.steps.map((step) => ({ ...step, expression: rewrite(keyOf(step), step.expression) })),
    predict: rewrite("predict", draft.predict),
    missing: moved(draft.missing),
    examples: draft.examples.map((example) => ({ ...example, inputs: moved(example.inputs) })),
  };
}
