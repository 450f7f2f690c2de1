"""Does one of the benchmark's jobs as an analyst would in Python, and prints the seconds that it took."""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime
import pandas as pd
from sklearn.metrics import accuracy_score, f1_score, roc_auc_score

FEATURES = [f"x{i}" for i in range(20)]
RESAMPLES = 1_000
Job = Callable[[], object]


def outcomes_and_risks(folder: Path) -> tuple[np.ndarray, np.ndarray]:
    table = pd.read_csv(folder / "current.csv")
    return table["target"].to_numpy(), table["prediction"].to_numpy()


def scikit_learn_loop(folder: Path) -> Job:
    outcome, risk = outcomes_and_risks(folder)
    random = np.random.default_rng(0)

    def replicate() -> tuple[float, float, float]:
        rows = random.integers(0, len(risk), len(risk))
        y, p = outcome[rows], risk[rows]
        return roc_auc_score(y, p), accuracy_score(y, p >= 0.5), f1_score(y, p >= 0.5)

    return lambda: np.percentile([replicate() for _ in range(RESAMPLES)], [2.5, 97.5], axis=0)


def sorted_once(folder: Path) -> Job:
    outcome, risk = outcomes_and_risks(folder)
    random = np.random.default_rng(0)

    def job() -> np.ndarray:
        # Each row falls in the cell of its distinct score and outcome, so one count gives every metric.
        levels, level = np.unique(risk, return_inverse=True)
        cell, size, cut = level + len(levels) * outcome, len(levels), np.searchsorted(levels, 0.5)
        replicates = []
        for _ in range(RESAMPLES):
            counts = np.bincount(cell[random.integers(0, len(cell), len(cell))], minlength=2 * size)
            others, events = counts[:size], counts[size:]
            below, total = np.cumsum(others), events.sum()
            auroc = (events @ below - events @ others / 2) / (total * below[-1])
            tp, fp = events[cut:].sum(), others[cut:].sum()
            replicates.append((auroc, (tp + below[-1] - fp) / len(cell), 2 * tp / (tp + fp + total)))
        return np.percentile(replicates, [2.5, 97.5], axis=0)

    return job


def scorers(folder: Path) -> list[Callable[[np.ndarray], np.ndarray]]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 2
    sessions = [onnxruntime.InferenceSession(folder / f"{name}.onnx", options) for name in ("forest", "boosting")]
    return [lambda rows, session=session: session.run(["probabilities"], {"X": rows})[0][:, 1] for session in sessions]


def read_cohort(path: Path) -> tuple[np.ndarray, np.ndarray]:
    table = pd.read_csv(path)
    return np.ascontiguousarray(table[FEATURES].to_numpy(np.float32)), table["target"].to_numpy()


def blacked_out(inputs: np.ndarray, column: int, rate: float, random: np.random.Generator) -> np.ndarray:
    changed = inputs.copy()
    changed[random.random(len(inputs)) < rate, column] = np.nan
    return changed


def stress(folder: Path) -> Job:
    def job() -> list[tuple[float, float, float]]:
        inputs, outcome = read_cohort(folder / "cohort-100000.csv")
        random = np.random.default_rng(0)
        blackout = blacked_out(inputs, 0, 0.1, random)
        draws = [inputs.copy() for _ in range(3)]
        for draw in draws:
            draw[:, 0] += random.normal(0, inputs[:, 0].std(), len(inputs))
        starts, ends = (inputs[random.choice(np.flatnonzero(outcome == y), 200)] for y in (0, 1))
        steps = np.linspace(0, 1, 20, dtype=np.float32)[None, :, None]
        paths = (starts[:, None] * (1 - steps) + ends[:, None] * steps).reshape(-1, len(FEATURES))
        return [
            (
                roc_auc_score(outcome, score(blackout)) / roc_auc_score(outcome, score(inputs)),
                np.var([score(draw) for draw in draws], axis=0).mean(),
                (score(paths).reshape(200, 20) >= 0.5).argmax(axis=1).mean(),
            )
            for score in scorers(folder)
        ]

    return job


def scan(folder: Path) -> Job:
    def job() -> list[float]:
        inputs, outcome = read_cohort(folder / "cohort-20000.csv")
        random = np.random.default_rng(0)
        return [
            roc_auc_score(outcome, score(blacked_out(inputs, column, rate, random)))
            for score in scorers(folder)
            for column in range(len(FEATURES))
            for rate in np.linspace(0.1, 1, 10)
        ]

    return job


def alerts(folder: Path) -> Job:
    window, threshold = np.timedelta64(12, "h"), 0.3

    def job() -> tuple[int, int, float, float]:
        log = pd.read_csv(folder / "log-100000.csv", parse_dates=["scored"]).sort_values("scored")
        events = pd.read_csv(folder / "events-100000.csv", parse_dates=["happened"]).sort_values("happened")
        log = log[~(log["scored"] > log["stay"].map(events.groupby("stay")["happened"].min()))]
        log = pd.merge_asof(
            log, events, left_on="scored", right_on="happened", by="stay", direction="forward", tolerance=pd.Timedelta(window)
        )
        times, onsets, flagged = log["scored"].to_numpy(), log["happened"].to_numpy(), log["prediction"].to_numpy() >= threshold
        raised, watched, leads = 0, np.timedelta64(0, "h"), []
        for rows in log.groupby("stay").indices.values():
            watched += times[rows[-1]] - times[rows[0]]
            quiet_until, caught = times[rows[0]], False
            for row in rows[flagged[rows]]:
                if times[row] < quiet_until:
                    continue
                raised, quiet_until = raised + 1, times[row] + window
                if not caught and not np.isnat(onsets[row]):
                    caught = True
                    leads.append((onsets[row] - times[row]) / np.timedelta64(1, "h"))
        return raised, len(leads), float(np.median(leads)), 100 * raised / (watched / np.timedelta64(1, "D"))

    return job


def formula(folder: Path) -> Job:
    table = pd.read_csv(folder / "cohort-1000000.csv")
    columns = [np.ascontiguousarray(table[name]) for name in FEATURES]
    knots = (-1.6, -0.6, 0, 0.6, 1.6)

    def cube(knot: float) -> np.ndarray:
        past = np.maximum(columns[0] - knot, 0)
        return past * past * past

    def job() -> np.ndarray:
        lp = np.full(len(table), -2.0)
        for weight, column in zip(np.linspace(0.6, 0.05, len(columns)).round(4), columns):
            lp += weight * column
        *own, before_last, last = knots
        cube_before_last, cube_last = cube(before_last), cube(last)
        for knot in own:
            tails = (cube_last * (before_last - knot) - cube_before_last * (last - knot)) / (last - before_last)
            lp += 0.1 * (cube(knot) + tails) / (last - knots[0]) ** 2
        return 1 / (1 + np.exp(-lp))

    return job


def read_short(folder: Path) -> Job:
    return lambda: pd.read_csv(folder / "cohort-1000000.csv")


def read_long(folder: Path) -> Job:
    return lambda: pd.read_csv(folder / "full-precision.csv")


def read_words(folder: Path) -> Job:
    return lambda: pd.read_csv(folder / "with-text.csv")


if __name__ == "__main__":
    peers = (scikit_learn_loop, sorted_once, stress, scan, alerts, formula, read_short, read_long, read_words)
    prepare = {peer.__name__: peer for peer in peers}[sys.argv[2]]
    prepared = prepare(Path(sys.argv[1]))
    start = time.perf_counter()
    prepared()
    print(time.perf_counter() - start)
