"""Word vectors by prediction: gensim's CBOW and skip-gram."""

import numpy as np
from gensim.models import Word2Vec
from gensim.models.word2vec import MAX_WORDS_IN_BATCH
from numpy.typing import NDArray

from analyzers.corpus import Corpus
from synonyms.vectors.settings import WordVectorSettings


def word2vec_vectors(
    corpus: Corpus, kept: NDArray[np.bool_], settings: WordVectorSettings
) -> NDArray[np.float32]:
    words = np.array(corpus.words, dtype=object)
    # gensim silently drops what follows the first MAX_WORDS_IN_BATCH words of a text.
    cuts = np.union1d(corpus.offsets, np.arange(0, len(corpus.tokens), MAX_WORDS_IN_BATCH))
    model = Word2Vec(
        [text.tolist() for text in np.split(words[corpus.tokens], cuts[1:-1])],
        sg=settings.method == "skipgram",
        vector_size=settings.dimensions,
        window=settings.window,
        min_count=corpus.occurrences[kept].min(),
        sample=settings.sample,
        negative=settings.negatives,
        ns_exponent=settings.smoothing,
        epochs=settings.epochs,
        seed=settings.seed,
        workers=1,  # more would not be repeatable
    )
    return np.asarray(model.wv[words[kept].tolist()], np.float32)
