// The formulas that go inside a page for every site.
import type { JSX } from "preact";
import type { OpenStudy } from "../../../wasm/engine/study.ts";
import type { Baked } from "../baked-study.ts";
import { type Chosen, FilePicker, only } from "../parts/drop-zone.tsx";
import { useAction } from "../parts/hooks.ts";
import { Problem } from "../parts/problem.tsx";
import { withLooseFile } from "../parts/yaml-field.tsx";

interface Props {
  study: OpenStudy;
  formulas: Baked["formulas"];
  onChange(formulas: Baked["formulas"]): void;
}

export function CarriedFormulas({ study, formulas, onChange }: Props): JSX.Element {
  const { problem, attempt } = useAction();
  const add = async (chosen: Chosen): Promise<void> => {
    const [name, content] = only(chosen);
    await withLooseFile(study, name, content, (path) => study.readFormula(path, { sound: true }));
    // Blob.text() would drop a byte order mark, and so change the file's digest.
    onChange({
      ...formulas,
      [name]: new TextDecoder("utf-8", { ignoreBOM: true }).decode(await content.arrayBuffer()),
    });
  };
  const remove = (name: string): void =>
    onChange(Object.fromEntries(Object.entries(formulas).filter(([other]) => other !== name)));
  return (
    <>
      <h3>A formula for every site</h3>
      <p class="muted">A formula's file goes inside the page. If you save the study alone, send the file with it.</p>
      <div class="buttons">
        {Object.keys(formulas).map((name) => (
          <button key={name} type="button" class="link" onClick={() => remove(name)}>
            Remove {name}
          </button>
        ))}
        <FilePicker label="Add a formula" onChosen={(chosen) => attempt(() => add(chosen))} />
      </div>
      <Problem message={problem} />
    </>
  );
}
