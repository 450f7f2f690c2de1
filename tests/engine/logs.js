// A small log of scores and its events, whose figures can be worked out by hand.
import { csv, runOn } from "./plain.js";

const START = Date.UTC(2024, 2, 13);
export const at = (hours) => new Date(START + hours * 3_600_000).toISOString().slice(0, 16);

/** Each is [stay, hour, score]. */
export const SCORES = [
  ...[0.1, 0.6, 0.7, 0.9, 0.95].map((score, i) => ["A", 6 * i, score]),
  ...[0.7, 0.2, 0.8, 0.3].map((score, i) => ["B", 6 * i, score]),
  ...[0.1, 0.2, 0.4].map((score, i) => ["C", 6 * i, score]),
];

/** Each is [stay, hour]. */
export const EVENTS = [
  ["A", 18],
  ["C", 13],
];

const spelt = (rows, spell) =>
  rows.map(([id, hours, ...rest]) => [id, typeof hours === "number" ? spell(hours) : hours, ...rest]);

/** An hour may be given as text, which is then written as it is. */
export const logFiles = ({ scores = SCORES, events = EVENTS, spell = at, more = [] } = {}) => ({
  "scores.csv": csv([["stay", "scored", "prediction", ...more], ...spelt(scores, spell)]),
  "events.csv": csv([["stay", "happened"], ...spelt(events, at)]),
});

export const LOG_INPUT = {
  path: "scores.csv",
  sample_id_column: "stay",
  score_time: "scored",
  events_path: "events.csv",
  event_time: "happened",
  window: "12h",
};

/** Beside its settings, it takes what `logFiles` does, and more `files`. */
export const runLog = (study, { scores, events, spell, more, files, input, ...settings } = {}) =>
  runOn(
    study,
    { ...logFiles({ scores, events, spell, more }), ...files },
    { evaluation: { threshold: 0.5 }, uncertainty: { resamples: 50 }, ...settings, input: { ...LOG_INPUT, ...input } },
  );
