"""Learns the encoder from the reports."""

import numpy as np
import polars as pl

from analyzers.corpus import Corpus
from analyzers.languages import stems
from indexer.labels.settings import LabelSettings
from indexer.vectors.encoder import Encoder, term_counts
from indexer.vectors.settings import VectorSettings
from synonyms.vectors.settings import WordVectorSettings
from synonyms.vectors.svd import truncated_svd

FEWEST_REPORTS = 20
FEWEST_SHARED_WORDS = 20


def shortage(corpus: Corpus) -> str | None:
    """Why no vectors can be learned from so little text, as a sentence for the user."""
    reports = np.count_nonzero(np.diff(corpus.offsets))
    shared = np.count_nonzero(corpus.texts_with_word > 1)
    if reports >= FEWEST_REPORTS and shared >= FEWEST_SHARED_WORDS:
        return None
    return (
        f"Too little text to learn vectors: found {reports} reports with text and {shared} words that occur "
        f"in more than one, but {FEWEST_REPORTS} reports and {FEWEST_SHARED_WORDS} such words are needed. "
        "Keyword search works. With more reports, `incidex index --retrain` adds similar reports and "
        "ranking by meaning."
    )


def train_encoder(
    corpus: Corpus,
    reports: pl.DataFrame,
    language: str,
    settings: VectorSettings,
    word_vectors: WordVectorSettings,
    labels: LabelSettings,
) -> Encoder | None:
    if shortage(corpus):
        return None
    terms = sorted(set(stems(corpus.words, language)))
    counts = term_counts(corpus, language, {term: row for row, term in enumerate(terms)})
    idf = np.log(
        (len(corpus) + 1) / (np.bincount(counts.indices, minlength=len(terms)) + 0.5), dtype=np.float32
    )
    vectors, _ = truncated_svd((counts * idf).T.tocsr(), settings.dimensions, word_vectors.seed, passes=1)
    return Encoder(language, terms, vectors * idf[:, None])
