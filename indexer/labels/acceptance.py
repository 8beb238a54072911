"""Which predictions are sure enough to use, judged on reports later than the model's."""

import numpy as np
from numpy.typing import NDArray

NEVER = 2.0
# One standard error of caution, so that a lucky run of a few reports sets no threshold.
CAUTION = 1.0


def beats_baseline(right: NDArray[np.bool_], baseline_right: NDArray[np.bool_]) -> bool:
    """McNemar's test, at two standard errors."""
    wins, losses = np.count_nonzero(right & ~baseline_right), np.count_nonzero(~right & baseline_right)
    return bool(wins - losses > 2 * np.sqrt(wins + losses))


def threshold_for(precision: float, confidences: NDArray[np.float32], right: NDArray[np.bool_]) -> float:
    """The lowest confidence from which on that share is right. Never one where wrong is likelier."""
    likely = confidences > 0.5
    levels, level_of = np.unique(-confidences[likely], return_inverse=True)
    counts, hits = np.cumsum(np.bincount(level_of)), np.cumsum(np.bincount(level_of, right[likely]))
    margins = CAUTION * np.sqrt(counts * precision * (1 - precision))
    reached = np.flatnonzero(hits - margins >= counts * precision)
    return float(-levels[reached[-1]]) if len(reached) else NEVER
