import type { JSX } from "preact";
import { leadingPooledMetrics } from "../../../build/generated/catalogue.ts";
import type { Aggregate, PooledEstimate, PooledGroup, SiteResult } from "../../../wasm/engine/types.ts";
import { count, counted, decimal, listed, metricValue, NO_VALUE, percent } from "../format.ts";
import { directionOf, labelOf, targetOf, term } from "../glossary.ts";
import { estimateCell, type Grid, termCell } from "../grids/grid.ts";
import { conditionWords, NOT_PROVED } from "../grids/public.ts";
import { Chart } from "../parts/chart.tsx";
import { Definitions } from "../parts/definitions.tsx";
import { Notices, Part } from "../parts/findings.tsx";
import { estimateMark, type ForestMark, type ForestProps, metricForest } from "../parts/forest.tsx";
import { modelColour, Table } from "../parts/table.tsx";

const COLOUR = modelColour(0);
const NOT_RELEASED: ForestMark = { estimate: null, colour: COLOUR, text: { text: "not released", muted: true } };

const predicted = (name: string, pooled: PooledEstimate): string =>
  pooled.prediction_lower === null
    ? NO_VALUE
    : `${metricValue(name, pooled.prediction_lower)} to ${metricValue(name, pooled.prediction_upper)}`;

function signerWords({ signer_id: trusted, claimed_signer: claimed }: SiteResult): string {
  if (trusted) return `signed by ${trusted}`;
  return claimed ? `signature of ${claimed} not checked` : "not signed";
}

export function sitesGrid(result: Aggregate): Grid {
  return {
    caption: "The releases",
    head: [isTrend(result) ? "Time" : "Site", result.unit === "score" ? "Scores" : "Patients", "Signer"],
    rows: result.sites.map((site) => [site.name, count(site.n_samples), signerWords(site)]),
    wordy: true,
  };
}

function siteForest(group: PooledGroup, name: string): JSX.Element {
  const pooled = group.pooled[name];
  const rows: ForestProps["rows"] = group.sites.map((site) => ({
    label: {
      text: site.name,
      note: [
        site.n_samples > 0 ? count(site.n_samples) : "",
        site.quality_gate && site.quality_gate !== "pass" ? `gate: ${site.quality_gate}` : "",
      ]
        .filter(Boolean)
        .join(", "),
    },
    marks: [site.metrics[name] ? estimateMark(name, site.metrics[name], COLOUR) : NOT_RELEASED],
  }));
  if (pooled)
    rows.push({
      label: "Pooled",
      strong: true,
      marks: [{ ...pooled, colour: "var(--ink)", shape: "diamond", text: estimateCell(name, pooled) }],
    });
  if (pooled && pooled.prediction_lower !== null) {
    rows.push({
      label: "A new site",
      marks: [
        {
          estimate: pooled.estimate,
          lower: pooled.prediction_lower,
          upper: pooled.prediction_upper,
          colour: "",
          faded: true,
          shape: "range",
          text: { text: "", note: predicted(name, pooled) },
        },
      ],
    });
  }
  return metricForest(name, "Site", rows);
}

export function pooledGrid({ pooled }: PooledGroup, caption: string): Grid {
  return {
    caption,
    head: ["Metric", "Pooled", "A new site", "I²", "τ²", "Absent sites"],
    rows: Object.entries(pooled).map(([name, one]) => [
      termCell(name),
      estimateCell(name, one),
      predicted(name, one),
      percent(one.i2),
      one.tau2 === null
        ? NO_VALUE
        : { text: decimal(one.tau2), note: one.scale === "identity" ? "" : `${one.scale} scale` },
      listed(one.absent_sites) || "none",
    ]),
    footnote:
      "Means over patients pool exactly, with no interval. The rest are random-effects summaries (REML; a 95% Hartung-Knapp interval, never narrower than the ordinary one); a new site's range needs three sites, and is wide with few. τ² is the variance between sites, and I² the share of their spread that chance does not explain.",
  };
}

const leadingIn = (sites: SiteResult[]): string[] =>
  leadingPooledMetrics.filter((name) => sites.some((site) => site.metrics[name]));

export function trendGrid({ sites }: PooledGroup, caption: string): Grid {
  return {
    caption,
    head: ["Metric", ...sites.map((site) => site.name)],
    rows: leadingIn(sites).map((name) => [
      termCell(name),
      ...sites.map((site) => estimateCell(name, site.metrics[name])),
    ]),
  };
}

function Trend({ sites, name }: { sites: SiteResult[]; name: string }): JSX.Element {
  const points = sites.flatMap(({ metrics: { [name]: one } }, x) =>
    one ? [{ x, y: one.estimate, lower: one.lower, upper: one.upper }] : [],
  );
  return (
    <Chart
      title={labelOf(name)}
      caption={`Here ${directionOf(name)}.`}
      x={{ label: "Time", names: sites.map((site) => site.name) }}
      y={{ label: labelOf(name) }}
      ruleY={targetOf(name)}
      series={[{ name: labelOf(name), colour: COLOUR, points, as: "joined" }]}
    />
  );
}

function Group({
  group,
  trend,
  most,
  caption,
}: {
  group: PooledGroup;
  trend: boolean;
  most: number;
  caption: string;
}): JSX.Element {
  const names = leadingIn(group.sites).slice(0, most);
  return (
    <>
      <div class={trend ? "charts" : "forests"}>
        {names.map((name) => (trend ? <Trend key={name} sites={group.sites} name={name} /> : siteForest(group, name)))}
      </div>
      <Table grid={(trend ? trendGrid : pooledGrid)(group, caption)} />
    </>
  );
}

export const isTrend = ({ schema_version }: Aggregate): boolean => schema_version === "site-trend/v1";

export function pooledLine(result: Aggregate): string {
  const threshold = conditionWords(result);
  if (isTrend(result)) return `One site at ${counted(result.sites.length, "time")}${threshold}`;
  const used = result.sites.filter(({ metrics }) => Object.keys(metrics).length > 0);
  const size = used.reduce((sum, site) => sum + site.n_samples, 0);
  const unused = result.sites.length - used.length;
  return `${counted(size, result.unit ?? "patient")} at ${counted(used.length, "site")}${threshold}${unused > 0 ? `; nothing could be pooled from ${count(unused)} more` : ""}`;
}

export function Pooled({ result }: { result: Aggregate }): JSX.Element {
  const trend = isTrend(result);
  const failed = result.sites
    .filter((site) => site.quality_gate && site.quality_gate !== "pass")
    .map((site) => site.name);
  const whole = trend ? "Each time" : "All sites";
  const notices = [
    ...result.notices,
    ...(failed.length > 0 ? [{ message: `The quality gate did not pass at ${listed(failed)}.` }] : []),
  ];
  const terms = [...new Set([...leadingIn(result.sites), ...Object.keys(result.pooled)])];
  return (
    <>
      <p class="lede">{pooledLine(result)}.</p>
      <Notices title="Check first" notices={notices} />
      <Table grid={sitesGrid(result)} />
      <Group group={result} trend={trend} most={leadingPooledMetrics.length} caption={whole} />
      {Object.entries(result.subgroups).flatMap(([column, groups]) =>
        Object.entries(groups).map(([label, group]) => (
          <Part key={`${column} ${label}`} title={`Where ${column} is ${label}`}>
            <Group group={group} trend={trend} most={2} caption={`${whole}, where ${column} is ${label}`} />
          </Part>
        )),
      )}
      <Part title="Definitions">
        <Definitions terms={terms.flatMap((name) => term(name, result.task_type) ?? [])} />
      </Part>
      <p class="footnote">{NOT_PROVED}</p>
    </>
  );
}
