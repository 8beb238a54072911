"""Learning every label column of a set of reports."""

import numpy as np
import polars as pl

from analyzers.corpus import Corpus
from indexer.labels.classes import class_matrix, label_columns
from indexer.labels.labeller import Labeller
from indexer.labels.settings import LabelSettings


def train_labels(corpus: Corpus, reports: pl.DataFrame, language: str, settings: LabelSettings) -> Labeller:
    labeller = Labeller(corpus.words, {}, {}, [], {})
    for column in label_columns(reports):
        matrix, names = class_matrix(reports, column, settings)
        if len(names) < 2:
            labeller.notes.append(f"{column} is not predicted: it needs at least two different values.")
            continue
        counts = (corpus.counts.T @ matrix).toarray() + np.float32(0.1)
        labeller.classes[column] = names
        labeller.weights[column] = np.log(counts / counts.sum(axis=0))
    return labeller
