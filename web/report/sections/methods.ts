import { scorers } from "../../../build/generated/catalogue.ts";
import type { Report, ScoredBy } from "../../../wasm/engine/types.ts";
import { ANALYSES } from "../analyses/index.ts";
import { criteriaLines } from "../analyses/study/criteria.ts";
import { type Block, layout, paragraph, part, type Section, tables, when } from "../blocks.ts";
import { findingsOn } from "../findings.ts";
import { count, listed, withoutFlags } from "../format.ts";
import { type Term, term } from "../glossary.ts";
import { cohortGrid, filesGrid, formulaGrid, inputsGrid, withheldGrid } from "../grids/provenance.ts";
import { cohortLine, overScoresWords } from "../wording.ts";

const SCORED_BY: Record<ScoredBy, string> = {
  onnxruntime: "ONNX Runtime",
  wardcheck_trees:
    "Wardcheck's own reading of the trees, which was compared with ONNX Runtime on a sample before each use",
};

function scoringWords({ models }: Report): string[] {
  return Object.entries(SCORED_BY).flatMap(([code, words]) => {
    const names = models.filter(({ scored_by }) => scored_by === code).map(({ name }) => name);
    return names.length > 0 ? `The scores of ${listed(names)} came from ${words}.` : [];
  });
}

function methodsParagraph(report: Report): string {
  const exclusions = report.exclusions.map(({ reason, n }) => `${count(n)}: ${reason}`);
  const opening = `We evaluated ${listed(report.models.map(({ name }) => name))} on ${cohortLine(report)}${exclusions.length > 0 ? ` (${exclusions.join("; ")})` : ""}.`;
  const analyses = ANALYSES.views.flatMap((view) => view.methods?.(report) ?? []);
  return [opening, ...scoringWords(report), ...analyses, `The analysis used Wardcheck ${report.version}.`]
    .filter(Boolean)
    .join(" ");
}

function ownWords({ study: { about } }: Report): Block[] {
  const entries = { "Intended use": about?.intended_use, Setting: about?.setting, Outcome: about?.outcome };
  return Object.entries(entries).flatMap(([label, text]) => (text ? { kind: "paragraph", label, text } : []));
}

function termsOf({ models, task }: Report): Term[] {
  const names = models.flatMap((model) =>
    [
      model.metrics,
      ...Object.values(model.per_label ?? {}),
      ...Object.values(model.equity ?? {}).map(({ reference_values }) => reference_values),
      ...(scorers[model.source].can_be_stressed ? [model.stress] : []),
    ].flatMap((estimates) => Object.keys(estimates)),
  );
  return [...new Set(names)].flatMap((name) => term(name, task) ?? []);
}

function blocks(report: Report): Block[] {
  // Without a policy there was nothing to decide.
  const release = report.study.release === undefined ? undefined : report.release;
  const findings = findingsOn(report, "trust");
  const decision = release && `Release: ${release.decision.replace("_", " ")}. ${withoutFlags(release.explanation)}`;
  const checks = part("Checks", [
    { kind: "findings", findings },
    ...when(report.quality_gate, layout("criteria", [{ kind: "marked", lines: criteriaLines(report) }])),
    ...(decision ? [paragraph(decision)] : []),
    ...tables(...ANALYSES.views.flatMap((view) => view.checks?.(report) ?? []), withheldGrid({ release })),
  ]);
  return [
    ...ownWords(report),
    paragraph(methodsParagraph(report)),
    { kind: "notices", title: "Notices", notices: report.notices },
    ...when(findings.length > 0 || release, checks),
    part(
      "What went in",
      tables(cohortGrid(report), inputsGrid(report), ...report.models.map(formulaGrid), filesGrid(report)),
    ),
    part("Definitions", [
      ...when(overScoresWords(report), paragraph(`${overScoresWords(report)} Below, read “score” for “patient”.`)),
      { kind: "definitions", terms: termsOf(report) },
    ]),
  ];
}

export const METHODS: Section = { id: "methods", title: "Methods", short: "Methods", blocks };
