import type { FindingCode, Question, Report } from "../../../wasm/engine/types.ts";
import type { Block } from "../blocks.ts";
import { alerts } from "./alerts/view.tsx";
import { audit } from "./audit/view.ts";
import { comparison } from "./comparison/view.tsx";
import { drift } from "./drift/view.tsx";
import { equity } from "./equity/view.ts";
import { monitor } from "./monitor/view.tsx";
import { parity } from "./parity/view.ts";
import { performance } from "./performance/view.tsx";
import { stress } from "./stress/view.tsx";
import { study } from "./study/view.ts";
import { subgroups } from "./subgroups/view.tsx";
import { update } from "./update/view.tsx";
import type { AnalysisView, Sentence } from "./view.ts";

interface Joined<Sentences> {
  views: AnalysisView[];
  sentences: Sentences;
  and<More>(view: AnalysisView & { sentences: More }): Joined<Sentences & More>;
}

/** An array would forget which codes its members have. This chain keeps them in the type of `sentences`. */
function joined<Sentences>(views: AnalysisView[], sentences: Sentences): Joined<Sentences> {
  return { views, sentences, and: (view) => joined([...views, view], { ...sentences, ...view.sentences }) };
}

/** The report shows the analyses in this order. A finding code with no sentence fails to compile here. */
export const ANALYSES: Joined<Record<FindingCode, Sentence>> = joined([], {})
  .and(study)
  .and(parity)
  .and(audit)
  .and(monitor)
  .and(performance)
  .and(update)
  .and(alerts)
  .and(equity)
  .and(stress)
  .and(comparison)
  .and(subgroups)
  .and(drift);

export const offersOn = (report: Report, question: Question): Block[] =>
  ANALYSES.views.flatMap(({ offers }) => offers?.(report, question) ?? []);
