"""The time to learn word vectors from text, tokenizing included, and the rate of encoding reports."""

import polars as pl

from analyzers.corpus import Corpus
from benchmarks.harness import Bench, print_table, timed
from benchmarks.thesis import Thesis
from indexer.labels.settings import LabelSettings
from indexer.vectors.settings import VectorSettings
from indexer.vectors.training import train_encoder
from synonyms.vectors.settings import WordVectorSettings
from synonyms.vectors.training import train_word_vectors


def run(bench: Bench) -> None:
    texts = bench.reports("vaers_1990s")["text"].fill_null("")
    with timed() as thesis:
        Thesis(texts.to_list())
    with timed() as words:
        train_word_vectors(Corpus.of(texts), WordVectorSettings())
    with timed() as whole:
        settings = VectorSettings(), WordVectorSettings(), LabelSettings()
        encoder = train_encoder(Corpus.of(texts), pl.DataFrame(texts), "en", *settings)
    with timed() as encoding:
        encoder.encode(Corpus.of(texts))
    watches = {"thesis": thesis, "Incidex, word vectors": words, "Incidex, the whole report encoder": whole}
    rows = [[name, watch.seconds, thesis.seconds / watch.seconds] for name, watch in watches.items()]
    print_table("Word vectors on vaers_1990s (target 8x)", ["", "seconds", "times faster"], rows)
    print(f"\nEncoding: {len(texts) / encoding.seconds:,.0f} reports a second.")
