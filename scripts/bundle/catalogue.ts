// The core lists the settings and the metrics. This writes that list, and the study's type, for TypeScript.
import { mkdir, writeFile } from "node:fs/promises";
import createCore from "../../build/wasm/core.js";

interface Setting {
  path: string;
  type: string;
}

const TYPES: Record<string, string> = {
  text: "string",
  number: "number",
  switch: "boolean",
  list: "string | (string | number)[]",
  document: "Record<string, unknown> | string",
  numbers: "Record<string, number>",
  groups: "Record<string, unknown>",
};

function fields(settings: Setting[]): string {
  const sections = new Map<string, Setting[]>();
  const lines: string[] = [];
  for (const setting of settings) {
    const [head = "", ...rest] = setting.path.split(".");
    if (rest.length === 0) lines.push(`${head}?: ${TYPES[setting.type]};`);
    else sections.set(head, [...(sections.get(head) ?? []), { ...setting, path: rest.join(".") }]);
  }
  for (const [name, inner] of sections) lines.push(`${name}?: { ${fields(inner)} };`);
  return lines.join("\n");
}

export async function writeCatalogue(version: string): Promise<void> {
  const session = new (await createCore()).Session();
  const catalogue = JSON.parse(session.ask("catalogue", new TextEncoder().encode("{}")).value);
  const source = `// Written by scripts/bundle/catalogue.ts.
export interface Setting {
  path: string;
  flags: string;
  type: ${Object.keys(TYPES)
    .map((name) => `"${name}"`)
    .join(" | ")};
  default: unknown;
  label: string;
  help: string;
  choices: string[];
}
export interface Measure {
  name: string;
  label: string;
  tasks: string[];
  better: string;
  comparable: boolean;
  uses_threshold: boolean;
  meaning: string;
  caveat: string;
}
export interface ModelSettings { ${fields(catalogue.settings.model)} }
export interface StudySettings {
  schema_version?: "wardcheck-study/v1";
  models?: (ModelSettings | string)[];
  model_defaults?: ModelSettings;
  ${fields(catalogue.settings.study)}
}
export const version: string = ${JSON.stringify(version)};
export const catalogue: {
  settings: { study: Setting[]; model: Setting[] };
  metrics: Measure[];
  stress: Measure[];
  document_depth: number;
} = ${JSON.stringify(catalogue, null, 1)};
`;
  await mkdir("build/generated", { recursive: true });
  await writeFile("build/generated/catalogue.ts", source);
}
