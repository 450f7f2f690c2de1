// Chooses whose flag to look at: a stress, and which way the flag goes under it.
import type { JSX } from "preact";
import { outcomes } from "../../../build/generated/catalogue.ts";
import type { Crossing, PatientsAnswer, Report } from "../../../wasm/engine/types.ts";
import { count, percent } from "../../report/format.ts";
import { Picker } from "./picker.tsx";

export interface StressChoice {
  name: string;
  stress?: string;
  missing?: string;
}

/** The first is no stress at all. */
export function stressesOf({ models, stressed: { feature }, study }: Report, model: number): StressChoice[] {
  const { stress_effects: effects = {}, scan = {} } = models[model] ?? {};
  const input = feature || "The input";
  const names: Record<string, string> = {
    total_blackout: `${input} missing for everyone`,
    blackout: feature ? `${input} missing for ${percent(study.stress?.blackout_rate)}` : "The bundle's blackout",
    jitter: `${input} noisy, in one draw`,
    unit_mix_up: `${input} in the wrong unit`,
  };
  const scanned = Object.entries(scan).filter(
    ([name, { resiliency }]) => name !== feature && resiliency.status !== "cannot_be_missing",
  );
  return [
    { name: "None" },
    ...Object.entries(names).flatMap(([stress, name]) => (stress in effects ? { name, stress } : [])),
    ...scanned.map(([missing]) => ({ name: `${missing} missing for everyone`, missing })),
  ];
}

export function CrossingPicker({
  report,
  answer,
  crossing,
  onPick,
}: {
  report: Report;
  answer?: PatientsAnswer;
  crossing: Crossing;
  onPick(crossing: Crossing): void;
}): JSX.Element {
  const flag = outcomes[report.task].has_several_outputs ? "this label" : "their flag";
  const choices: [Crossing, string][] = [
    ["any", "Everyone"],
    ["changed", `Those who lose or gain ${flag}`],
    ["lost", `The ${count(answer?.lost ?? null)} who lose ${flag}`],
    ["gained", `The ${count(answer?.gained ?? null)} who gain it`],
  ];
  return (
    <Picker
      label="List"
      names={choices.map(([, name]) => name)}
      at={choices.findIndex(([one]) => one === crossing)}
      onPick={(at) => onPick(choices[at]?.[0] ?? "any")}
    />
  );
}
