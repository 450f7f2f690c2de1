// Pairs contracts with models. Each pair is written into the model's own settings, so no later file can change it.

import { baseName, beside, isJsonOrYaml } from "../../../wasm/engine/files.ts";
import { modelsOf, withSetting } from "../../../wasm/engine/settings.ts";
import type { StudySettings } from "../../../wasm/engine/types.ts";

const stemOf = (path: string): string =>
  baseName(path)
    .replace(/\.[^.]*$/, "")
    .toLowerCase();
const withoutSuffix = (contract: string): string => stemOf(contract).replace(/[._ -]?(metadata|contract)[._ -]?/, "");
const folderOf = (path: string): string => beside(path, "");

export const modelsWith = (settings: StudySettings, contract: string): string[] =>
  modelsOf(settings)
    .filter((model) => (model.contract ?? settings.model_defaults?.contract) === contract)
    .map(({ path = "" }) => path);

export function withContract(settings: StudySettings, contract: string, models: string[]): StudySettings {
  return modelsOf(settings).reduce(
    (study: StudySettings, { path = "" }, i) =>
      models.includes(path) ? withSetting(study, `models.${i}.contract`, contract) : study,
    { ...settings, models: modelsOf(settings) },
  );
}

/** Pairs what is clear, and leaves the rest for the user. `added` are the paths that have just come, all together. */
export function withLikelyContracts(start: StudySettings, contracts: string[], added: string[]): StudySettings {
  let settings = start;
  const free = (): string[] =>
    modelsOf(settings)
      .filter(({ contract, path = "" }) => !isJsonOrYaml(path) && !contract && !settings.model_defaults?.contract)
      .map(({ path = "" }) => path);
  const unpaired = (): string[] => contracts.filter((contract) => modelsWith(settings, contract).length === 0);
  for (const contract of unpaired()) {
    const namesakes = free().filter((model) => stemOf(model) === withoutSuffix(contract));
    const [model, ...others] =
      namesakes.length > 1 ? namesakes.filter((one) => folderOf(one) === folderOf(contract)) : namesakes;
    if (model && others.length === 0) settings = withContract(settings, contract, [model]);
  }
  for (const contract of unpaired()) {
    const isBeside = (path: string): boolean => folderOf(path) === folderOf(contract);
    const neighbours = free().filter(isBeside);
    const together = added.includes(contract) ? neighbours.filter((model) => added.includes(model)) : [];
    const candidates = together.length > 0 ? together : neighbours;
    // As for the command, a metadata.json describes every model that came with it.
    const isClear =
      unpaired().filter(isBeside).length === 1 &&
      (candidates.length === 1 || (together.length > 0 && baseName(contract) === "metadata.json"));
    if (isClear) settings = withContract(settings, contract, candidates);
  }
  return settings;
}
