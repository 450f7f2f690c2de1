import { outcomes } from "../../../../build/generated/catalogue.ts";
import type { FindingCode, Report } from "../../../../wasm/engine/types.ts";

/** An intercept and a slope can mend these, but not a bent curve or risks that run backwards. */
const MENDABLE: FindingCode[] = ["risks_too_high", "risks_too_low", "too_extreme", "too_timid"];

export const UPDATE_BY_COMMAND =
  "If the model's inputs and units are right, and you want to mend its risks for this hospital, run the study again with an update (--recalibrate auto).";

/** Names the models whose findings call for an update, unless the study has asked for one. */
export function mayBeUpdated({ task, findings, study }: Report): string[] {
  const { predicts_risks, has_several_outputs } = outcomes[task];
  if (!predicts_risks || has_several_outputs || study.update?.method) return [];
  // One update for all the months would average over the change that set off the alarm.
  const alarmed = findings.filter(({ code }) => code === "monitor_alarm").map(({ model }) => model);
  const mendable = findings.filter(({ code, model }) => MENDABLE.includes(code) && !alarmed.includes(model));
  return [...new Set(mendable.map(({ model }) => model))];
}
