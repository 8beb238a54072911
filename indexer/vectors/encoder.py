"""Gives texts their vectors."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from analyzers.corpus import Corpus
from analyzers.languages import stems
from synonyms.vectors.svd import unit_rows


@dataclass(frozen=True, eq=False)
class Encoder:
    language: str
    terms: list[str]
    vectors: NDArray[np.float32]

    @property
    def dimensions(self) -> int:
        return int(self.vectors.shape[1])

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.terms)}

    def encode(self, corpus: Corpus) -> NDArray[np.float32]:
        """A unit row for each text, or zeros where no word is known."""
        return unit_rows(term_counts(corpus, self.language, self._rows) @ self.vectors)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        np.save(folder / "vectors.npy", self.vectors, allow_pickle=False)
        (folder / "encoder.json").write_text(json.dumps({"language": self.language, "terms": self.terms}))


def load_encoder(folder: Path) -> Encoder:
    return Encoder(
        **json.loads((folder / "encoder.json").read_text()), vectors=np.load(folder / "vectors.npy")
    )


def term_counts(corpus: Corpus, language: str, rows: dict[str, int]) -> csr_array:
    terms = np.array([rows.get(stem, -1) for stem in stems(corpus.words, language)], np.int32)
    known = np.flatnonzero(terms >= 0)
    ones = np.ones(len(known), np.float32)
    counts = corpus.counts @ csr_array((ones, (known, terms[known])), (len(terms), len(rows)))
    return counts.log1p()
