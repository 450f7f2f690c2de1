// The formula's inputs: the column that each one is, its fill value, and the worked examples.
import type { JSX } from "preact";
import type { ExampleResult, FormulaReview, ReviewedInput, WorkedExample } from "../../../wasm/engine/types.ts";
import { brief, count, listed, own } from "../../report/format.ts";
import { Scroller } from "../../report/parts/table.tsx";
import { Problem } from "../parts/problem.tsx";
import { type Draft, NO_EXAMPLE, valueFor, withColumnFor } from "./draft.ts";

interface Props {
  draft: Draft;
  review: FormulaReview;
  onChange(draft: Draft): void;
}

const MOST_WORDS_SHOWN = 5;

function columnWords({ words, spread: [low, median, high], missing }: ReviewedInput): string {
  const values =
    median === undefined
      ? `${words.slice(0, MOST_WORDS_SHOWN).join(", ")}${words.length > MOST_WORDS_SHOWN ? "…" : ""}`
      : `median ${brief(median)}, mostly ${brief(low)} to ${brief(high)}`;
  return missing > 0 ? `${values}; ${count(missing)} missing` : values;
}

function ColumnOf({ input, draft, review, onChange }: Props & { input: ReviewedInput }): JSX.Element {
  const { columns, flaws } = review;
  if (columns.length === 0) return <small>Add the cohort to see</small>;
  if (input.column) return <small>{columnWords(input)}</small>;
  const choose = (name: string): void => {
    const column = columns.find((one) => one.name === name);
    if (column) onChange(withColumnFor(draft, input, column));
  };
  return (
    <select
      aria-label={`The column for ${input.name}`}
      aria-invalid
      value=""
      disabled={flaws.length > 0}
      onChange={({ currentTarget }) => choose(currentTarget.value)}
    >
      <option value="">No such column: choose one</option>
      {[...new Set([...input.nearest, ...columns.map(({ name }) => name)])].map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}

function Entry({
  label,
  value,
  list,
  onChange,
}: {
  label: string;
  value: string;
  list?: string;
  onChange(value: string): void;
}): JSX.Element {
  return (
    <td>
      <input
        type="text"
        aria-label={label}
        autocomplete="off"
        list={list}
        value={value}
        onInput={({ currentTarget }) => onChange(currentTarget.value)}
      />
    </td>
  );
}

function Verdict({ result }: { result: ExampleResult | undefined }): JSX.Element {
  return (
    <td>
      <output>
        <b>{brief(result?.value)}</b>{" "}
        {typeof result?.agrees === "boolean" && (
          <span class={result.agrees ? "tone-good" : "tone-bad"}>{result.agrees ? "✓ agrees" : "✗ differs"}</span>
        )}
      </output>
    </td>
  );
}

export function InputsTable(props: Props): JSX.Element {
  const { draft, review, onChange } = props;
  const { examples, missing } = draft;
  const setExample = (i: number, example: WorkedExample): void =>
    onChange({ ...draft, examples: examples.with(i, example) });
  const resultRow = (title: string, cells: JSX.Element[]): JSX.Element => (
    <tr key={title}>
      <th scope="row" colSpan={3}>
        {title}
      </th>
      {cells}
    </tr>
  );
  const isFilledIn = (i: number): boolean =>
    Boolean(examples[i]?.prediction.trim()) ||
    review.inputs.every(({ name }) => valueFor(examples[i]?.inputs ?? {}, name));
  return (
    <>
      <Scroller label="The formula's inputs">
        <table class="inputs">
          <thead>
            <tr>
              {["Input", "In your cohort", "If missing, use", ...examples.map((_, i) => `Example ${i + 1}`)].map(
                (title) => (
                  <th key={title} scope="col">
                    {title}
                  </th>
                ),
              )}
            </tr>
          </thead>
          <tbody>
            {review.inputs.map((input, row) => {
              const { name } = input;
              const words = [...new Set([...input.words, ...input.tested])];
              const list = words.length > 0 ? `formula-words-${row}` : undefined;
              return (
                <tr key={name}>
                  <th scope="row">{name}</th>
                  <td>
                    <ColumnOf {...props} input={input} />
                    {list && (
                      <datalist id={list}>
                        {words.map((word) => (
                          <option key={word} value={word} />
                        ))}
                      </datalist>
                    )}
                  </td>
                  <Entry
                    label={`${name}, if missing`}
                    list={list}
                    value={valueFor(missing, name)}
                    onChange={(value) => onChange({ ...draft, missing: { ...missing, [name]: value } })}
                  />
                  {examples.map((example, i) => (
                    <Entry
                      key={i}
                      label={`${name} in example ${i + 1}`}
                      list={list}
                      value={valueFor(example.inputs, name)}
                      onChange={(value) => setExample(i, { ...example, inputs: { ...example.inputs, [name]: value } })}
                    />
                  ))}
                </tr>
              );
            })}
          </tbody>
          <tfoot>
            {draft.steps
              .map(({ name }) => name.trim())
              .filter((name) => review.examples.some(({ steps }) => typeof own(steps, name) === "number"))
              .map((name) =>
                resultRow(
                  name,
                  examples.map((_, i) => <td key={i}>{brief(own(review.examples[i]?.steps, name))}</td>),
                ),
              )}
            {resultRow(
              "The formula gives",
              examples.map((_, i) => <Verdict key={i} result={review.examples[i]} />),
            )}
            {resultRow(
              "The paper gives",
              examples.map((example, i) => (
                <Entry
                  key={i}
                  label={`The paper's prediction for example ${i + 1}`}
                  value={example.prediction}
                  onChange={(prediction) => setExample(i, { ...example, prediction })}
                />
              )),
            )}
          </tfoot>
        </table>
      </Scroller>
      {review.flaws
        .filter(({ place }) => place.key.startsWith("missing."))
        .map(({ place, message }) => (
          <Problem key={place.key} message={`The fill value for ${place.key.slice("missing.".length)}: ${message}`} />
        ))}
      {review.inputs.map(({ name, problem }) => (
        <Problem key={name} message={problem} />
      ))}
      {review.examples.map(
        ({ problem }, i) => problem && isFilledIn(i) && <Problem key={i} message={`Example ${i + 1}: ${problem}`} />,
      )}
      <p class="footnote">
        {review.unused.length > 0 && (
          <span class="tone-unsure">The prediction never uses {listed(review.unused)}. </span>
        )}
        Check that your units are the paper's. Type the paper's own worked example to catch a mistyped coefficient: it
        is saved with the formula, so use no patient of yours.{" "}
        <button type="button" class="link" onClick={() => onChange({ ...draft, examples: [...examples, NO_EXAMPLE] })}>
          Add an example
        </button>
      </p>
    </>
  );
}
