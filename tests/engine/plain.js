// The helpers that need no test runner, so that a simulation can use them too.

export const NO_INTERVALS = { uncertainty: { enabled: false } };

/** Runs `settings` on the given contents, by file name. */
export async function runOn(study, files, settings) {
  for (const [name, content] of Object.entries(files)) await study.setFile(name, new Blob([content]));
  return study.run({ ...NO_INTERVALS, ...settings });
}

/** Mulberry32. */
export function seeded(seed) {
  let state = seed;
  const random = () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), 1 | state);
    bits = (bits + Math.imul(bits ^ (bits >>> 7), 61 | bits)) ^ bits;
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (count) => Math.floor(random() * count);
  const shuffled = (items) =>
    items
      .map((item) => [random(), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  return { random, below, shuffled };
}

export const csv = (rows) =>
  `${rows.map((row) => row.map((cell) => (/[",\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join(",")).join("\n")}\n`;
