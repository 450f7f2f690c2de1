// A setting with nested parts, such as a quality gate, is typed as YAML.
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { messageOf } from "../../../wasm/engine/refusal.ts";
import { studyYaml } from "../../../wasm/engine/settings.ts";
import type { OpenStudy } from "../../../wasm/engine/study.ts";
import { type FieldProps, Frame } from "./field.tsx";

const SHAPES: Record<string, string> = {
  quality_gate: "schema_version: quality-policy/v1\nmin_samples: 100\nmetric:\n  auroc: { min: 0.7 }\n",
  "input.slice_groups": "ward:\n  Critical care: [ICU, HDU]\n",
  "evaluation.column_thresholds": "old_score: 0.2\n",
  "diagnostics.practical_thresholds": "auroc: 0.02\n",
};

/** Lets the engine see a file that is no part of the study, for as long as `use` takes. */
export async function withLooseFile<T>(
  study: OpenStudy,
  name: string,
  content: Blob,
  use: (path: string) => Promise<T>,
): Promise<T> {
  const path = `${crypto.randomUUID()}/${name}`;
  await study.setFile(path, content);
  return use(path).finally(() => study.setFile(path, null));
}

export const readLoose = (
  study: OpenStudy,
  name: string,
  content: Blob,
  as: "readDocument" | "readText" = "readDocument",
): Promise<unknown> => withLooseFile(study, name, content, (path): Promise<unknown> => study[as](path));

const textOf = (value: unknown): string =>
  typeof value === "object" && value ? studyYaml(value) : String(value ?? "");

export function YamlField({ study, ...props }: FieldProps & { study: OpenStudy }): JSX.Element {
  const { setting, value, onChange } = props;
  const [typed, setTyped] = useState<{ text: string; value: unknown; problem?: string }>();
  const latest = useRef("");
  const shape = SHAPES[setting.path] ?? "";
  const take = async (text: string): Promise<void> => {
    latest.current = text;
    const set = (read: unknown, problem?: string): void => {
      if (latest.current !== text) return;
      setTyped({ text, value: read, problem });
      onChange(read);
    };
    // Until it is parsed, the raw text is the setting. The core refuses that, so no run can silently skip the setting.
    set(text.trim() ? text : undefined);
    if (text.trim())
      await readLoose(study, `${setting.label}.yaml`, new Blob([text])).then(set, (error) =>
        set(text, messageOf(error)),
      );
  };
  const own = typed?.value === value ? typed : undefined;
  return (
    <Frame {...props} problem={own?.problem ?? props.problem}>
      {(labelling) => (
        <>
          <textarea
            {...labelling}
            rows={shape.split("\n").length}
            spellcheck={false}
            placeholder={shape}
            value={own?.text ?? textOf(value)}
            onInput={({ currentTarget }) => take(currentTarget.value)}
          />
          {value === undefined && (
            <button type="button" class="link" onClick={() => take(shape)}>
              Start from this example<span class="unseen"> of {setting.label}</span>
            </button>
          )}
        </>
      )}
    </Frame>
  );
}
