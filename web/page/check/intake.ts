// Works out what each chosen file is, and puts it into the study.

import { baseName } from "../../../wasm/engine/files.ts";
import { messageOf, Refusal } from "../../../wasm/engine/refusal.ts";
import { mapPaths, settingAt, withSetting } from "../../../wasm/engine/settings.ts";
import type { OpenStudy } from "../../../wasm/engine/study.ts";
import type { StudySettings } from "../../../wasm/engine/types.ts";
import type { Chosen } from "../parts/drop-zone.tsx";
import { modelsOf, pathsNamed, withLikelyRoles } from "./roles.ts";

export interface ListedFile {
  path: string;
  kind: "table" | "model" | "contract" | "bundle" | "weights" | "unusable";
  size: number;
  problem?: string;
}

export interface Holdings {
  files: ListedFile[];
  settings: StudySettings;
  /** This names the study file that the settings came from, if there was one. */
  opened?: string;
  /** The opened study names its own cohort. No columns are guessed for it, because that would change its results. */
  isWhole?: boolean;
}

const CLEAN_TABLE = /(^|\/)clean\/clean\.parquet$/;
const BUNDLE_MEMBER = /^((clean|blackout|jitter|flipper)\/|bundle\.json$|outcomes\.parquet$)/;
const POLICIES: Record<string, string> = { "quality-policy": "quality_gate", "release-policy": "release" };
const MISPLACED: Record<string, string> = {
  "evaluation-receipt": "a receipt. Verify or pool it under Pool sites",
  "receipt-trust-store": "a trust store. Use it under Pool sites",
  "release-ledger": "a ledger. It is asked for when you share a result",
  "wardcheck-report": "a finished report. To run its study again, choose the study's YAML file",
};

/** A study file that omits these, as a coordinator's template does, keeps the files already chosen in the page. */
const KEPT_FILES = ["input.path", "bundle.root", "models"];

function withStudyFile(held: Holdings, completed: StudySettings, name: string): Holdings {
  const absent = KEPT_FILES.filter((path) => settingAt(completed, path) === undefined);
  const isWhole = Boolean(completed.input?.path || completed.bundle?.root);
  const wanted = isWhole ? absent.filter((path) => path === "models") : absent;
  const settings = wanted.reduce((study, path) => withSetting(study, path, settingAt(held.settings, path)), completed);
  return { ...held, settings, isWhole, opened: name };
}

/** Applies a study or policy file to the settings. Any other document is taken for a contract, and gives undefined. */
async function withDocument(study: OpenStudy, held: Holdings, path: string): Promise<Holdings | undefined> {
  const document = (await study.readDocument(path)) as StudySettings;
  const [format = ""] = String(settingAt(document, "schema_version") ?? "").split("/");
  const policy = POLICIES[format];
  if (policy) return { ...held, settings: withSetting(held.settings, policy, document) };
  if (format in MISPLACED) throw new Refusal(`${baseName(path)} is ${MISPLACED[format]}.`);
  const isStudy =
    format === "wardcheck-study" ||
    ["input.path", "input.target_column", "models"].some((key) => settingAt(document, key));
  return isStudy ? withStudyFile(held, await study.complete(document), baseName(path)) : undefined;
}

/** A study file's paths may be from another computer, so each is matched to a chosen file by how it ends. */
function withPathsFound(settings: StudySettings, files: ListedFile[]): StudySettings {
  const named = pathsNamed(settings);
  return mapPaths(settings, (path) => {
    if (files.some((file) => file.path === path)) return path;
    const endsAlike = (a: string, b: string): boolean => `/${a}`.endsWith(`/${b}`) || `/${b}`.endsWith(`/${a}`);
    const alike = files.filter((file) => baseName(file.path) === baseName(path));
    const [found, ...others] = alike.length > 1 ? alike.filter((file) => endsAlike(file.path, path)) : alike;
    const isClear =
      found &&
      others.length === 0 &&
      named.filter((other) =>
        endsAlike(found.path, path) ? endsAlike(found.path, other) : baseName(other) === baseName(path),
      ).length === 1;
    return isClear ? found.path : path;
  });
}

function withNewFiles(start: StudySettings, added: ListedFile[], files: ListedFile[]): StudySettings {
  let settings = withPathsFound(start, files);
  const unnamed = (kind: ListedFile["kind"]): string[] =>
    added.filter((file) => file.kind === kind && !pathsNamed(settings).includes(file.path)).map(({ path }) => path);
  for (const root of unnamed("bundle"))
    settings = withSetting(withSetting(settings, "input.path", undefined), "bundle.root", root);
  settings = { ...settings, models: [...modelsOf(settings), ...unnamed("model").map((path) => ({ path }))] };
  // The core finds metadata.json and MODEL.metadata.json by itself, so only other contracts need a setting.
  for (const path of unnamed("contract"))
    if (!/(^|[./])metadata\.json$/.test(path)) settings = withSetting(settings, "model_defaults.contract", path);
  return withLikelyRoles(
    settings,
    unnamed("table"),
    files.map(({ path }) => path),
  );
}

export async function takeIn(study: OpenStudy, before: Holdings, chosen: Chosen): Promise<Holdings> {
  const roots = [...chosen.keys()]
    .filter((path) => CLEAN_TABLE.test(path))
    .map((path) => path.replace(CLEAN_TABLE, ""));
  const added = roots.map((path): ListedFile => ({ path, kind: "bundle", size: 0 }));
  let held = before;
  for (const [path, content] of chosen) {
    await study.setFile(path, content);
    const bundle = added.find(
      (file) =>
        file.kind === "bundle" &&
        path.startsWith(`${file.path}/`) &&
        BUNDLE_MEMBER.test(path.slice(file.path.length + 1)),
    );
    const list = (kind: ListedFile["kind"], problem?: string): unknown =>
      added.push({ path, kind, size: content.size, problem });
    try {
      const kind = bundle ? "member" : await study.recognise(path);
      const withSettings = kind === "document" ? await withDocument(study, held, path) : undefined;
      if (bundle) bundle.size += content.size;
      else if (withSettings) held = withSettings;
      else list(kind === "document" ? "contract" : kind === "onnx" ? "model" : "table");
    } catch (error) {
      list("unusable", messageOf(error));
    }
  }
  const files = [...before.files.filter((file) => !added.some(({ path }) => path === file.path)), ...added];
  return {
    ...held,
    files,
    settings: withNewFiles(held.settings, held.opened === before.opened ? added : files, files),
  };
}
