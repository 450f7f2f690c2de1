// A box for one expression. It marks the place of an error, and offers the columns that fit what is being typed.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ColumnName, Flaw } from "../../../wasm/engine/types.ts";
import { cut } from "./draft.ts";

const MOST_SUGGESTIONS = 6;
const CONTEXT = 30;
const MOST_ROWS = 14;

interface Props {
  label: string;
  value: string;
  placeholder?: string;
  names: ColumnName[];
  flaw?: Flaw;
  onChange(value: string): void;
}

function Marked({ text, flaw }: { text: string; flaw: Flaw }): JSX.Element {
  const [before, marked, after] = cut(text, flaw.place);
  const lead = before.slice(before.lastIndexOf("\n") + 1).slice(-CONTEXT);
  return (
    <div class="problem" role="alert">
      {marked && (
        <pre>
          {lead}
          <mark>{marked}</mark>
          {after.split("\n")[0]?.slice(0, CONTEXT)}
        </pre>
      )}
      <p>{flaw.message}</p>
    </div>
  );
}

/** The start of a name that ends at the caret. Text in quotes is no name. */
function nameBegun(before: string): string {
  const unquoted = before.replace(/`[^`]*`|"[^"]*"/g, (quoted) => " ".repeat(quoted.length));
  return unquoted.includes('"') ? "" : (/`[^`]*$|(?<![\d.])\p{L}[\p{L}\d_.]*$/u.exec(unquoted)?.[0] ?? "");
}

export function ExpressionField({ label, value, placeholder, names, flaw, onChange }: Props): JSX.Element {
  const box = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState(0);
  const [inserted, setInserted] = useState<{ end: number }>();
  useLayoutEffect(() => {
    if (!inserted) return;
    box.current?.focus();
    box.current?.setSelectionRange(inserted.end, inserted.end);
  }, [inserted]);
  const begun = nameBegun(value.slice(0, caret));
  const sought = begun.replace("`", "").toLowerCase();
  const placeIn = ({ name }: ColumnName): number => name.toLowerCase().indexOf(sought);
  const offered = names
    .filter((one) => begun && placeIn(one) >= 0 && one.written !== begun)
    .sort((a, b) => placeIn(a) - placeIn(b))
    .slice(0, MOST_SUGGESTIONS);
  const insert = ({ written }: ColumnName): void => {
    const start = value.slice(0, caret - begun.length) + written;
    onChange(start + value.slice(caret));
    setCaret(0);
    setInserted({ end: start.length });
  };
  return (
    <div class="expression">
      <textarea
        ref={box}
        aria-label={label}
        aria-invalid={Boolean(flaw)}
        rows={Math.min(
          MOST_ROWS,
          value.split("\n").reduce((rows, line) => rows + 1 + Math.floor(line.length / 100), 0),
        )}
        spellcheck={false}
        autocapitalize="off"
        placeholder={placeholder}
        value={value}
        onClick={() => setCaret(0)}
        onInput={({ currentTarget }) => {
          setCaret(currentTarget.selectionStart);
          onChange(currentTarget.value);
        }}
      />
      {offered.length > 0 && (
        <div class="buttons suggestions">
          <small>Insert</small>
          {offered.map((one) => (
            <button
              key={one.name}
              type="button"
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => insert(one)}
            >
              {one.name}
            </button>
          ))}
        </div>
      )}
      {flaw && <Marked text={value} flaw={flaw} />}
    </div>
  );
}
