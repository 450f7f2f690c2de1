import type { ParityFinding } from "../../../../wasm/engine/types.ts";
import { count, counted } from "../../format.ts";
import { type AnalysisView, LEADING } from "../view.ts";

export const parity: AnalysisView<ParityFinding> = {
  sentences: {
    parity_match: (_, { parity }) =>
      `Its scores match column ${parity?.column} for all ${count(parity?.n ?? 0)} patients.`,
    parity_mismatch: (_, { parity }) =>
      `Its scores differ from column ${parity?.column} for ${counted(parity?.beyond_tolerance ?? 0, "patient")}. Do not use these results until you know why.`,
  },
  facts: { parity_match: LEADING, parity_mismatch: LEADING },
};
