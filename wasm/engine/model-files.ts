// Writes models as files: a formula, and what an update makes of any model.
import { stringify } from "yaml";
import { beside, type Files, refuseUnreadable } from "./files.ts";
import { readModel } from "./onnx/graph.ts";
import { recalibratedModel } from "./onnx/recalibrate.ts";
import { Refusal } from "./refusal.ts";
import type { FormulaText, UpdatedFile } from "./types.ts";

export function formulaYaml(formula: FormulaText): string {
  const given = Object.entries(formula).filter(([, value]) => Object.keys(value).length > 0);
  return stringify(Object.fromEntries(given), { schema: "failsafe", lineWidth: 0 });
}

export interface UpdatedModelFiles {
  /** By name. It is empty for a model that was not updated. */
  files: Map<string, Blob>;
  /** The names that an earlier update of this model would have had, and this one does not. */
  outdated: string[];
}

async function filesOf(
  { stem, content: { formula, graph } }: UpdatedFile,
  from: Files,
  sourceOfSideFile: Map<string, string>,
): Promise<UpdatedModelFiles> {
  const names = {
    formula: `${stem}.updated.yaml`,
    graph: `${stem}.updated.onnx`,
    contract: `${stem}.updated.metadata.json`,
  };
  const open = async (path: string): Promise<Blob> => (await from.open(path))?.blob ?? refuseUnreadable(path);
  const files = new Map<string, Blob>();
  if (formula) files.set(names.formula, new Blob([formulaYaml(formula)]));
  if (graph) {
    const original = new Uint8Array(
      await (await open(graph.path)).arrayBuffer().catch(() => refuseUnreadable(graph.path)),
    );
    files.set(names.graph, new Blob([recalibratedModel(original, graph) as Uint8Array<ArrayBuffer>]));
    files.set(names.contract, new Blob([`${JSON.stringify(graph.contract, null, 2)}\n`]));
    for (const side of readModel(original).sideFiles.map((path) => path.replace(/^\.\//, ""))) {
      const source = beside(graph.path, side);
      if ((sourceOfSideFile.get(side) ?? source) !== source)
        throw new Refusal(`Two models keep their weights in a file named ${side}. Update each in a study of its own.`);
      sourceOfSideFile.set(side, source);
      files.set(side, await open(source));
    }
  }
  return { files, outdated: Object.values(names).filter((name) => !files.has(name)) };
}

/** They all go into one folder, where one model's side file must not replace another's. */
export function updatedModelFiles(updated: UpdatedFile[], from: Files): Promise<UpdatedModelFiles[]> {
  const sourceOfSideFile = new Map<string, string>();
  return Promise.all(updated.map((one) => filesOf(one, from, sourceOfSideFile)));
}
