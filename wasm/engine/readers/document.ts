import { parseDocument, visit } from "yaml";
import type { Core } from "../core.ts";
import { messageOf, refuseFile } from "../refusal.ts";

export function decodeDocument(name: string, bytes: ArrayBuffer): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    refuseFile("unreadable_file", name, `${name} is not UTF-8 text. Save it with that encoding.`);
  }
}

/** A study, policy or trust store, from JSON or YAML. The core bounds its depth. */
export function parseJsonOrYaml(core: Core, name: string, text: string): unknown {
  if (name.toLowerCase().endsWith(".json")) return core.ask("parse", { path: name, text });
  let json: string;
  try {
    const document = parseDocument(text, { logLevel: "silent" });
    if (document.errors[0]) throw document.errors[0];
    visit(document, {
      // The label 007 is not the number 7, and JSON would turn .inf into null.
      Scalar(_, node) {
        if (typeof node.value === "number" && (/^0[\dxo]/.test(node.source ?? "") || !Number.isFinite(node.value)))
          node.value = node.source;
      },
    });
    json = JSON.stringify(document.toJS() ?? null);
  } catch (error) {
    const cause = /call stack|recursion/i.test(messageOf(error))
      ? "it is nested deeper than the limit"
      : messageOf(error).split(/:?\n/)[0];
    refuseFile("unreadable_file", name, `${name} is not valid YAML: ${cause}.`);
  }
  return core.ask("parse", { path: name, text: json });
}
