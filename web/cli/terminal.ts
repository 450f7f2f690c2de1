import { clearLine, cursorTo } from "node:readline";
import { type OpenStudy, openStudy, type WorkOptions } from "../../wasm/engine/node.ts";
import { visible } from "../report/format.ts";

export const EXIT = { done: 0, failed: 1, refused: 2, fault: 3 } as const;

/** A carriage return would let a name write over the line before it. */
const harmless = (text: string): string => visible(text).replace(/[\t\r]/g, " ");

function clearProgress(): void {
  if (!process.stderr.isTTY) return;
  cursorTo(process.stderr, 0);
  clearLine(process.stderr, 0);
}

export function say(text: string): void {
  clearProgress();
  process.stdout.write(`${harmless(text)}\n`);
}

export function warn(text: string): void {
  clearProgress();
  process.stderr.write(`${harmless(text)}\n`);
}

export function showNotices(notices: { message: string }[]): void {
  for (const { message } of notices) warn(`notice: ${message.replaceAll("\n", " ")}`);
}

export const withProgress: WorkOptions = {
  onProgress({ label, done }) {
    if (!process.stderr.isTTY) return;
    clearProgress();
    process.stderr.write(harmless(`${Math.round(100 * done)}% ${label}`).slice(0, process.stderr.columns - 1));
  },
};

/** Opens the engine on a folder for the length of one task. */
export async function withStudy(folder: string, task: (study: OpenStudy) => Promise<void>): Promise<void> {
  const study = await openStudy(folder);
  try {
    await task(study);
  } finally {
    await study.close();
  }
}
