"""Turns reports into documents, with the model's vector and labels, and writes them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from analyzers.corpus import Corpus
from indexer.engine import bulk
from indexer.engine.engine import Json
from indexer.model import Model
from indexer.site import Site
from indexer.topics.words import local_days

REPORTS_AT_ONCE = 5_000


@dataclass
class Pushed:
    result: bulk.BulkResult
    without_vector: int = 0


def push(site: Site, index: str, model: Model, reports: pl.DataFrame) -> Pushed:
    without_vector = 0

    def actions() -> Iterator[bulk.Action]:
        nonlocal without_vector
        for part in reports.iter_slices(REPORTS_AT_ONCE):
            for key, document in zip(part["key"], documents(site, model, part), strict=True):
                without_vector += "vector" not in document
                yield bulk.put(key, document)

    with site.progress.step("Indexing", len(reports)) as advance:
        result = bulk.write(site.engine.client, index, actions(), advance)
    return Pushed(result, without_vector)


def documents(site: Site, model: Model, reports: pl.DataFrame) -> list[Json]:
    corpus = Corpus.of(reports["text"])
    made = reports.select("id", "source", "date", "text", "content_hash").to_dicts()
    for column in reports.select(pl.selectors.starts_with("labels.", "fields.")):
        group, name = column.name.split(".", 1)
        for document, value in zip(made, column.to_list(), strict=True):
            if value is not None and value != []:
                is_single = isinstance(value, list) and len(value) == 1
                document.setdefault(group, {})[name] = value[0] if is_single else value
    predictions = model.labeller.predict(corpus, reports)
    if predictions.width:
        for document, predicted in zip(made, predictions.to_dicts(), strict=True):
            document["predicted"] = predicted
    days = local_days(reports["date"], site.settings.time_zone)
    for document, subjects in zip(made, model.topics.fields(corpus, days, model.thesaurus), strict=True):
        document |= subjects
    if model.encoder:
        vectors = model.encoder.encode(corpus)
        for row in np.flatnonzero(vectors.any(axis=1)):
            made[row]["vector"] = site.engine.vector_value(vectors[row])
    return made
