// The ways into the formula editor, from the list of files.
import type { JSX } from "preact";
import { baseName } from "../../../wasm/engine/files.ts";
import type { Desk } from "../check/desk.ts";
import { save } from "../parts/download.tsx";
import { freeName } from "../parts/drop-zone.tsx";
import { useAction } from "../parts/hooks.ts";
import { Problem } from "../parts/problem.tsx";
import { draftOf, NEW_DRAFT } from "./draft.ts";
import { Editor } from "./editor.tsx";

export function FormulaActions({ desk, path }: { desk: Desk; path: string }): JSX.Element {
  const { problem, attempt } = useAction();
  const edit = async (): Promise<void> => desk.update({ draft: draftOf(await desk.study.readFormula(path), path) });
  return (
    <div class="buttons">
      <span class="muted">Formula</span>
      <button
        type="button"
        class="link"
        aria-label={`Edit ${path}`}
        disabled={Boolean(desk.state.draft)}
        onClick={() => attempt(edit)}
      >
        Edit
      </button>
      <button
        type="button"
        class="link"
        aria-label={`Save ${path}`}
        onClick={() => save(baseName(path), desk.inbox.contentOf(path))}
      >
        Save
      </button>
      <Problem message={problem} />
    </div>
  );
}

export function NewFormula({ desk }: { desk: Desk }): JSX.Element {
  const { draft, files } = desk.state;
  if (draft) return <Editor desk={desk} draft={draft} />;
  const name = freeName(NEW_DRAFT.name, (taken) => files.some(({ path }) => path === `${taken}.yaml`));
  return (
    <p class="muted">
      Is the model only in a paper?{" "}
      <button type="button" class="link" onClick={() => desk.update({ draft: { ...NEW_DRAFT, name } })}>
        Type or paste its formula
      </button>
    </p>
  );
}
