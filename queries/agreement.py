"""Reorders the nearest reports by their labels, which people chose and vectors only guess at."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analyzers.corpus import Corpus
from indexer.engine.engine import Json
from indexer.labels.classes import LABELS, class_matrix
from indexer.site import Live
from queries.reports import cosine

_PULL = 1.2
_VOTE_SHARPNESS = 20


def by_agreement(live: Live, text: str, hits: list[Json]) -> list[Json]:
    """A report comes nearer the likelier it is that the text has its labels. A duplicate stays first."""
    guesses = live.model.labeller.predict(Corpus.of([text]), pl.DataFrame({"text": [text]}))
    if not hits or not guesses.width:
        return hits
    distances = 1 - np.array([cosine(hit) for hit in hits])
    votes = np.exp(-_VOTE_SHARPNESS * distances)
    chances = [_chances(live, column.name, column[0], hits, votes / votes.sum()) for column in guesses]
    order = np.argsort(distances * np.exp(-_PULL * np.mean(chances, axis=0)), kind="stable")
    return [hits[position] for position in order]


def _chances(
    live: Live, column: str, guess: Json | None, hits: list[Json], votes: NDArray[np.float64]
) -> NDArray[np.float64]:
    """For each hit, the chance that the text has its label, by the label model and by the hits' own vote."""
    guess = guess or {}
    cells = [_as_list(guess.get("label")), *(_labels(hit["_source"], column) for hit in hits)]
    frame = pl.DataFrame({LABELS + column: cells}, schema={LABELS + column: pl.List(pl.String)})
    classes = class_matrix(frame, column, live.site.settings.labels).matrix.toarray()
    guessed, held = classes[0], classes[1:]
    likely = (guessed * np.mean(guess.get("confidence") or 0) + votes @ held) / 2
    return np.asarray(held @ likely / np.maximum(held.sum(axis=1), 1))


def _labels(report: Json, column: str) -> list[str]:
    """The person's, or ours until there are any, so that new reports are not pushed back."""
    predicted = report.get("predicted", {}).get(column) or {}
    return _as_list(report.get("labels", {}).get(column) or predicted.get("label"))


def _as_list(labels: str | list[str] | None) -> list[str]:
    return [labels] if isinstance(labels, str) else labels or []
