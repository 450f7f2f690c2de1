import type { ParityFinding } from "../../../../wasm/engine/types.ts";
import { counted } from "../../format.ts";
import { unitOf } from "../../wording.ts";
import { type AnalysisView, LEADING } from "../view.ts";

export const parity: AnalysisView<ParityFinding> = {
  sentences: {
    parity_match: (_, { parity }, report) =>
      `Up to rounding, its scores match column ${parity?.column} for all ${counted(parity?.n ?? 0, unitOf(report))}${parity?.n === report.n_samples ? "" : " that have a value there"}.`,
    parity_mismatch: (_, { parity }, report) =>
      `Its scores differ from column ${parity?.column} for ${counted(parity?.beyond_tolerance ?? 0, unitOf(report))}. Do not use these results until you know why.`,
  },
  topics: [
    {
      question: "Is the export faithful?",
      inBrief: "checks",
      gists: { parity_mismatch: "No: do not use these results", parity_match: "Matches the original" },
    },
  ],
  facts: { parity_match: LEADING, parity_mismatch: LEADING },
};
