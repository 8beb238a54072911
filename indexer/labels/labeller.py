"""The label models of a site."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from analyzers.corpus import Corpus


@dataclass
class Labeller:
    """Naive Bayes on words, without calibration, so nothing is accepted."""

    words: list[str]
    classes: dict[str, list[str]]
    weights: dict[str, NDArray[np.float32]]
    notes: list[str]
    scores: dict[str, float]

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        facts = {"words": self.words, "classes": self.classes, "notes": self.notes, "scores": self.scores}
        (folder / "labels.json").write_text(json.dumps(facts), encoding="utf-8")
        np.savez(folder / "labels.npz", *self.weights.values())

    @classmethod
    def load(cls, folder: Path) -> Self:
        facts = json.loads((folder / "labels.json").read_text(encoding="utf-8"))
        with np.load(folder / "labels.npz") as arrays:
            return cls(weights=dict(zip(facts["classes"], arrays.values(), strict=True)), **facts)

    def predict(self, corpus: Corpus, reports: pl.DataFrame) -> pl.DataFrame:
        """One struct column per label column: `label`, `confidence`, `accepted` and `disagrees`."""
        _, theirs, ours = np.intersect1d(corpus.words, self.words, return_indices=True)
        counts = csr_array(corpus.counts[:, theirs])
        columns = []
        for column, names in self.classes.items():
            scores = counts @ self.weights[column][ours]
            odds = np.exp(scores - scores.max(axis=1, keepdims=True))
            frame = pl.DataFrame(
                {"label": pl.Series(names).gather(scores.argmax(axis=1)), "confidence": 1 / odds.sum(axis=1)}
            ).with_columns(accepted=pl.lit([], pl.List(pl.String)), disagrees=False)
            columns.append(frame.to_struct(column))
        return pl.DataFrame(columns)
