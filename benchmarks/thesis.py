"""The recipe of Bosch (2017), the peer that Incidex grew from: CBOW, an IDF average and an MLP.

As a program it does the whole main job: python -m benchmarks.thesis FILE LABEL URL INDEX
"""

import csv
import gzip
import os
import re
import sys
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from elasticsearch import Elasticsearch, helpers
from gensim.models import KeyedVectors, Word2Vec
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import normalize

DIMENSIONS = 200


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


class Thesis:
    def __init__(self, texts: Sequence[str]) -> None:
        self.words: KeyedVectors = Word2Vec(
            [words_of(text) for text in texts],
            vector_size=DIMENSIONS,
            window=15,
            negative=25,
            sample=1e-3,
            min_count=5,
            epochs=5,
            workers=os.cpu_count(),
        ).wv
        self._texts = texts
        self._weights: TfidfVectorizer | None = None

    def encode(self, texts: Iterable[str]) -> NDArray[np.float32]:
        if self._weights is None:
            vocabulary = self.words.key_to_index
            self._weights = TfidfVectorizer(analyzer=words_of, vocabulary=vocabulary, dtype=np.float32)
            self._weights.fit(self._texts)
        return np.asarray(normalize(self._weights.transform(texts) @ self.words.vectors), dtype=np.float32)

    def nearest(self, word: str, count: int = 5) -> list[tuple[str, float]]:
        return list(self.words.most_similar(word, topn=count)) if word in self.words else []


def fit_mlp(vectors: NDArray[np.float32], labels: Sequence[str]) -> Any:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return MLPClassifier((200,), max_iter=15, random_state=0).fit(vectors, labels)


def index_file(path: str, label: str, url: str, index: str) -> None:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    texts = [row["text"] for row in rows]
    thesis = Thesis(texts)
    vectors = thesis.encode(texts)
    predicted = fit_mlp(vectors, [row[label] for row in rows]).predict(vectors)
    rules = [
        {"synonyms": f"{word} => {', '.join([word, *(near for near, _ in thesis.nearest(word))])}"}
        for word in thesis.words.index_to_key[:10_000]
    ]
    client = Elasticsearch(url, request_timeout=120)
    client.synonyms.put_synonym(id=index, synonyms_set=rules)
    analysis = {
        "filter": {"near": {"type": "synonym_graph", "synonyms_set": index, "updateable": True}},
        "analyzer": {"expanding": {"tokenizer": "standard", "filter": ["lowercase", "near"]}},
    }
    properties = {
        "text": {"type": "text", "analyzer": "standard", "search_analyzer": "expanding"},
        "date": {"type": "date"},
        "label": {"type": "keyword"},
        "predicted": {"type": "keyword"},
        "vector": {"type": "dense_vector", "dims": DIMENSIONS, "similarity": "cosine"},
    }
    client.indices.create(index=index, settings={"analysis": analysis}, mappings={"properties": properties})
    actions = (
        {"_index": index, "_id": row["id"], "text": row["text"], "date": row["date"], "label": row[label]}
        | {"predicted": guess, "vector": vector.tolist() if vector.any() else None}
        for row, guess, vector in zip(rows, predicted, vectors, strict=True)
    )
    helpers.bulk(client, actions)
    client.indices.refresh(index=index)


if __name__ == "__main__":
    index_file(*sys.argv[1:])
