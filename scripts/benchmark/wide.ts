// What the unused columns of a wide extract add to the command's peak memory.
import { execFileSync } from "node:child_process";
import { appendFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const ROWS = 100_000;
const UNUSED = 450;
const REPORT_PEAK = "data:text/javascript,process.on('exit',()=>console.log('peak',process.resourceUsage().maxRSS))";

function writeExtract(path: string, unused: number): void {
  const cells = Array.from({ length: unused }, (_, i) => (i % 3 ? `,${(i / 7).toFixed(3)}` : `,code-${i}`)).join("");
  writeFileSync(path, `sample_id,target,prediction${Array.from({ length: unused }, (_, i) => `,lab_${i}`).join("")}\n`);
  for (let first = 0; first < ROWS; first += 1000)
    appendFileSync(
      path,
      Array.from({ length: 1000 }, (_, i) => `p${first + i},${i % 2},${i / 1000}${cells}\n`).join(""),
    );
}

/** Both figures are in MB. */
export function unusedColumnsCost(folder: string): { added: number; file: number } {
  const path = join(folder, "extract.csv");
  const [narrow = 0, wide = 0] = [0, UNUSED].map((unused) => {
    writeExtract(path, unused);
    const command = ["dist/wardcheck.js", "evaluate", path, "--output-dir", join(folder, "extract")];
    const printed = execFileSync(process.execPath, ["--import", REPORT_PEAK, ...command], {
      encoding: "utf8",
      stdio: "pipe",
    });
    return Math.max(...[...printed.matchAll(/peak (\d+)/g)].map(([, kibibytes]) => (Number(kibibytes) * 1024) / 1e6));
  });
  return { added: wide - narrow, file: statSync(path).size / 1e6 };
}
