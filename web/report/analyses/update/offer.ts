import { outcomes } from "../../../../build/generated/catalogue.ts";
import type { FindingCode, Report } from "../../../../wasm/engine/types.ts";

/** An intercept and a slope can mend these, but not a bent curve or risks that run backwards. */
const MENDABLE: FindingCode[] = ["risks_too_high", "risks_too_low", "too_extreme", "too_timid"];

export const UPDATE_BY_COMMAND =
  "To mend the risks for this hospital, run the study again with an update (--recalibrate auto).";

/** Names the models whose findings call for an update, unless the study has asked for one. */
export function mayBeUpdated({ task, findings, study }: Report): string[] {
  const { predicts_risks, has_several_outputs } = outcomes[task];
  if (!predicts_risks || has_several_outputs || study.update?.method) return [];
  return [...new Set(findings.filter(({ code }) => MENDABLE.includes(code)).map(({ model }) => model))];
}
