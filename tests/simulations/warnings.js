// How often a report warns when nothing is wrong, and how often it finds a real fault. It runs the built engine.
// Usage: node tests/simulations/warnings.js [reports for each design]. Exits with 1 if a rate misses its bound.
import { openStudy } from "../../dist/engine.js";
import { DESIGNS, simulate } from "./designs.js";

const reports = Number(process.argv[2] ?? 1000);
const study = await openStudy({}, 2);
for (const [name, design] of Object.entries(DESIGNS)) {
  console.log(`\n${name} (${reports} reports)`);
  const rates = await simulate(study, design, reports);
  for (const [what, [lowest, highest]] of Object.entries(design.bounds)) {
    const missed = rates[what] < lowest || rates[what] > highest;
    console.log(`  ${what.padEnd(20)} ${(100 * rates[what]).toFixed(1).padStart(5)}%${missed ? "  FAILED" : ""}`);
    if (missed) process.exitCode = 1;
  }
}
await study.close();
