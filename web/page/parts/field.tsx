// Shows one setting as a labelled control. It passes on whatever was entered, because the core validates it.
import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Setting } from "../../../wasm/engine/types.ts";
import { Problem } from "./problem.tsx";

export interface Described
  extends Pick<Setting, "path" | "type" | "label">,
    Partial<Omit<Setting, "path" | "type" | "label">> {
  /** Typed text is split into items at commas and tabs. It is anyway if the setting's flag takes several values. */
  splits?: boolean;
}

export interface FieldProps {
  setting: Described;
  value: unknown;
  onChange(value: unknown): void;
  /** These are offered in place of the setting's own choices. */
  options?: string[];
  /** If this hint is given, a list also accepts typed items that are not among its options. */
  typedHint?: string;
  proposed?: boolean;
  problem?: string | JSX.Element[];
}

export const fieldId = (path: string): string => `field-${path}`;

interface Labelling {
  id: string;
  "aria-describedby": string;
  "aria-invalid": boolean;
}

function Options({ options }: { options: string[] }): JSX.Element {
  return (
    <>
      {options.map((option) => (
        <option key={option} value={option}>
          {option}
        </option>
      ))}
    </>
  );
}

/**
 * A closed list reports a change at every arrow key or letter. The item that those reach is added only by Enter or by
 * the button, while one that is picked from the open list is added at once.
 */
function AddingSelect({
  options,
  prompt,
  onAdd,
  labelling,
}: {
  options: string[];
  prompt: string;
  onAdd(item: string): void;
  labelling: Labelling;
}): JSX.Element {
  const [reached, setReached] = useState("");
  const isBrowsing = useRef(false);
  const add = (item: string): void => {
    setReached("");
    if (item) onAdd(item);
  };
  const stopBrowsing = (): void => {
    isBrowsing.current = false;
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    isBrowsing.current = !["Enter", " "].includes(event.key) && !event.altKey;
    if (event.key !== "Enter" || !reached) return;
    event.preventDefault();
    add(reached);
  };
  const onChange = ({ currentTarget: select }: { currentTarget: HTMLSelectElement }): void => {
    const item = select.value;
    if (isBrowsing.current) setReached(item);
    else {
      select.value = "";
      add(item);
    }
  };
  return (
    <>
      <select
        {...labelling}
        value={reached}
        onKeyDown={onKeyDown}
        onKeyUp={stopBrowsing}
        onBlur={stopBrowsing}
        onChange={onChange}
      >
        <option value="">{prompt}</option>
        <Options options={options} />
      </select>
      {reached && (
        <button type="button" onClick={() => add(reached)}>
          Add {reached}
        </button>
      )}
    </>
  );
}

function ListControl({
  setting,
  value,
  onChange,
  options,
  typedHint,
  labelling,
}: FieldProps & { labelling: Labelling }): JSX.Element {
  const items = [value ?? []].flat().map(String);
  const [typed, setTyped] = useState("");
  const set = (list: string[]): void => onChange(list.length > 0 ? list : undefined);
  const add = ({ currentTarget: control }: { currentTarget: HTMLInputElement }): void => {
    const item = control.value;
    control.value = "";
    setTyped("");
    const typedItems = setting.splits || setting.flags?.includes("...") ? item.split(/[,\t]/) : [item];
    const added = options?.includes(item) ? [item] : typedItems.map((one) => one.trim()).filter(Boolean);
    set([...new Set([...items, ...added])]);
  };
  const typing = {
    type: "text",
    value: typed,
    onInput: (event: Event) => setTyped((event.target as HTMLInputElement).value),
    onChange: add,
  } as const;
  return (
    <>
      {items.length > 0 && (
        <ol class="chips">
          {items.map((item) => (
            <li key={item}>
              {item}
              <button
                type="button"
                aria-label={`Remove ${item} from ${setting.label}`}
                onClick={() => {
                  set(items.filter((other) => other !== item));
                  document.getElementById(labelling.id)?.focus();
                }}
              >
                ×
              </button>
            </li>
          ))}
        </ol>
      )}
      {options ? (
        <AddingSelect
          labelling={labelling}
          prompt={items.length > 0 ? "Add another…" : "Choose…"}
          options={options.filter((option) => !items.includes(option))}
          onAdd={(item) => set([...items, item])}
        />
      ) : (
        <input {...labelling} {...typing} placeholder="Type one, then press Enter" />
      )}
      {options && typedHint && <input {...typing} aria-label={`${setting.label}, typed`} placeholder={typedHint} />}
    </>
  );
}

function Control(props: FieldProps & { labelling: Labelling }): JSX.Element {
  const { setting, value, onChange, labelling } = props;
  const options = props.options ?? (setting.choices?.length ? setting.choices : undefined);
  const text = String(value ?? "");
  const fallback = String(setting.initial ?? "");
  const set = ({ currentTarget }: { currentTarget: { value: string } }): void =>
    onChange(currentTarget.value || undefined);
  if (setting.type === "list") return <ListControl {...props} options={options} />;
  if (!options)
    return (
      <input
        {...labelling}
        type="text"
        inputMode={setting.type === "number" ? "decimal" : "text"}
        autocomplete="off"
        value={text}
        placeholder={fallback}
        onInput={set}
      />
    );
  return (
    <select {...labelling} value={text} onChange={set}>
      <option value="">{fallback ? `Default (${fallback})` : "Not set"}</option>
      <Options options={text && !options.includes(text) ? [text, ...options] : options} />
    </select>
  );
}

export function Frame({
  setting,
  proposed,
  problem,
  children,
}: Pick<FieldProps, "setting" | "proposed" | "problem"> & {
  children(labelling: Labelling): ComponentChildren;
}): JSX.Element {
  const id = fieldId(setting.path);
  const control = children({ id, "aria-describedby": `${id}-help`, "aria-invalid": Boolean(problem) });
  const label = <label for={id}>{setting.label}</label>;
  return (
    <div class={`field ${setting.type}`}>
      {setting.type === "switch" ? (
        <div>
          {control} {label}
        </div>
      ) : (
        <>
          <div>
            {label} {proposed && <span class="proposed">proposed</span>}
          </div>
          {control}
        </>
      )}
      <div id={`${id}-help`}>
        <small>{setting.help}</small>
        {Array.isArray(problem) ? problem : <Problem message={problem} />}
      </div>
    </div>
  );
}

export function Field(props: FieldProps): JSX.Element {
  const { setting, value, onChange } = props;
  return (
    <Frame {...props}>
      {(labelling) =>
        setting.type === "switch" ? (
          <input
            {...labelling}
            type="checkbox"
            checked={Boolean(value ?? setting.initial)}
            onChange={({ currentTarget }) => onChange(currentTarget.checked)}
          />
        ) : (
          <Control {...props} labelling={labelling} />
        )
      }
    </Frame>
  );
}
