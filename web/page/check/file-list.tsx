import type { JSX } from "preact";
import { baseName, isJsonOrYaml } from "../../../wasm/engine/files.ts";
import { modelsOf, settingAt } from "../../../wasm/engine/settings.ts";
import { listed } from "../../report/format.ts";
import { FormulaActions, NewFormula } from "../formula/actions.tsx";
import { DropZone } from "../parts/drop-zone.tsx";
import { Problem } from "../parts/problem.tsx";
import { modelsWith } from "./contracts.ts";
import type { Desk } from "./desk.ts";
import type { ListedFile } from "./intake.ts";
import { pathsNamed, roleOf, rolesFor } from "./roles.ts";

const KINDS = {
  model: "ONNX model",

  study: "The study's settings",
  quality_gate: "Quality gate",
  release: "Release policy",
  refused: "Refused",
  bundle: "Bundle of perturbed rows",
  weights: "A model's weights",
  unusable: "Not used",
};
const ASIDE = "aside";
const ALL_MODELS = "all models";

function sizeOf(bytes: number): string {
  return bytes < 1e6 ? `${Math.max(1, Math.round(bytes / 1e3))} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

interface Choice {
  question: string;
  options: [value: string, label: string][];
  value?: string;
  choose(value: string): void;
}

function choiceOfTable(desk: Desk, path: string): Choice {
  const { settings } = desk.state;
  return {
    question: "What is this table?",
    options: Object.entries(rolesFor(settings)),
    value: roleOf(settings, path),
    choose: (role) => desk.assign(path, role),
  };
}

function choiceOfContract(desk: Desk, path: string): Choice {
  const models = modelsOf(desk.state.settings)
    .map((model) => model.path ?? "")
    .filter((model) => !isJsonOrYaml(model));
  const [model, ...others] = modelsWith(desk.state.settings, path);
  const options = models.map((one): [string, string] => [one, `Contract of ${one}`]);
  const sharers = others.length > 0 ? others.length + 1 : models.length;
  if (models.length > 1)
    options.push([ALL_MODELS, `Contract of ${sharers === models.length ? "all" : sharers} models`]);
  return {
    question: models.length > 0 ? "Which model does it describe?" : "A contract: add its model",
    options,
    value: others.length > 0 ? ALL_MODELS : model,
    choose: (value) => desk.pair(path, value === ALL_MODELS ? models : [value]),
  };
}

function Role({ desk, file: { kind, path, isAside } }: { desk: Desk; file: ListedFile }): JSX.Element {
  if (kind === "formula") return <FormulaActions desk={desk} path={path} />;
  if (kind !== "table" && kind !== "contract") return <span class="muted">{KINDS[kind]}</span>;
  const {
    question,
    options,
    value = isAside ? ASIDE : "",
    choose,
  } = (kind === "table" ? choiceOfTable : choiceOfContract)(desk, path);
  return (
    <select
      aria-label={`What ${path} is`}
      aria-invalid={!value}
      value={value}
      onChange={({ currentTarget }) =>
        currentTarget.value === ASIDE ? desk.setAside(path) : choose(currentTarget.value)
      }
    >
      {!value && <option value="">{question}</option>}
      {options.map(([option, label]) => (
        <option key={option} value={option}>
          {label}
        </option>
      ))}
      <option value={ASIDE}>Set aside</option>
    </select>
  );
}

function Clash({ desk, names }: { desk: Desk; names: string[] }): JSX.Element {
  return (
    <div class="question" role="alert">
      <p>
        The study already has {listed(names)}. What should happen to the {names.length > 1 ? "new files" : "new file"}?
      </p>
      <div class="buttons">
        <button type="button" onClick={() => desk.inbox.settleClash("replace")}>
          Replace the old
        </button>
        <button type="button" onClick={() => desk.inbox.settleClash("keep both")}>
          Keep both
        </button>
        <button type="button" class="link" onClick={() => desk.inbox.settleClash("cancel")}>
          Do not add
        </button>
      </div>
    </div>
  );
}

export function FileList({ desk }: { desk: Desk }): JSX.Element {
  const { files, settings, opened, clash, belongings, problems } = desk.state;
  const problemsOf = (path: string): string[] =>
    problems.filter(({ setting }) => settingAt(settings, setting) === path).map(({ message }) => message);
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
            {[...(file.problem?.split("\n") ?? []), ...problemsOf(file.path)].map((message) => (
              <Problem key={message} message={message} />
            ))}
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
      {clash && <Clash desk={desk} names={[...clash.clashes.values()]} />}
      {belongings && (
        <p class="muted">
          The columns, filters and title that you set for {baseName(belongings.cohort)} went with it.{" "}
          {desk.hasCohort && (
            <button type="button" class="link" onClick={() => desk.restoreBelongings()}>
              Use them for this cohort
            </button>
          )}
        </p>
      )}
      <DropZone folders onChosen={(chosen) => desk.inbox.add(chosen)}>
        <span class="muted">
          {desk.hasCohort
            ? "Drop more: models, an earlier cohort, a table of outcomes or events, a study or a policy."
            : "Drop your cohort here: a CSV, Excel or Parquet table."}
        </span>
      </DropZone>
      <NewFormula desk={desk} />
    </>
  );
}
