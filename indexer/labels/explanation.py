"""Why a text got its label, found by leaving out one word at a time. It suits any classifier."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from analyzers.corpus import Corpus, corpus_of_one
from indexer.labels.column import ColumnModel
from indexer.labels.features.reading import Reading
from indexer.labels.inputs import FIELDS
from indexer.labels.texts import Texts

MOST_WORDS_TRIED = 1_000
MOST_REASONS = 8
FAINTEST_REASON = 0.1


@dataclass
class Alternative:
    label: str
    confidence: float


@dataclass
class Reason:
    """`weight` is how far the label's log odds fall without the word, or without the `field=value`."""

    word: str
    weight: float


@dataclass
class Explanation:
    label: str
    confidence: float
    accepted: list[str]
    alternatives: list[Alternative]
    words: list[Reason]


def explain(model: ColumnModel, language: str, text: str, fields: Mapping[str, str | float]) -> Explanation:
    report = pl.DataFrame({"text": [text], **{FIELDS + name: [value] for name, value in fields.items()}})
    texts = Texts(corpus_of_one(text), language).with_inputs(report, model.inputs)
    guesses = model.guesses(texts)
    best, *others = (
        Alternative(model.classes[label], round(float(confidence), 4))
        for label, confidence in zip(guesses.classes[0], guesses.confidences[0], strict=True)
    )
    accepted = [model.classes[label] for label in guesses.classes[model.accepted(guesses, texts, report)]]
    shown = {
        field.words(report).item(): f"{field.field}={fields.get(field.field, '')}"
        for field in model.inputs
        if not field.free_text
    }
    words = [texts.corpus.words[token] for token in texts.corpus.tokens[:MOST_WORDS_TRIED]]
    falls = _falls(model, language, words, guesses.classes[0, 0])
    strongest = sorted(falls, key=falls.__getitem__, reverse=True)[:MOST_REASONS]
    reasons = [
        Reason(shown.get(word, word), round(falls[word], 2))
        for word in strongest
        if falls[word] >= FAINTEST_REASON
    ]
    return Explanation(best.label, best.confidence, accepted, others, reasons)


def _falls(model: ColumnModel, language: str, words: list[str], label: int) -> dict[str, float]:
    distinct = list(dict.fromkeys(words))
    variants = [" ".join(word for word in words if word != left_out) for left_out in ["", *distinct]]
    shortlist = model.classifier.shortlist(Reading.of(Corpus.of(variants), language))
    log_odds = model.calibration.log_odds(shortlist)
    # Off the shortlist, a class is at best as likely as the last one on it.
    of_label = np.where(shortlist.classes == label, log_odds, log_odds.min(axis=1, keepdims=True)).max(axis=1)
    return dict(zip(distinct, (of_label[0] - of_label[1:]).tolist(), strict=True))
