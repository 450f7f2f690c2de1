// Chooses the metrics that a view shows when it has no room for them all.
import { outcomes } from "../../build/generated/catalogue.ts";
import type { Report } from "../../wasm/engine/types.ts";
import { someOf } from "./format.ts";
import { term } from "./glossary.ts";

export const onDefaultThreshold = ({ models }: Report): boolean => models.some((model) => model.threshold_is_default);

/** Names the models unless it holds for all. */
export function noThresholdWords({ models }: Report): string {
  const without = models.flatMap(({ name, threshold_is_default }) => (threshold_is_default ? [name] : []));
  return `no decision threshold was set${without.length < models.length ? ` for ${someOf(without)}` : ""}`;
}

export const restsOnDefault = (report: Report, name: string): boolean =>
  onDefaultThreshold(report) && term(name)?.uses_threshold === true;

export function calibrationMetrics({ task }: Report): string[] {
  const name = outcomes[task].calibration_metric;
  return name === null ? [] : [name];
}

/** Lists the primary metric, and then each of `names` that some model has a value for. */
function primaryAnd({ primary_metric, models }: Report, names: string[]): string[] {
  const estimated = names.filter((name) => models.some((model) => typeof model.metrics[name]?.estimate === "number"));
  return [...new Set([primary_metric, ...estimated])];
}

export function keyMetrics(report: Report): string[] {
  const names = outcomes[report.task].key_metrics.filter((name) => !restsOnDefault(report, name));
  return primaryAnd(report, names);
}

export const primaryAndCalibration = (report: Report): string[] => primaryAnd(report, calibrationMetrics(report));

/** Lists the metrics that the core judged some subgroup on. */
export function judgedMetrics({ primary_metric, models }: Report): string[] {
  const slices = models.flatMap((model) => Object.values(model.slices).flatMap((column) => Object.values(column)));
  const judged = slices.flatMap(({ rank, metrics }) =>
    Object.keys(rank).filter((name) => metrics[name]?.estimate !== null),
  );
  return [...new Set([primary_metric, ...judged])];
}
