"""The classifier that the settings name."""

from indexer.labels.classifiers.ensemble import Ensemble
from indexer.labels.classifiers.fitting import cross_fit
from indexer.labels.classifiers.panel import Panel, cross_fit_panel
from indexer.labels.classifiers.task import Shortlist, Targets
from indexer.labels.features.ragged import Rows
from indexer.labels.features.reading import Reading
from indexer.labels.settings import ClassifierName

Classifier = Ensemble | Panel


def fit_classifier(
    name: ClassifierName, reading: Reading, names: Reading, targets: Targets, edges: Rows
) -> tuple[Classifier, Shortlist]:
    """The classifier, and each text's shortlist from one that did not see its fold."""
    if name == "ensemble":
        return cross_fit(reading, names, targets, edges)
    return cross_fit_panel(name, reading, targets, edges)
