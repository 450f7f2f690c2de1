// Works out what each chosen file is, and puts it into the study.

import { baseName, isJsonOrYaml } from "../../../wasm/engine/files.ts";
import { messageOf } from "../../../wasm/engine/refusal.ts";
import { mapPaths, modelsOf, settingAt, withSetting } from "../../../wasm/engine/settings.ts";
import type { OpenStudy } from "../../../wasm/engine/study.ts";
import type { StudySettings } from "../../../wasm/engine/types.ts";
import type { Chosen } from "../parts/drop-zone.tsx";
import { withLikelyContracts } from "./contracts.ts";
import { kindOfDocument, withSharedSettingsLifted } from "./documents.ts";
import { pathsNamed, withLikelyRoles } from "./roles.ts";

export interface ListedFile {
  path: string;
  /** A file that is "refused" was meant for the study, so a run waits for it. One that is "unusable" holds nothing up. */
  kind:
    | "table"
    | "model"
    | "formula"
    | "contract"
    | "bundle"
    | "weights"
    | "study"
    | "quality_gate"
    | "release"
    | "refused"
    | "unusable";
  size: number;
  problem?: string;
  /** It stays in the list, and the study does not use it. */
  isAside?: boolean;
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
const NAMED_AS_A_TABLE = /\.(csv|tsv|txt|tab|psv|dat|gz)$/i;
const PART_OF_A_PROJECT = /^(readme|licen[cs]e|notice|requirements|changelog)/i;

/** A study file that omits these, as a coordinator's template does, keeps the files already chosen in the page. */
const KEPT_FILES = ["input.path", "bundle.root", "models"];
const POLICIES = ["quality_gate", "release"] as const;

function withStudyFile(held: Holdings, completed: StudySettings, name: string): Holdings {
  const absent = KEPT_FILES.filter((path) => settingAt(completed, path) === undefined);
  const isWhole = Boolean(completed.input?.path || completed.bundle?.root);
  const policies = POLICIES.filter((policy) => held.files.some(({ kind }) => kind === policy));
  const wanted = [...(isWhole ? absent.filter((path) => path === "models") : absent), ...policies];
  const settings = wanted.reduce(
    (study, path) => withSetting(study, path, settingAt(held.settings, path)),
    withSharedSettingsLifted(completed),
  );
  return { ...held, settings, isWhole, opened: name };
}

type Identity = Omit<ListedFile, "path" | "size">;

/** Says what a document is, and gives the holdings with a study or a policy applied. */
async function takeDocument(study: OpenStudy, held: Holdings, path: string): Promise<[Identity, Holdings]> {
  try {
    const document = (await study.readDocument(path)) as StudySettings;
    const found = kindOfDocument(path, document);
    const { kind } = found;
    if (kind === "aside") return [{ kind: "unusable", problem: found.why }, held];
    if (kind === "contract" || kind === "formula") return [{ kind }, held];
    if (kind === "release") await study.query("check_policy", { policy: document });
    const applied =
      kind === "study"
        ? withStudyFile(held, await study.complete(document), baseName(path))
        : { ...held, settings: withSetting(held.settings, kind, document) };
    const superseded = (file: ListedFile): ListedFile =>
      file.kind === kind ? { ...file, kind: "unusable", problem: `${baseName(path)} has taken its place.` } : file;
    return [{ kind }, { ...applied, files: held.files.map(superseded) }];
  } catch (error) {
    return [{ kind: "refused", problem: messageOf(error) }, held];
  }
}

async function identify(
  study: OpenStudy,
  held: Holdings,
  path: string,
  isAlone: boolean,
): Promise<[Identity, Holdings]> {
  try {
    const kind = await study.recognise(path);
    if (kind === "document") return await takeDocument(study, held, path);
    const isOtherText =
      kind === "text" && !isAlone && (!NAMED_AS_A_TABLE.test(path) || PART_OF_A_PROJECT.test(baseName(path)));
    return [{ kind: kind === "onnx" ? "model" : "table", isAside: isOtherText }, held];
  } catch (error) {
    return [{ kind: isJsonOrYaml(path) ? "refused" : "unusable", problem: messageOf(error) }, held];
  }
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
  const unnamed = (...kinds: ListedFile["kind"][]): string[] =>
    added
      .filter((file) => kinds.includes(file.kind) && !file.isAside && !pathsNamed(settings).includes(file.path))
      .map(({ path }) => path);
  for (const root of unnamed("bundle"))
    settings = withSetting(withSetting(settings, "input.path", undefined), "bundle.root", root);
  settings = { ...settings, models: [...modelsOf(settings), ...unnamed("model", "formula").map((path) => ({ path }))] };
  const contracts = files.filter(({ kind, isAside }) => kind === "contract" && !isAside);
  settings = withLikelyContracts(
    settings,
    contracts.map(({ path }) => path),
    added.map(({ path }) => path),
  );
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
  let held = { ...before, files: before.files.filter(({ path }) => !chosen.has(path) && !roots.includes(path)) };
  for (const [path, content] of chosen) {
    await study.setFile(path, content);
    const bundle = added.find(
      (file) =>
        file.kind === "bundle" &&
        path.startsWith(`${file.path}/`) &&
        BUNDLE_MEMBER.test(path.slice(file.path.length + 1)),
    );
    if (bundle) {
      bundle.size += content.size;
      continue;
    }
    const [identity, next] = await identify(study, held, path, chosen.size === 1);
    const file = { path, size: content.size, ...identity };
    added.push(file);
    held = { ...next, files: [...next.files, file] };
  }
  const files = [...held.files, ...added.filter(({ kind }) => kind === "bundle")];
  return {
    ...held,
    files,
    settings: withNewFiles(held.settings, added.some(({ kind }) => kind === "study") ? files : added, files),
  };
}
