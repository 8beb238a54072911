"""Reorders the nearest reports by their labels, which people chose and vectors only guess at."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analyzers.corpus import Corpus
from indexer.engine.engine import Json
from indexer.labels.classes import LABELS, class_key, merged_values
from indexer.labels.column import ColumnModel
from indexer.labels.texts import Texts
from indexer.site import Live
from queries.reports import cosine

_PULL = 1.0


def by_agreement(live: Live, text: str, hits: list[Json]) -> list[Json]:
    """A report comes nearer the likelier it is that the text has its labels. A duplicate stays first."""
    labeller = live.model.labeller
    if not hits or not labeller.columns:
        return hits
    texts = Texts(Corpus.of([text]), labeller.language)
    distances = 1 - np.array([cosine(hit) for hit in hits])
    chances = np.mean([_chances(model, texts, hits) for model in labeller.columns], axis=0)
    return [hits[position] for position in np.argsort(distances * np.exp(-_PULL * chances), kind="stable")]


def _chances(model: ColumnModel, texts: Texts, hits: list[Json]) -> NDArray[np.float64]:
    """For each hit, the label model's chance that the text has its label; the mean if it has several."""
    guesses = model.guesses(texts.with_inputs(texts.corpus.texts.to_frame(), model.inputs))
    keys = [class_key(model.classes[guess]) for guess in guesses.classes[0]]
    chance = dict(zip(keys, guesses.confidences[0], strict=True))
    cells = {LABELS + model.name: [_labels(hit["_source"], model.name) for hit in hits]}
    held = merged_values(pl.DataFrame(cells), model.name, model.merge)
    sums = np.bincount(held["row"], [chance.get(key, 0) for key in held["key"]], len(hits))
    return sums / np.maximum(np.bincount(held["row"], minlength=len(hits)), 1)


def _labels(report: Json, column: str) -> list[str]:
    """The person's, or ours until there are any, so that new reports are not pushed back."""
    labels = report.get("labels", {}).get(column) or report.get("predicted", {}).get(column, {}).get("label")
    return [labels] if isinstance(labels, str) else labels or []
