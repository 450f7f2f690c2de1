import { type Document, isPair, isScalar, parseDocument, visit, YAMLError } from "yaml";
import { catalogue } from "../../../build/generated/catalogue.ts";
import type { Core } from "../core.ts";
import { messageOf, refuseFile } from "../refusal.ts";

export function decodeDocument(name: string, bytes: ArrayBuffer): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    refuseFile("unreadable_file", name, `${name} is not UTF-8 text. Save it with that encoding.`);
  }
}

/** What stands under these keys is a name or a label. The last three belong to the policies and the trust store. */
const TEXT_KEYS = new Set([
  ...[...catalogue.settings.study, ...catalogue.settings.model]
    .filter(({ type }) => ["text", "list", "groups"].includes(type))
    .map(({ path }) => path.split(".").at(-1)),
  "value",
  "labels",
  "signer_id",
]);

/** The pattern is for the switches of the release policy and the trust store. */
const isSwitch = (key: string): boolean =>
  /^(enabled|revoked|reviewed_repeat|(require|include|allow)_\w+)$/.test(key) ||
  catalogue.settings.study.some(({ path, type }) => type === "switch" && path.endsWith(`.${key}`));

/** R and PyYAML follow YAML 1.1, whose yes and no are booleans. Anywhere but in a switch, they are labels. */
function readSwitches(document: Document): void {
  visit(document, {
    Pair(_, { key, value }) {
      if (!isScalar(value) || value.type !== "PLAIN" || !isSwitch(String(key))) return;
      if (/^(yes|no|on|off)$/i.test(String(value.value))) value.value = /^(yes|on)$/i.test(String(value.value));
    },
  });
}

/** YAML would turn the ward 4E1 into 40, the code 250.00 into 250, and the label 007 into 7. */
function keepSpellings(document: Document): void {
  visit(document, {
    Scalar(place, node, ancestors) {
      const { value, source = "" } = node;
      if (typeof value !== "number" && typeof value !== "boolean") return;
      const isText = place === "key" || ancestors.some((above) => isPair(above) && TEXT_KEYS.has(String(above.key)));
      // JSON would turn .inf into null.
      const isOddNumber = typeof value === "number" && (/^0[\dxo]/.test(source) || !Number.isFinite(value));
      if ((isText && source !== String(value)) || isOddNumber) node.value = source;
    },
  });
}

/** Text that is pasted from a web page or a letter has these where it seems to have spaces. */
function refuseNoBreakSpace(name: string, text: string): void {
  const line = text.split("\n").findIndex((one) => /^[ -]*(?:[\w.]+: *)?\u00a0/.test(one));
  if (line >= 0)
    refuseFile(
      "unreadable_file",
      name,
      `${name}, line ${line + 1} has a no-break space, which YAML does not take for a space. Type it again as an ordinary one.`,
    );
}

const FORMULA_ADVICE =
  " If an expression starts with a backtick, a quote, a bracket, ! or “- ”, put it in single quotes.";

function yamlAsJson(
  name: string,
  text: string,
  schema: "core" | "failsafe",
  settle: (document: Document) => void,
): string {
  refuseNoBreakSpace(name, text);
  try {
    const document = parseDocument(text, { logLevel: "silent", merge: true, schema });
    if (document.errors[0]) throw document.errors[0];
    settle(document);
    return JSON.stringify(document.toJS() ?? null);
  } catch (error) {
    const ranOutOfStack =
      error instanceof RangeError || (error instanceof YAMLError && error.code === "RESOURCE_EXHAUSTION");
    const cause = ranOutOfStack ? "it is nested deeper than the limit" : messageOf(error).split(/:?\n/)[0];
    refuseFile(
      "unreadable_file",
      name,
      `${name} is not valid YAML: ${cause}.${/^predict:/m.test(text) ? FORMULA_ADVICE : ""}`,
    );
  }
}

/** A study, policy or trust store, from JSON or YAML. The core bounds its depth. */
export function parseJsonOrYaml(core: Core, name: string, text: string): unknown {
  const settle = (document: Document): void => {
    keepSpellings(document);
    readSwitches(document);
  };
  return core.ask("parse", {
    path: name,
    text: name.toLowerCase().endsWith(".json") ? text : yamlAsJson(name, text, "core", settle),
  });
}

/** A formula's file as JSON in which every scalar is the text that was typed, since 0.30 is not 0.3 there. */
export function formulaJson(name: string, text: string): string {
  return yamlAsJson(name, text, "failsafe", (document) =>
    visit(document, {
      Scalar(_, { tag, source }) {
        // YAML takes the ! of "! smoker" for a tag, and would drop it without a word.
        if (tag) throw new Error(`the ! before “${source}” starts a tag`);
      },
    }),
  );
}
