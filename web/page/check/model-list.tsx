import type { JSX } from "preact";
import { catalogue } from "../../../build/generated/catalogue.ts";
import { baseName, isJsonOrYaml } from "../../../wasm/engine/files.ts";
import { modelsOf } from "../../../wasm/engine/settings.ts";
import { counted, listed } from "../../report/format.ts";
import { modelColour, Swatch } from "../../report/parts/table.tsx";
import type { Desk } from "./desk.ts";
import { Folded } from "./study-field.tsx";

const OWN = catalogue.settings.model.map(({ path }) => path).filter((path) => path !== "path");

const OF_A_FORMULA = ["name", "null_fill", "threshold", "parity_column"];

export const SHARED_BY_MODELS = catalogue.settings.model
  .filter(({ flags }) => flags)
  .map(({ path }) => `model_defaults.${path}`);

/** Shows the inputs that each model expects, and the columns that feed them. */
export function ModelList({ desk }: { desk: Desk }): JSX.Element {
  const { settings, preview } = desk.state;
  return (
    <>
      {modelsOf(settings).map((model, i) => {
        const found = preview.outline?.models[i];
        const isFormula = isJsonOrYaml(model.path ?? "");
        const name = found?.name ?? baseName(model.path ?? "");
        return (
          <div class="model" key={model.path}>
            <h3>
              <Swatch colour={modelColour(i)} />
              {name} {found?.contract && <small>described by {found.contract}</small>}
            </h3>
            <ul class="feeds">
              {isFormula && found && <li>Reads {listed(found.inputs.flatMap(({ columns }) => columns))}</li>}
              {!isFormula &&
                found?.inputs.map(({ input, type, columns }) => (
                  <li key={input}>
                    Input <b>{input}</b>{" "}
                    <small>{columns.length > 1 ? `${counted(columns.length, "value")}, ${type}` : type}</small> takes{" "}
                    {columns.join(", ")}
                  </li>
                ))}
            </ul>
            <Folded
              desk={desk}
              title={`Settings for ${name}`}
              paths={(isFormula ? OF_A_FORMULA : OWN).map((key) => `models.${i}.${key}`)}
            />
          </div>
        );
      })}
    </>
  );
}
