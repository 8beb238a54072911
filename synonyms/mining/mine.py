"""From a corpus to a thesaurus."""

import polars as pl

from analyzers.corpus import Corpus
from analyzers.languages import stems
from synonyms.settings import SynonymSettings
from synonyms.tables import LINKS, WORDS, Kind
from synonyms.thesaurus import Thesaurus
from synonyms.vectors.settings import WordVectorSettings


def mine_thesaurus(
    corpus: Corpus, language: str, settings: SynonymSettings, word_vectors: WordVectorSettings
) -> Thesaurus:
    columns = {"word": corpus.words, "reports": corpus.texts_with_word, "stem": stems(corpus.words, language)}
    word = pl.col("word")
    head = word.sort_by("reports", "word").last().over("stem")
    words = (
        pl.DataFrame(columns, schema_overrides={"word": pl.String, "stem": pl.String})
        .with_columns(private=word.str.contains(r"\d{4}"), parent=pl.when(head != word).then(head))
        .with_columns(kind=pl.when(pl.col("parent").is_not_null()).then(pl.lit(Kind.FORM.value)))
    )
    return Thesaurus(language, words.select(WORDS.names()).cast(WORDS), pl.DataFrame(schema=LINKS))
