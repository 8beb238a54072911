"""Reorders the nearest reports by their labels, which people chose and vectors only guess at."""

from collections import defaultdict

import numpy as np
import polars as pl

from analyzers.corpus import Corpus
from indexer.engine.engine import Json
from indexer.labels.classes import LABELS, class_key, merged_values
from indexer.labels.column import ColumnModel
from indexer.labels.texts import Texts
from indexer.site import Live
from queries.reports import cosine

_PULL = 1.5
_VOTE_SHARPNESS = 20
_VOTE_SHARE = 0.3


def by_agreement(live: Live, text: str, hits: list[Json]) -> list[Json]:
    """A report comes nearer the likelier it is that the text has its labels. A duplicate stays first."""
    labeller = live.model.labeller
    if not hits or not labeller.columns:
        return hits
    texts = Texts(Corpus.of([text]), labeller.language)
    distances = 1 - np.array([cosine(hit) for hit in hits])
    votes = np.exp(-_VOTE_SHARPNESS * distances)
    chances = [_chances(model, texts, hits, (votes / votes.sum()).tolist()) for model in labeller.columns]
    order = np.argsort(distances * np.exp(-_PULL * np.mean(chances, axis=0)), kind="stable")
    return [hits[position] for position in order]


def _chances(model: ColumnModel, texts: Texts, hits: list[Json], votes: list[float]) -> list[float]:
    """For each hit, the chance that the text has its label, by the label model and by the hits' own vote."""
    guesses = model.guesses(texts.with_inputs(texts.corpus.texts.to_frame(), model.inputs))
    chance: defaultdict[str, float] = defaultdict(float)
    for guess, confidence in zip(guesses.classes[0], guesses.confidences[0], strict=True):
        chance[class_key(model.classes[guess])] += (1 - _VOTE_SHARE) * confidence
    cells = pl.Series(
        LABELS + model.name, [_labels(hit["_source"], model.name) for hit in hits], pl.List(pl.String)
    )
    held: list[list[str]] = [[] for _ in hits]
    for row, key in merged_values(cells.to_frame(), model.name, model.merge).select("row", "key").rows():
        held[row].append(key)
        chance[key] += _VOTE_SHARE * votes[row]
    return [sum(chance[key] for key in keys) / max(len(keys), 1) for keys in held]


def _labels(report: Json, column: str) -> list[str]:
    """The person's, or ours until there are any, so that new reports are not pushed back."""
    labels = report.get("labels", {}).get(column) or report.get("predicted", {}).get(column, {}).get("label")
    return [labels] if isinstance(labels, str) else labels or []
