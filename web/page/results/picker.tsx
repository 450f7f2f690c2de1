import type { JSX } from "preact";

/** Lets the user pick one of `names`, and reports its position. It is hidden if there is only one. */
export function Picker({
  label,
  names,
  at,
  onPick,
}: {
  label: string;
  names: string[];
  at: number;
  onPick(at: number): void;
}): JSX.Element | null {
  if (names.length < 2) return null;
  return (
    <label class="inline">
      {label}
      <select value={at} onChange={({ currentTarget }) => onPick(Number(currentTarget.value))}>
        {names.map((name, i) => (
          <option key={i} value={i}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}

export const namesOf = (items: { name: string }[]): string[] => items.map(({ name }) => name);
