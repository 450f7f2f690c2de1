// Asks the compiled core for its facts, and writes them for TypeScript: types.ts has its types, catalogue.ts its
// tables.
import { mkdir, writeFile } from "node:fs/promises";
import type { AnyLessonResult, Catalogue, Setting, SettingType } from "../../build/generated/types.ts";
import createCore from "../../build/wasm/core.js";

const HEADER = "// Written by scripts/bundle/catalogue.ts.\n";

const SETTING_TYPES: Record<SettingType, string> = {
  text: "string",
  number: "number",
  switch: "boolean",
  list: "string | (string | number)[]",
  document: "Record<string, unknown> | string",
  numbers: "Record<string, number>",
  groups: "Record<string, unknown>",
};

const union = (values: string[]): string => values.map((value) => JSON.stringify(value)).join(" | ") || "never";
const members = (fields: [name: string, type: string][]): string =>
  `{\n${fields.map(([name, type]) => `  ${name}: ${type};\n`).join("")}}`;

function settingFields(settings: Setting[]): [string, string][] {
  const heads = new Set(settings.map(({ path }) => path.split(".")[0]));
  return [...heads].map((head) => {
    const own = settings.find(({ path }) => path === head);
    const inner = settings.flatMap((one) =>
      one.path.startsWith(`${head}.`) ? [{ ...one, path: one.path.slice(`${head}.`.length) }] : [],
    );
    return [`${head}?`, own ? SETTING_TYPES[own.type] : members(settingFields(inner))];
  });
}

/** A lesson names its numbers and curves as it works them out, so its type is taken from one of its results. */
function lessonType({ controls, ...result }: AnyLessonResult): string {
  const named = (part: "numbers" | "statuses" | "curves" | "histograms"): [string, string] => [
    part,
    `Record<${union(Object.keys(result[part]))}, AnyLessonResult["${part}"][string]>`,
  ];
  return members([
    ["controls", `(Control & { name: ${union(controls.map(({ name }) => name))} })[]`],
    ...(["numbers", "statuses", "curves", "histograms"] as const).map(named),
    ["grid", "number[][]"],
  ]);
}

function typesOf({ schema, settings, commands }: Catalogue, lessons: [string, AnyLessonResult][]): string {
  const study: [string, string][] = [
    ["schema_version?", '"wardcheck-study/v1"'],
    ["models?", "(ModelSettings | string)[]"],
    ["model_defaults?", "ModelSettings"],
    ...settingFields(settings.study),
  ];
  return [
    `${HEADER}/** Null where the number does not exist. */\nexport type Value = number | null;`,
    "export type ByName<T> = Record<string, T>;",
    ...Object.entries(schema.enums).map(([name, values]) => `export type ${name} = ${union(values)};`),
    ...Object.entries(schema.structs).map(
      ([name, { bases, fields }]) =>
        `export interface ${name} ${bases.length > 0 ? `extends ${bases.join(", ")} ` : ""}${members(Object.entries(fields))}`,
    ),
    `export interface ModelSettings ${members(settingFields(settings.model))}`,
    `export interface StudySettings ${members(study)}`,
    `export interface Commands ${members(Object.entries(commands).map(([name, { request, answer }]) => [name, `{ request: ${request}; answer: ${answer} }`]))}`,
    `export interface LessonResults ${members(lessons.map(([id, result]) => [JSON.stringify(id), lessonType(result)]))}\n`,
  ].join("\n");
}

function tablesOf(
  { schema, settings, metrics, scores, outcomes, scorers, ...all }: Catalogue,
  version: string,
): string {
  const tables: [string, string, unknown][] = [
    ["version", "string", version],
    ["catalogue", 'Pick<Types.Catalogue, "settings" | "metrics" | "scores">', { settings, metrics, scores }],
    ["outcomes", "Record<Types.Task, Types.OutcomeFacts>", outcomes],
    ["scorers", "Record<Types.ScorerName, Types.ScorerFacts>", scorers],
    ["leadingPooledMetrics", "string[]", all.leading_pooled_metrics],
    ["enums", "Record<string, string[]>", schema.enums],
  ];
  const lines = tables.map(
    ([name, type, value]) => `export const ${name}: ${type} = ${JSON.stringify(value, null, 1)};\n`,
  );
  return `${HEADER}import type * as Types from "./types.ts";\n${lines.join("")}`;
}

export async function writeCatalogue(version: string): Promise<Catalogue> {
  const session = new (await createCore()).Session();
  const ask = <Answer>(command: string, request = {}): Answer =>
    JSON.parse(session.ask(command, JSON.stringify(request)).value);
  const catalogue = ask<Catalogue>("catalogue");
  const lessons = catalogue.lessons.map((id): [string, AnyLessonResult] => [id, ask("lesson", { id })]);
  await mkdir("build/generated", { recursive: true });
  await writeFile("build/generated/types.ts", typesOf(catalogue, lessons));
  await writeFile("build/generated/catalogue.ts", tablesOf(catalogue, version));
  return catalogue;
}
