// The flags are the core's settings: this file only carries them from the command line into a study.
import { type Command, Option } from "commander";
import { catalogue } from "../../build/generated/catalogue.ts";

import { type OpenStudy, Refusal, type Setting, type StudySettings } from "../../wasm/engine/node.ts";

import { withSetting } from "../../wasm/engine/settings.ts";

type Flag = Omit<Setting, "use" | "min" | "max">;

const MODELS: Flag = {
  path: "models",
  flags: "--model <file>",
  type: "list",
  initial: null,
  label: "An ONNX model, or a formula in YAML",
  help: "Give several to compare them.",
  choices: [],
};

const SETTINGS: Flag[] = [
  MODELS,
  ...catalogue.settings.model.map((setting) => ({ ...setting, path: `model_defaults.${setting.path}` })),
  ...catalogue.settings.study,
].filter(({ flags }) => flags !== "");

const HEADINGS: Record<string, string> = {
  models: "Models:",
  model_defaults: "Models:",
  project: "About the study:",
  about: "About the study:",
  input: "The cohort:",
  evaluation: "Evaluation:",
  update: "Evaluation:",
  uncertainty: "Intervals:",
  diagnostics: "Against a reference cohort:",
  alerts: "Alerts:",
  monitor: "Monitoring:",
  stress: "Stress tests:",
  bundle: "Bundles:",
  quality_gate: "Evaluation:",
  release: "Sharing:",
  privacy: "Sharing:",
};

function helpFor(setting: Flag, aliases: string[]): string {
  const shown = setting.initial ?? "";
  return [
    `${setting.label}.`,
    setting.help,
    setting.type === "list" && !setting.flags.includes("...") && "Repeat the flag for more.",
    setting.choices.length > 0 && `One of: ${setting.choices.join(", ")}.`,
    ["text", "number"].includes(setting.type) && shown !== "" && `Default: ${shown}.`,
    aliases.length > 0 && `Also ${aliases.join(", ")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

async function valueFrom(setting: Flag, given: string[], study: OpenStudy): Promise<unknown> {
  const [flag = ""] = setting.flags.split(" ");
  const [first = ""] = given;
  if (setting.type === "switch") return !first.startsWith("--no-");
  if (setting.type === "list") return given;

  // An empty value most likely comes from a shell variable that was never set, and must not silently mean the default.
  if (first === "") throw new Refusal(`${flag} was given an empty value. Give it one, or leave the flag out.`);
  if (new Set(given).size > 1) throw new Refusal(`${flag} takes one value, and was given ${given.join(" and ")}.`);
  if (setting.type !== "document") return first;
  // A release policy that cannot be read withholds the release, and the evaluation still runs.
  return setting.path === "release"
    ? study.readDocument(first).then(
        (policy) => policy ?? "It is empty.",
        (error) => (error instanceof Refusal ? error.message : Promise.reject(error)),
      )
    : study.readDocument(first);
}

export type ReadFlags = (study: OpenStudy) => Promise<StudySettings>;

/** Adds the flags of the wanted settings to a command, and returns the way to read what was given. */
export function addSettingFlags(command: Command, wanted: (path: string) => boolean = () => true): ReadFlags {
  const given = new Map<Flag, string[]>();
  for (const setting of SETTINGS.filter(({ path }) => wanted(path))) {
    const words = setting.flags.split(" ");
    const names = words.filter((word) => word.startsWith("-"));
    const argument = words.filter((word) => !word.startsWith("-")).join(" ");
    for (const [index, name] of names.entries()) {
      const option = new Option(`${name} ${argument}`.trim(), helpFor(setting, names.slice(1)))
        .hideHelp(index > 0)
        .helpGroup(HEADINGS[setting.path.split(".")[0] ?? ""] ?? "Options:");
      command.addOption(option).on(`option:${option.name()}`, (value?: string) => {
        given.set(setting, [...(given.get(setting) ?? []), value ?? name]);
      });
    }
  }
  return async (study) => {
    let settings: StudySettings = {};
    for (const [setting, values] of given)
      settings = withSetting(settings, setting.path, await valueFrom(setting, values, study));
    return settings;
  };
}

/** The flag that sets a setting, such as --features for models.0.features. */
export function flagOf(path: string): string | undefined {
  const general = path.replace(/^models\.\d+\.path$/, "models").replace(/^models\.\d+\./, "model_defaults.");
  return SETTINGS.find((setting) => setting.path === general)?.flags.split(" ")[0];
}

/** For a flag that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
