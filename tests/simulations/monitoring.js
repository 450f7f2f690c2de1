// How often a steady year raises an alarm, and how soon a real change does. It runs the built engine.
// Usage: node tests/simulations/monitoring.js [years for each design]. Exits with 1 if the budget is missed.
import { openStudy } from "../../dist/engine.js";
import { FAULTS, monthLabel, months, runMonths, STEADY } from "./months.js";

const years = Number(process.argv[2] ?? 400);
const study = await openStudy({}, 1);
const percent = (part, all) => `${((100 * part) / all).toFixed(1)}%`;

async function alarmsOf(count, design, settings) {
  const all = [];
  for (let seed = 1; seed <= count; seed++)
    all.push((await runMonths(study, months(seed, design), settings)).models[0].monitor.alarms);
  return all;
}

console.log(`Steady years with any alarm, of ${years}`);
for (const [name, [design, settings]] of Object.entries(STEADY)) {
  const alarmed = (await alarmsOf(years, design, settings)).filter((alarms) => alarms.length > 0).length;
  console.log(`  ${name}: ${percent(alarmed, years)}${alarmed > 0.05 * years ? "  FAILED" : ""}`);
  if (alarmed > 0.05 * years) process.exitCode = 1;
}

const runs = Math.ceil(years / 4);
console.log(`Found within 1, 3 and 6 months, of ${runs}, at 1,500 rows a month`);
for (const [name, [fault, measure]] of Object.entries(FAULTS)) {
  const all = await alarmsOf(runs, { size: 1500, count: 18, fault });
  const within = (span) =>
    all.filter((alarms) => alarms.some((alarm) => alarm.measure === measure && alarm.period < monthLabel(12 + span)));
  console.log(`  ${name}: ${[1, 3, 6].map((span) => percent(within(span).length, runs)).join(", ")}`);
}
await study.close();
