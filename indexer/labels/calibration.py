"""From a classifier's evidence to probabilities, fitted on held-out reports."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from indexer.labels.classifiers.task import Shortlist
from indexer.labels.features.ragged import Rows
from indexer.labels.logit import Floats, fit_choice
from indexer.labels.storage import Array

MOST_REPORTS = 8_000
GUESSES, GUESSES_OF_SEVERAL = 5, 16


class Guesses(NamedTuple):
    """Each report's likeliest classes, best first, and their probabilities."""

    classes: NDArray[np.int16]
    confidences: NDArray[np.float32]

    def take(self, rows: Rows | slice) -> Self:
        return type(self)(self.classes[rows], self.confidences[rows])


def are_true(classes: NDArray[np.integer], truth: csr_array) -> NDArray[np.bool_]:
    """For each report's row of classes, which ones `truth` gives it."""
    rows = np.repeat(np.arange(len(classes)), classes.shape[1])
    return np.asarray(truth[rows, classes.ravel()] > 0).reshape(classes.shape)


@dataclass(eq=False)
class Calibration:
    """`ranking` weighs the evidence to order a report's classes; `odds` tells how often each is right."""

    ranking: Array
    odds: Array
    several: bool

    @classmethod
    def fit(cls, shortlist: Shortlist, truth: csr_array, several: bool) -> Self:
        """On the latest reports, which come last."""
        evidence = shortlist.evidence[-MOST_REPORTS:]
        right = are_true(shortlist.classes[-MOST_REPORTS:], truth[-MOST_REPORTS:])
        ranking = fit_choice(evidence, right)
        signs = _signs(evidence, ranking, several)
        signs = signs.reshape(-1, 1, signs.shape[-1])
        yes_or_no = np.concatenate([signs, np.zeros_like(signs)], axis=1)
        return cls(ranking, fit_choice(yes_or_no, np.column_stack([right.ravel(), ~right.ravel()])), several)

    def log_odds(self, shortlist: Shortlist) -> Floats:
        return np.asarray(_signs(shortlist.evidence, self.ranking, self.several) @ self.odds)

    def guesses(self, shortlist: Shortlist) -> Guesses:
        log_odds = self.log_odds(shortlist)
        kept = GUESSES_OF_SEVERAL if self.several else GUESSES
        order = np.argsort(-log_odds, axis=1, kind="stable")[:, :kept]
        chances = 0.5 + 0.5 * np.tanh(np.take_along_axis(log_odds, order, 1) / 2)
        if not self.several:
            # The best guess keeps its calibrated figure; the others share at most what is left.
            others = chances[:, 1:].sum(axis=1, keepdims=True)
            chances[:, 1:] *= np.minimum(1, (1 - chances[:, :1]) / (others + 1e-12))
        return Guesses(np.take_along_axis(shortlist.classes, order, 1), chances.astype(np.float32))


def _signs(evidence: Floats, ranking: Floats, several: bool) -> Floats:
    """What tells whether a class is right. With one class a report, only its lead on the others does."""
    scores = evidence @ ranking
    best = scores.argmax(axis=1)[:, np.newaxis] == np.arange(scores.shape[1])
    powers = np.exp(np.maximum(scores - scores[best][:, np.newaxis], -30))
    rest = np.einsum("ij,ij->i", powers, ~best)[:, np.newaxis]
    lead = np.log(powers / (rest + ~best * (1 - powers)))
    signs = [lead, np.ones_like(lead), best, best * lead, best * np.tanh(lead / 2)]
    if several:
        signs += [evidence, best * scores, np.broadcast_to(scores[best][:, np.newaxis], scores.shape)]
    return np.dstack(signs).astype(np.float32)
