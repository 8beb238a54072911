"""The classifiers that the labels are compared with. Each learns from texts and returns a predictor."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

import fasttext
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.thesis import Thesis, fit_mlp, words_of

Predictor = Callable[[list[str]], list[str]]
Peer = Callable[[list[str], list[str]], Predictor]


def svm(texts: list[str], labels: list[str]) -> Predictor:
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    model = make_pipeline(words, LinearSVC(C=0.5, random_state=0)).fit(texts, labels)
    return lambda new: list(model.predict(new))


def fast_text(texts: list[str], labels: list[str]) -> Predictor:
    names = sorted(set(labels))
    tags = {name: f"__label__{number}" for number, name in enumerate(names)}
    name_of = {tag: name for name, tag in tags.items()}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "examples.txt"
        lines = (f"{tags[label]} {_line(text)}\n" for text, label in zip(texts, labels, strict=True))
        path.write_text("".join(lines), encoding="utf-8")
        model = fasttext.train_supervised(
            str(path), epoch=15, lr=0.5, wordNgrams=2, thread=os.cpu_count(), verbose=0
        )
    return lambda new: [name_of[best[0]] for best in model.predict([_line(text) for text in new])[0]]


def thesis(texts: list[str], labels: list[str]) -> Predictor:
    recipe = Thesis(texts)
    model = fit_mlp(recipe.encode(texts), labels)
    return lambda new: list(model.predict(recipe.encode(new)))


def _line(text: str) -> str:
    return " ".join(words_of(text))
