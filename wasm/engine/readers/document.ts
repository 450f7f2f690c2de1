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

/** A study, policy or trust store, from JSON or YAML. The core bounds its depth. */
export function parseJsonOrYaml(core: Core, name: string, text: string): unknown {
  if (name.toLowerCase().endsWith(".json")) return core.ask("parse", { path: name, text });
  refuseNoBreakSpace(name, text);
  let json: string;
  try {
    const document = parseDocument(text, { logLevel: "silent", merge: true });
    if (document.errors[0]) throw document.errors[0];
    keepSpellings(document);
    readSwitches(document);
    json = JSON.stringify(document.toJS() ?? null);
  } catch (error) {
    const ranOutOfStack =
      error instanceof RangeError || (error instanceof YAMLError && error.code === "RESOURCE_EXHAUSTION");
    const cause = ranOutOfStack ? "it is nested deeper than the limit" : messageOf(error).split(/:?\n/)[0];
    refuseFile("unreadable_file", name, `${name} is not valid YAML: ${cause}.`);
  }
  return core.ask("parse", { path: name, text: json });
}
