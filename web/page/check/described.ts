import { catalogue } from "../../../build/generated/catalogue.ts";
import type { Setting } from "../../../wasm/engine/types.ts";

const OF_A_MODEL = /^(models\.\d+|model_defaults)\./;

/** Gives the core's account of the setting at a path in a study, such as "models.0.features". */
export function describe(path: string): Setting {
  const table = OF_A_MODEL.test(path) ? catalogue.settings.model : catalogue.settings.study;
  return { ...(table.find((setting) => setting.path === path.replace(OF_A_MODEL, "")) as Setting), path };
}
