"""Learning every label column of a set of reports."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from analyzers.corpus import Corpus
from indexer.labels import notes
from indexer.labels.acceptance import NEVER, beats_baseline, threshold_for
from indexer.labels.calibration import Calibration, Guesses, are_true
from indexer.labels.classes import class_matrix, label_columns
from indexer.labels.classifiers.ensemble import Ensemble
from indexer.labels.classifiers.task import Targets
from indexer.labels.column import ColumnModel, HeldOut
from indexer.labels.examples import Examples, class_sets, in_time_order
from indexer.labels.features.reading import Reading
from indexer.labels.inputs import Input, why_refused
from indexer.labels.labeller import Labeller
from indexer.labels.settings import LabelSettings
from indexer.labels.texts import Texts

MOST_CLASSES = 1_000
RARE_BELOW = 5
# With fewer reports than this holding several values, a column is a choice of one.
SHARE_WITH_SEVERAL = 0.05


def train_labels(corpus: Corpus, reports: pl.DataFrame, language: str, settings: LabelSettings) -> Labeller:
    columns = label_columns(reports)
    strays = sorted({*settings.merge, *settings.inputs} - {*columns})
    labeller = Labeller(language, [], [notes.not_a_label(name) for name in strays], {})
    texts = Texts(corpus, language)
    for column in columns:
        _Trainer(column, texts, reports, settings, labeller).train()
    return labeller


class _Trainer:
    """Adds one column's model, score and notes to a labeller."""

    def __init__(
        self, column: str, texts: Texts, reports: pl.DataFrame, settings: LabelSettings, labeller: Labeller
    ):
        self.column, self.texts, self.reports, self.settings = column, texts, reports, settings
        self.labeller, self.note = labeller, labeller.notes.append
        self.order = in_time_order(reports, texts.keys)

    def train(self) -> None:
        matrix, names = class_matrix(self.reports, self.column, self.settings)
        if len(names) > MOST_CLASSES:
            self.note(notes.too_many_classes(self.column, len(names), MOST_CLASSES))
            matrix, names = matrix[:, :MOST_CLASSES], names[:MOST_CLASSES]
        labels = class_sets(matrix)
        inputs = list(self._inputs(labels)) if len(names) > 1 else []
        texts = self.texts.with_inputs(self.reports, inputs)
        examples = Examples.choose(self.order, self.texts.keys, texts.keys, texts.lengths, labels)
        truth = matrix[examples.rows]
        if not examples.are_enough:
            return self.note(notes.too_few(self.column, len(examples.rows)))
        if len(np.unique(truth.indices)) < 2:
            return self.note(notes.one_class(self.column))
        targets = Targets(truth, several=bool(np.mean(np.diff(truth.indptr) > 1) >= SHARE_WITH_SEVERAL))
        read_names = Reading.of(Corpus.of(names), texts.language)
        classifier, shortlist = Ensemble.cross_fit(
            texts.reading(examples.rows), read_names, targets, examples.edges
        )
        calibration = Calibration.fit(shortlist, truth, targets.several)
        guesses = calibration.guesses(shortlist)
        thresholds = self._judge(guesses, targets, examples, names)
        keys = texts.keys[examples.rows]
        by_key = np.argsort(keys)
        held_out = HeldOut(keys[by_key], *guesses.take(by_key))
        merge = self.settings.merge.get(self.column, {})
        model = ColumnModel(self.column, names, merge, inputs, classifier, calibration, thresholds, held_out)
        return self.labeller.columns.append(model)

    def _inputs(self, labels: pl.Series) -> Iterator[Input]:
        for field in dict.fromkeys(self.settings.inputs.get(self.column, [])):
            if reason := why_refused(field, self.reports[self.order], labels[self.order]):
                self.note(notes.refused_input(self.column, field, reason))
            else:
                yield Input.of(field, self.reports.filter(labels.is_not_null()))

    def _judge(self, guesses: Guesses, targets: Targets, examples: Examples, names: list[str]) -> np.ndarray:
        """Scores the latest fold, and returns each class's threshold."""
        classes, confidences = guesses.take(examples.latest)
        truth, precision = targets.matrix[examples.latest], self.settings.target_precision
        right, sizes = are_true(classes, truth), targets.matrix.sum(axis=0)
        # The hardest baseline: the value that turned out commonest among those very reports.
        baseline = truth[:, [truth.sum(axis=0).argmax()]].toarray().ravel() > 0
        rare = sizes < RARE_BELOW
        self.labeller.scores[self.column] = float(right[:, 0].mean())
        if len(examples.rows) < notes.PLENTY:
            self.note(notes.few(self.column, len(examples.rows)))
        if rare.any():
            self.note(
                notes.rare_classes(self.column, [names[label] for label in np.flatnonzero(rare)], RARE_BELOW)
            )
        threshold = threshold_for(precision, confidences[~rare[classes]], right[~rare[classes]])
        if not beats_baseline(right[:, 0], baseline):
            self.note(notes.no_better(self.column, right[:, 0].mean(), baseline.mean()))
            threshold = NEVER
        elif threshold == NEVER:
            self.note(notes.never_sure(self.column, precision))
        return np.where(rare, NEVER, threshold).astype(np.float32)
