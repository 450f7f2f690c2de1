import type { JSX } from "preact";
import { baseName } from "../../../wasm/engine/files.ts";
import { DropZone } from "../parts/drop-zone.tsx";
import { Problem } from "../parts/problem.tsx";
import type { Desk } from "./desk.ts";
import type { ListedFile } from "./intake.ts";
import { pathsNamed, roleOf, rolesFor } from "./roles.ts";

const KINDS = {
  model: "ONNX model",
  contract: "A model's contract",
  bundle: "Bundle of perturbed rows",
  weights: "A model's weights",
  unusable: "Not used",
};

function sizeOf(bytes: number): string {
  return bytes < 1e6 ? `${Math.max(1, Math.round(bytes / 1e3))} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

function Role({ desk, file }: { desk: Desk; file: ListedFile }): JSX.Element {
  if (file.kind !== "table") return <span class="muted">{KINDS[file.kind]}</span>;
  const role = roleOf(desk.state.settings, file.path);
  return (
    <select
      aria-label={`What ${file.path} is`}
      aria-invalid={!role}
      value={role ?? ""}
      onChange={({ currentTarget }) => desk.assign(file.path, currentTarget.value)}
    >
      {!role && <option value="">What is this table?</option>}
      {Object.entries(rolesFor(desk.state.settings)).map(([path, label]) => (
        <option key={path} value={path}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function FileList({ desk }: { desk: Desk }): JSX.Element {
  const { files, settings, opened } = desk.state;
  const missing = pathsNamed(settings).filter((path) => !files.some((file) => file.path === path));
  const remove = (path: string): JSX.Element => (
    <button type="button" class="link" aria-label={`Remove ${path}`} onClick={() => desk.remove(path)}>
      Remove
    </button>
  );
  return (
    <>
      {opened && <p class="muted">The settings come from {opened}.</p>}
      <ul class="files">
        {files.map((file) => (
          <li key={file.path}>
            <span>
              <b>{file.path}</b> <small>{sizeOf(file.size)}</small>
            </span>
            <Role desk={desk} file={file} />
            {remove(file.path)}
            <Problem message={file.problem} />
          </li>
        ))}
        {missing.map((path) => (
          <li key={path}>
            <b>{baseName(path)}</b>
            <span class="tone-unsure">The study needs this file: add it below</span>
            {remove(path)}
          </li>
        ))}
      </ul>
      <DropZone folders onChosen={(chosen) => desk.add(chosen)}>
        <span class="muted">
          {desk.hasCohort
            ? "Drop more: models, an earlier cohort, a table of outcomes, a study or a policy."
            : "Drop your cohort here: a CSV, Excel or Parquet table."}
        </span>
      </DropZone>
    </>
  );
}
