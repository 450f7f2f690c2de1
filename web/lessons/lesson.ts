// A lesson supplies only words and pictures. Its numbers, and the ranges of its controls, come from the core.
import type { ComponentChildren } from "preact";
import type { LessonId, LessonResults } from "../../wasm/engine/types.ts";
import { brief } from "../report/format.ts";
import type { Axis } from "../report/parts/chart.tsx";

type ControlName<Id extends LessonId> = LessonResults[Id]["controls"][number]["name"];

export interface ControlWords {
  label: string;
  show(value: number): string;
}

export interface Lesson<Id extends LessonId> {
  title: string;
  /** The index of lessons shows this one-line summary. */
  point: string;
  introduction: string;
  /** The definitions of these glossary terms link to the lesson. */
  terms: string[];
  controls: Record<ControlName<Id>, ControlWords>;
  sentence(result: LessonResults[Id], at: Record<ControlName<Id>, number>): ComponentChildren;
  figures(result: LessonResults[Id], at: Record<ControlName<Id>, number>): ComponentChildren;
  question: string;
  answer: string;
}

export const BLUE = "var(--series-0)";
export const ORANGE = "var(--series-1)";

export const wholePercent = (share: number): string => `${brief(100 * share)}%`;
export const shareAxis = (label: string, top = 1): Axis => ({ label, domain: [0, top], percent: true });

export const ODDS_FACTOR: ControlWords = {
  // Whether risks end up too high also depends on their spread, so the control says only what it does.
  label: "Model’s odds, against the truth",
  show: (factor) => (factor === 1 ? "unchanged" : `× ${brief(factor)}`),
};
export const THRESHOLD: ControlWords = { label: "Flag at a risk of", show: wholePercent };
export const GLUCOSE_MISSING: ControlWords = { label: "Patients with no glucose", show: wholePercent };
export const inGlucoseUnits = (value: number): string => `${brief(value)} mmol/L`;
