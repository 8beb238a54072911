"""The default classifier: a linear model, small networks, the class names, and how common each class is."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array, vstack
from scipy.special import softmax

from analyzers.arrays.ragged import Rows
from analyzers.arrays.storage import Array
from analyzers.arrays.types import Floats
from analyzers.labels.classifiers.linear import Linear
from analyzers.labels.classifiers.names import Names
from analyzers.labels.classifiers.network import Network, uses_by_text
from analyzers.labels.classifiers.task import Shortlist, Targets
from analyzers.labels.features.bags import Bags
from analyzers.labels.features.reading import Reading
from analyzers.labels.features.windows import Slots, Windows

# About what calibration finds the linear model, the networks and the names worth: enough for a shortlist.
LINEAR_WEIGHT, NETWORK_WEIGHT, NAME_WEIGHT = 3.0, 0.25, 1.5
# What those and commonness are worth with a few hundred examples.
FEW_EXAMPLES_WEIGHTS = np.array([3.5, 0.85, 1.5, -0.2], np.float32)
# Little text needs more passes and can afford them.
WORDS_READ, FEWEST_EPOCHS, MOST_EPOCHS = 2_400_000, 2, 5
# More texts widen a network's margins. This brings them back to those of the folds, which are calibrated.
WHOLE_MARGIN = 0.8
# Self-training: the surest share of each class's guesses is learned from, and a person's label counts more.
SUREST_SHARE, EXAMPLE_REPEATS = 0.4, 3
# Terms times classes. Each thread holds such a table, of 64 MB at most.
MOST_WEIGHTS, THREADS = 16_000_000, 2


@dataclass(eq=False)
class Ensemble:
    bags: Bags
    linear: Linear
    names: Names
    windows: Windows
    networks: list[Network]
    class_sizes: Array
    known: Array  # For each class, whether its name counts.
    multilabel: bool

    def shortlist(self, reading: Reading) -> Shortlist:
        def of_part(start: int, end: int) -> Shortlist:
            part = reading.part(start, end)
            return self.from_features(self.bags.matrix(part), self.windows.slots(part))

        return Shortlist.in_parts(of_part, range(len(reading)), len(self.class_sizes))

    def rough_guesses(self, reading: Reading) -> tuple[NDArray[np.int16], Floats]:
        """Each text's likeliest classes and their probabilities, without calibration."""
        classes, evidence = self.shortlist(reading)
        scores = evidence @ FEW_EXAMPLES_WEIGHTS
        order = np.argsort(-scores)
        return np.take_along_axis(classes, order, 1), softmax(np.take_along_axis(scores, order, 1), axis=1)

    def from_features(self, bags: csr_array, slots: Slots) -> Shortlist:
        linear = self.linear.scores(bags)
        present = csr_array((np.ones_like(bags.data), bags.indices, bags.indptr), bags.shape)
        names = (present @ self._name_shares).toarray() * self.known
        network = np.mean([net.scores(slots) for net in self.networks], axis=0)
        commonness = np.log((self.class_sizes + 1) / (self.class_sizes.mean() or 1), dtype=np.float32)
        rough = LINEAR_WEIGHT * linear + NETWORK_WEIGHT * network + NAME_WEIGHT * names
        return Shortlist.of(np.broadcast_arrays(linear, network, names, commonness), rough, self.multilabel)

    @cached_property
    def _name_shares(self) -> csr_array:
        """They take longer to make than to use on one text."""
        return self.names.matrix(len(self.bags.vocabulary), len(self.known))


class Learner:
    """Fits ensembles on parts of the same texts, whose features are worked out once.

    Each class name is one more example. A `pool` of texts without a class comes with a scheme, whose
    names were drawn up beforehand.
    """

    def __init__(self, reading: Reading, names: Reading, targets: Targets, pool: Reading | None) -> None:
        labelled = reading.followed_by(names)
        whole = labelled if pool is None else labelled.followed_by(pool)
        self._targets, self._pool = targets, pool
        self._name_rows = np.arange(len(reading), len(labelled))
        self._truth = vstack([targets.matrix, eye_array(len(names))], "csr", np.float32)
        words = int(labelled.tokens.offsets[-1])
        self._epochs = int(np.clip(WORDS_READ // max(words, 1), FEWEST_EPOCHS, MOST_EPOCHS))
        self._bags, self._matrix = Bags.fit(whole, MOST_WEIGHTS // len(names))
        self._windows = Windows.of(whole)
        self._slots = self._windows.slots(whole)
        self._uses = uses_by_text(self._windows, self._slots)
        self._names = Names.of(self._matrix[self._name_rows])

    def fit(self, rows: Rows) -> Ensemble:
        named = np.append(rows, self._name_rows[self._known(rows)])
        linear, network = self._members(self._truth, named, self._epochs)
        return self._ensemble(rows, linear, [network])

    def self_trained(self, rows: Rows) -> Ensemble:
        """Also learns from its own surest guesses on the pool, which teach it words that no example has."""
        model = self.fit(rows)
        if not self._pool or model.multilabel:
            return model
        classes, probabilities = model.rough_guesses(self._pool)
        guesses = pl.DataFrame({"label": classes[:, 0], "doubt": -probabilities[:, 0]})
        is_sure = (pl.col("doubt").rank("ordinal") - 1 < SUREST_SHARE * pl.len()).over("label")
        surest = self._truth.shape[0] + np.flatnonzero(guesses.select(is_sure).to_series())
        truth = vstack([self._truth, self._truth[self._name_rows[classes[:, 0]]]], "csr")
        rows = np.concatenate([np.tile(rows, EXAMPLE_REPEATS), self._name_rows, surest])
        model.linear, network = self._members(truth, rows, FEWEST_EPOCHS)
        model.networks.append(network)
        return model

    def whole(self, folds: Sequence[Ensemble]) -> Ensemble:
        """With the networks of all folds, since their mean is better than any one of them."""
        rows = np.arange(self._targets.matrix.shape[0])
        if self._epochs > FEWEST_EPOCHS:
            model = self.self_trained(rows)
            for network in model.networks:
                network.output *= WHOLE_MARGIN
                network.bias *= WHOLE_MARGIN
        else:  # With much text, a further fit takes long and adds little to the folds'.
            model = self._ensemble(rows, Linear.mean([fold.linear for fold in folds]), [])
        model.networks += chain(*(fold.networks for fold in folds))
        return model

    def shortlist(self, model: Ensemble, rows: range) -> Shortlist:
        def of_part(start: int, end: int) -> Shortlist:
            return model.from_features(self._matrix[start:end], self._slots.part(start, end))

        return Shortlist.in_parts(of_part, rows, len(model.class_sizes))

    def _known(self, rows: Rows) -> NDArray[np.bool_]:
        """Without a scheme, the name of a class that was never met betrays held-out texts that have it."""
        return (self._targets.sizes(rows) > 0) | (self._pool is not None)

    def _ensemble(self, rows: Rows, linear: Linear, networks: list[Network]) -> Ensemble:
        sizes, known, multilabel = self._targets.sizes(rows), self._known(rows), self._targets.multilabel
        return Ensemble(self._bags, linear, self._names, self._windows, networks, sizes, known, multilabel)

    def _members(self, truth: csr_array, rows: Rows, epochs: int) -> tuple[Linear, Network]:
        targets = Targets(truth, self._targets.multilabel)
        linear = Linear.fit(self._matrix, targets, rows, epochs)
        return linear, Network.fit(self._windows, self._slots, self._uses, targets, rows, epochs)


def cross_fit(
    reading: Reading, names: Reading, targets: Targets, edges: Rows, pool: Reading | None = None
) -> tuple[Ensemble, Shortlist]:
    """The classifier, and each text's shortlist from one that did not see its fold.

    Fold `i` is the texts from `edges[i]` to `edges[i + 1]`.
    """
    learner = Learner(reading, names, targets, pool)

    def hold_out(start: int, end: int) -> tuple[Ensemble, Shortlist]:
        fold = learner.self_trained(np.r_[:start, end : len(reading)])
        return fold, learner.shortlist(fold, range(start, end))

    with ThreadPoolExecutor(THREADS) as threads:
        folds, shortlists = zip(*threads.map(hold_out, edges[:-1], edges[1:]), strict=True)
    return learner.whole(folds), Shortlist.joined(shortlists)
