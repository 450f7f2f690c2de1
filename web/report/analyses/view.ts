import type { Finding, ModelReport, Question, Report } from "../../../wasm/engine/types.ts";
import type { Block, Section } from "../blocks.ts";
import type { Grid } from "../grids/grid.ts";
import type { Topic } from "../topics.ts";

export type Sentence = (finding: Finding, model: ModelReport, report: Report) => string;

export interface FindingFacts {
  /** The brief has room for only some findings. After the concerns, it takes these. */
  isLeading?: true;
  /** The sentence is about the cohort, or names its models itself, so no model's name goes before it. */
  standsAlone?: true;
}

/** Everything that the report shows of one analysis, whose findings have the codes `Code`. */
export interface AnalysisView<Code extends string = never> {
  sentences: Record<Code, Sentence>;
  facts?: Partial<Record<Code, FindingFacts>>;
  /** A finding belongs to the topic that names its code, or else to the first. */
  topics?: Topic<Code>[];
  /** The section opens with the findings on the question that is its `id`, and its blocks follow them. */
  section?: Section & { id: Question; applies(report: Report): boolean };
  /** These follow the findings on a question, which may be another analysis's, and say what to do next. */
  offers?(report: Report, question: Question): Block[];
  /** The brief shows these in their place, if its findings leave room. */
  briefTables?: { place: Topic["inBrief"]; grids(report: Report): Grid[] };
  /** These tables go under Checks, in the Methods section. */
  checks?(report: Report): Grid[];
  /** These sentences go into the methods paragraph. Empty ones are dropped. */
  methods?(report: Report): string[];
}

export const LEADING: FindingFacts = { isLeading: true };
export const STANDS_ALONE: FindingFacts = { standsAlone: true };
