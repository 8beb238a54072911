"""Finds recent reports that resemble each other and nothing earlier, even if each word is an old one.

If nothing is new, a report's nearest neighbours are spread over all time, and few fall in the window.
"""

from collections.abc import Iterator
from datetime import date

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from indexer.alerts.detection.finding import Finding, Term, surprise
from indexer.alerts.detection.postings import Integers
from indexer.alerts.detection.rises import FEWEST_BASELINE_REPORTS
from indexer.alerts.detection.timeline import Timeline

WINDOW_DAYS = 28
COMMONEST_SHARE = 0.1
LEAST_LIKENESS = 0.1
FEWEST_NEIGHBOURS = 3
MOST_NEIGHBOURS = 15
MOST_CENTRES = 60
MOST_TERMS = 5
_REPORTS_AT_ONCE = 1_000


def groups(
    timeline: Timeline, day: date, least_score: float, price: float, inflation: float
) -> Iterator[Finding]:
    start, end = timeline.end(day, WINDOW_DAYS), timeline.end(day)
    if start < FEWEST_BASELINE_REPORTS or end - start <= FEWEST_NEIGHBOURS:
        return
    mentions = timeline.mentions[:end]
    reports_with = timeline.families.count(np.arange(mentions.shape[1]), 0, end)
    # A word of one report alone makes it like no other, and should not make it less like any.
    is_telling = (reports_with > 1) & (reports_with <= max(COMMONEST_SHARE * end, MOST_NEIGHBOURS))
    weights = (np.log(end / np.maximum(reports_with, 1)) ** 2 * is_telling).astype(np.float32)
    scale = 1 / np.sqrt(np.maximum(mentions @ weights, 1))
    recent = csr_array(mentions[start:] * weights * scale[start:, None])
    recent.eliminate_zeros()
    centres = _densest(recent, csr_array(mentions[start:] * scale[start:, None]), timeline.batch[start:end])
    likeness = (mentions @ recent[centres].T).T.tocsr()
    ratio = max(
        (end - start) / start, timeline.lengths[start:end].sum() / max(timeline.lengths[:start].sum(), 1)
    )
    for place, centre in enumerate(centres + start):
        entries = slice(*likeness.indptr[place : place + 2])
        rows = likeness.indices[entries]
        alike = likeness.data[entries] * scale[rows]
        close = np.flatnonzero((alike >= LEAST_LIKENESS) & (timeline.batch[rows] != timeline.batch[centre]))
        nearest = rows[close[np.lexsort((rows[close], -alike[close]))]]
        members, earlier, found = _best_circle(nearest, start, timeline.batch, ratio)
        score = found / inflation - np.log10(end - start) - price
        if len(members) >= FEWEST_NEIGHBOURS and score >= least_score:
            members = np.sort(np.append(members, centre))
            terms = _shared_terms(mentions[members], weights)
            yield Finding("group", terms, members, earlier * ratio, score, WINDOW_DAYS)


def _densest(weighted: csr_array, plain: csr_array, batch: Integers) -> Integers:
    """The reports whose few nearest neighbours, among the recent ones of other batches, are nearest."""
    density = []
    for start in range(0, len(batch), _REPORTS_AT_ONCE):
        part = slice(start, start + _REPORTS_AT_ONCE)
        likeness = (weighted[part] @ plain.T).toarray()
        likeness[batch[part, None] == batch] = 0
        density.append(np.sort(likeness, axis=1)[:, -FEWEST_NEIGHBOURS])
    densities = np.concatenate(density)
    best = np.argsort(-densities, kind="stable")[:MOST_CENTRES]
    return best[densities[best] >= LEAST_LIKENESS]


def _best_circle(nearest: Integers, start: int, batch: Integers, ratio: float) -> tuple[Integers, int, float]:
    """Of the circles around a report, the most surprising: its recent reports, and how many earlier ones."""
    places = np.flatnonzero(nearest >= start)[:MOST_NEIGHBOURS]
    if not len(places):
        return places, 0, 0.0
    is_new_batch = np.zeros(len(places))
    is_new_batch[np.unique(batch[nearest[places]], return_index=True)[1]] = 1
    earlier = places - np.arange(len(places))
    surprises = surprise(np.cumsum(is_new_batch), earlier, ratio)
    best = int(surprises.argmax())
    return nearest[places[: best + 1]], int(earlier[best]), float(surprises[best])


def _shared_terms(mentions: csr_array, weights: NDArray[np.float32]) -> list[Term]:
    worth = (mentions.sum(axis=0) - 1) * weights
    return [(int(family),) for family in np.argsort(-worth, kind="stable")[:MOST_TERMS] if worth[family] > 0]
