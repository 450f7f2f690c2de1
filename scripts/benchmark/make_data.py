"""Writes the benchmark's seeded cohorts and models into a folder."""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from skl2onnx import to_onnx
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier

FEATURES = [f"x{i}" for i in range(20)]
WEIGHTS = np.linspace(0.6, 0.05, len(FEATURES))


def risk_of(logit: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-logit))


def cohort(rows: int, seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    inputs = random.normal(size=(rows, len(FEATURES))).round(3)
    table = pd.DataFrame(inputs, columns=FEATURES)
    table.insert(0, "sample_id", np.arange(rows))
    table["target"] = (random.random(rows) < risk_of(inputs @ WEIGHTS - 2)).astype(int)
    return table


def scores(rows: int, seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    risk = risk_of(random.normal(-2, 1.2, rows))
    return pd.DataFrame(
        {
            "sample_id": seed * rows + np.arange(rows),
            "target": (random.random(rows) < risk).astype(int),
            "prediction": risk.round(6),
            "ward": [f"ward {i}" for i in random.integers(0, 10, rows)],
        }
    )


def write_log(folder: Path, stays: int) -> None:
    """Twenty scores a stay, an hour apart and filed in order of time, and an event in one stay of ten."""
    random = np.random.default_rng(4)
    ids = np.array([f"V{stay:07}" for stay in range(stays)])
    admitted = pd.Timestamp("2025-01-01") + pd.to_timedelta(random.integers(0, 525_600, stays), unit="min")
    onset = np.where(np.arange(stays) % 10 == 0, random.uniform(0, 30, stays), np.inf)
    stay, hour = np.divmod(np.arange(20 * stays), 20)
    signs = 2 * np.clip(1 - (onset[stay] - hour) / 12, 0, 1)
    log = pd.DataFrame(
        {
            "stay": ids[stay],
            "scored": admitted[stay] + pd.to_timedelta(hour, unit="h"),
            "prediction": risk_of(random.normal(-3, 1, len(stay)) + signs).round(4),
        }
    )
    log.sort_values("scored").to_csv(folder / f"log-{stays}.csv", index=False)
    ill = np.isfinite(onset)
    happened = admitted[ill] + pd.to_timedelta((60 * onset[ill]).round(), unit="min")
    pd.DataFrame({"stay": ids[ill], "happened": happened}).to_csv(folder / f"events-{stays}.csv", index=False)


def months(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(5)
    table = cohort(rows, 5)
    table["prediction"] = risk_of(table[FEATURES].to_numpy() @ WEIGHTS - 2).round(4)
    table["ward"] = [f"ward {i}" for i in random.integers(0, 10, rows)]
    table["admitted"] = pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(0, 1096, rows), unit="D")
    return table


def write_models(folder: Path) -> None:
    training = cohort(5_000, 0)
    inputs = training[FEATURES].to_numpy(np.float32)
    models = {
        "forest": RandomForestClassifier(100, max_depth=8, random_state=0),
        "boosting": GradientBoostingClassifier(n_estimators=200, max_depth=3, random_state=0),
    }
    for name, model in models.items():
        exported = to_onnx(model.fit(inputs, training["target"]), inputs[:1], options={"zipmap": False})
        (folder / f"{name}.onnx").write_bytes(exported.SerializeToString())
    (folder / "metadata.json").write_text(json.dumps({"input": {"feature_order": FEATURES}}))


def write_formula(folder: Path) -> None:
    """Twenty terms, and a spline of five knots in the first. peers.py has the same model."""
    terms = [f"{weight:.4f}*{name}" for weight, name in zip(WEIGHTS, FEATURES)]
    terms += [f"0.1*rcs(x0, {term}, -1.6, -0.6, 0, 0.6, 1.6)" for term in (1, 2, 3)]
    (folder / "formula.yaml").write_text(f"schema_version: wardcheck-model/v1\npredict: logistic(-2 + {' + '.join(terms)})\n")


def followed(rows: int, competing_rate: float) -> pd.DataFrame:
    """Status 0 is censored, 1 the event and 2 a competing event. Neither times nor risks are rounded, so few tie."""
    random = np.random.default_rng(7)
    x = random.normal(size=rows)
    years = random.exponential(size=(rows, 3)) / np.column_stack([np.full(rows, 0.12), 0.08 * np.exp(0.8 * x), np.full(rows, competing_rate)])
    return pd.DataFrame({"time": years.min(axis=1), "status": years.argmin(axis=1), "risk": 1 - 0.7 ** np.exp(0.9 * x)})


def write_other_cells(folder: Path, rows: int) -> None:
    """As pandas writes computed numbers, with 17 digits; and with words and dates in half of the columns."""
    random = np.random.default_rng(8)
    table = cohort(rows, 8)
    table.assign(**{name: random.normal(size=rows) for name in FEATURES}).to_csv(folder / "full-precision.csv", index=False)
    words = np.array(["Cardiology", "General surgery", "Renal", "Respiratory, acute", "Stroke unit"])
    texts = {name: words[random.integers(0, len(words), rows)] for name in FEATURES[:9]}
    admitted = pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(0, 1096, rows), unit="D")
    table.assign(**texts, x9=admitted).to_csv(folder / "with-text.csv", index=False)


def of_classes(classes: int, rows: int) -> pd.DataFrame:
    random = np.random.default_rng(9)
    truth = random.integers(0, classes, rows)
    odds = np.exp(random.normal(size=(rows, classes)) + 2 * np.eye(classes)[truth])
    names = np.array([f"c{i}" for i in range(classes)])
    return pd.DataFrame((odds / odds.sum(axis=1, keepdims=True)).round(6), columns=names).assign(target=names[truth])


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_models(folder)
    write_formula(folder)
    for rows in (20_000, 100_000, 1_000_000):
        cohort(rows, 1).to_csv(folder / f"cohort-{rows}.csv", index=False)
    cohort(1_000_000, 1).sample(frac=1, random_state=1).to_csv(folder / "shuffled.csv", index=False)
    for stays in (10_000, 100_000):
        write_log(folder, stays)
    for rows in (10_000, 100_000, 1_000_000):
        for name, competing_rate in (("followed", 1e-12), ("competing", 0.06)):
            followed(rows, competing_rate).to_csv(folder / f"{name}-{rows}.csv", index=False, float_format="%.8f")
    for classes, rows in ((20, 100_000), (5, 100_000), (20, 25_000)):
        of_classes(classes, rows).to_csv(folder / f"classes-{classes}-{rows}.csv", index=False)
    write_other_cells(folder, 1_000_000)
    months(500_000).to_csv(folder / "months.csv", index=False)
    scores(100_000, 2).to_csv(folder / "current.csv", index=False)
    scores(100_000, 3).to_csv(folder / "reference.csv", index=False)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
