"""The default classifier: a linear model, small networks, and the words of the class names."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import eye_array, vstack

from indexer.labels.classifiers.linear import Linear, fit_linear, padded
from indexer.labels.classifiers.network import Layout, Network, fit_network
from indexer.labels.classifiers.task import Shortlist, Targets
from indexer.labels.features.hashing import KIND_SHIFT, Kind
from indexer.labels.features.ragged import Rows, Vocabulary
from indexer.labels.features.reading import Reading
from indexer.labels.storage import Array

SHORTLIST, SHORTLIST_OF_SEVERAL = 8, 24
# Roughly what each kind of evidence is worth: enough to draw up a shortlist.
ROUGH_WEIGHTS = np.array([2.0, 0.3, 1.0, 0.0], np.float32)
SCORES_AT_ONCE = 500_000
LINEAR_EPOCHS = 4
NETWORK_WORDS, FEWEST_EPOCHS, MOST_EPOCHS = 4_000_000, 3, 10


@dataclass(eq=False)
class Ensemble:
    linear: Linear
    names: Linear
    layout: Layout
    networks: list[Network]
    class_sizes: Array
    several: bool

    def shortlist(self, reading: Reading, start: int = 0, end: int | None = None) -> Shortlist:
        end, step = len(reading) if end is None else end, SCORES_AT_ONCE // len(self.class_sizes)
        parts = (reading.part(first, min(first + step, end)) for first in range(start, end, step))
        return Shortlist.joined([self._shortlist(part) for part in parts])

    def _shortlist(self, reading: Reading) -> Shortlist:
        slots = self.layout.slots(reading)
        linear = self.linear.scores(reading.bags)
        network = np.mean([net.scores(reading.stems.offsets, slots) for net in self.networks], axis=0)
        # The name of a class that was never met would betray the held-out texts that have it.
        names = self.names.scores(reading.bags) * (self.class_sizes > 0)
        kinds = [
            linear,
            network,
            names,
            np.broadcast_to(np.log1p(self.class_sizes, dtype=np.float32), linear.shape),
        ]
        rough = sum(weight * kind for weight, kind in zip(ROUGH_WEIGHTS, kinds, strict=True))
        classes = _highest(rough, min(SHORTLIST_OF_SEVERAL if self.several else SHORTLIST, linear.shape[1]))
        return Shortlist(classes, np.stack([np.take_along_axis(kind, classes, 1) for kind in kinds], axis=-1))

    @classmethod
    def cross_fit(
        cls, reading: Reading, names: Reading, targets: Targets, edges: Rows
    ) -> tuple["Ensemble", Shortlist]:
        """The classifier, and each text's shortlist from one that did not see its fold.

        Fold `i` is the texts from `edges[i]` to `edges[i + 1]`. Each class name is one more example.
        """
        both = reading.followed_by(names)
        taught = Targets(vstack([targets.matrix, eye_array(len(names))], "csr", np.float32), targets.several)
        vocabulary, layout, by_name = (
            Vocabulary.of_repeated(both.bags.ids),
            Layout.of(both),
            _name_matcher(names, reading),
        )
        bags, slots = vocabulary.known(both.bags), layout.slots(both)
        epochs = int(np.clip(NETWORK_WORDS // (len(slots) + 1), FEWEST_EPOCHS, MOST_EPOCHS))

        def without(start: int, end: int, networks: int) -> Ensemble:
            rows = np.r_[:start, end : len(reading)]
            sizes = targets.sizes(rows)
            rows = np.append(rows, len(reading) + np.flatnonzero(sizes))
            linear = fit_linear(vocabulary, bags, taught, rows, LINEAR_EPOCHS)
            nets = [
                fit_network(layout, both.stems.offsets, slots, taught, rows, epochs) for _ in range(networks)
            ]
            return cls(linear, by_name, layout, nets, sizes, targets.several)

        def hold_out(start: int, end: int) -> tuple[Network, Shortlist]:
            fold = without(start, end, networks=1)
            return fold.networks[0], fold.shortlist(reading, start, end)

        with ThreadPoolExecutor(min(2, os.cpu_count() or 1)) as pool:
            folds = pool.map(hold_out, edges[:-1], edges[1:])
            whole = pool.submit(without, 0, 0, networks=0).result()
            networks, shortlists = zip(*folds, strict=True)
        whole.networks = list(networks)
        return whole, Shortlist.joined(shortlists)


def _name_matcher(names: Reading, reading: Reading) -> Linear:
    """Scores the share of each class's name that a text holds, by the rarity of its parts."""
    classes = np.repeat(np.arange(len(names)), np.diff(names.bags.offsets))
    plain = names.bags.ids >> KIND_SHIFT != Kind.STRESSED
    buckets, features = np.unique(names.bags.ids[plain], return_inverse=True)
    sample = reading.part(0, min(len(reading), 5_000)).bags
    texts = np.bincount(Vocabulary(buckets).known(sample).ids, minlength=len(buckets))
    rarity = (1 + np.log((sample.row_count + 1) / (texts + 1))) * np.where(
        buckets >> KIND_SHIFT == Kind.GRAM, 0.5, 1
    )
    weights = np.zeros((len(buckets), padded(len(names))), np.float32)
    weights[features, classes[plain]] = rarity[features] ** 2
    weights /= np.maximum(weights.sum(axis=0), 1)
    return Linear.of(buckets, weights, np.zeros(len(buckets), np.float32), np.zeros(len(names), np.float32))


@njit(cache=True, nogil=True)
def _highest(scores: NDArray[np.float32], count: int) -> Any:
    """The columns of each row's highest scores, in falling order."""
    columns = np.empty((len(scores), count), np.int16)
    for row in range(len(scores)):
        for column in range(scores.shape[1]):
            place = min(column, count)
            while place and scores[row, column] > scores[row, columns[row, place - 1]]:
                if place < count:
                    columns[row, place] = columns[row, place - 1]
                place -= 1
            if place < count:
                columns[row, place] = column
    return columns
