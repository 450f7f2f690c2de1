// Keeps the manual's tables of metrics and limits as the core has them. Each lies between two comments that name it.
import { readFile, writeFile } from "node:fs/promises";
import type { Better, Catalogue, IntervalKind, Measure, Setting } from "../../build/generated/types.ts";

const BEST: Record<Better, string> = {
  higher: "High",
  lower: "Low",
  near_zero: "0",
  near_one: "1",
  ratio_near_one: "1",
  neither: "Neither",
};
const INTERVALS: Record<IntervalKind, string> = {
  stratifiable: "Stratified",
  bootstrap: "Bootstrap",
  wilson: "Wilson",
  log_ratio: "Log Wald",
  wald: "Wald",
  delong: "DeLong",
  none: "None",
};

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |\n`;
  return `${line(head)}|${"---|".repeat(head.length)}\n${rows.map(line).join("")}`;
}

const grouped = (text: string): string => text.replace(/\d{4,}/g, (digits) => BigInt(digits).toLocaleString("en"));

function metricsTable(metrics: Measure[], stratified: boolean): string {
  return table(
    ["Name", "Meaning", "Best", "Interval", "Caveat"],
    metrics.map(({ name, meaning, better, interval, caveat }) => [
      `\`${name}\``,
      meaning,
      BEST[better],
      INTERVALS[interval === "stratifiable" && !stratified ? "bootstrap" : interval],
      caveat,
    ]),
  );
}

function rangesTable(settings: Setting[]): string {
  const flagsByRange = new Map<string, string[]>();
  for (const { flags, min, max } of settings) {
    if (max === null || !flags) continue;
    const range = [min, max].map((bound) => (bound && bound >= 1 ? grouped(String(bound)) : bound)).join(" to ");
    flagsByRange.set(range, [...(flagsByRange.get(range) ?? []), `\`${flags.split(" ")[0]}\``]);
  }
  return table(
    ["Setting", "Range"],
    [...flagsByRange].map(([range, flags]) => [flags.join(", "), range]),
  );
}

export async function writeManualTables({ metrics, outcomes, limits, settings }: Catalogue): Promise<void> {
  const tables = new Map([
    [
      "limits",
      table(
        ["What", "At most"],
        Object.entries(limits).map((row) => row.map(grouped)),
      ),
    ],
    ["ranges", rangesTable([...settings.study, ...settings.model])],
  ]);
  for (const [task, { has_strata }] of Object.entries(outcomes)) {
    const own = metrics.filter(({ tasks }) => tasks.some((one) => one === task));
    tables.set(`${task} metrics`, metricsTable(own, has_strata));
  }
  for (const page of ["docs/metrics.md", "docs/follow-up.md", "docs/inputs.md"]) {
    const before = await readFile(page, "utf8");
    const after = before.replace(
      /(<!-- Generated: (.+) -->\n)[\s\S]*?(<!-- End -->)/g,
      (_, start, name, end) => `${start}${tables.get(name)}${end}`,
    );
    if (after !== before) await writeFile(page, after);
  }
}
