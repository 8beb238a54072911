"""Masks texts, many at a time."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files

import polars as pl

from analyzers.text.grammar.dictionary import COMMON
from analyzers.text.grammar.grammar import grammar_of
from analyzers.text.masking.evidence import (
    SITE_WORDS,
    WORD,
    Gap,
    among,
    described,
    following,
    neighbour_signs,
    previous,
    signs,
    split,
)
from analyzers.text.masking.identifiers import Kind, mark_dates_beside_names, mark_identifiers
from analyzers.text.masking.spelling import Spelling

_LABELS = {
    "en": ["name", "birth date", "number", "phone", "address", "email"],
    "nl": ["naam", "geboortedatum", "nummer", "telefoon", "adres", "e-mail"],
}
MARKS = [f"[{label}]" for own in _LABELS.values() for label in own]
MASK = re.compile(f"({'|'.join(map(re.escape, MARKS))})")
# In log-odds. A missed name costs more than a lost word, so a small chance is enough. English has the
# lowest score at which under 1% of other words went in the training collections.
_LEAST_SCORE, _LEAST_SCORE_IN_ENGLISH = -3.0, -2.5
_USUAL = 3  # reports: such words show how the site spells
_NAME_RUN = re.compile(f"{Kind.NAME}(?:(?:[ '’-]|\\.[ -]?){Kind.NAME})+")


@cache
def _weights(language: str) -> dict[str, dict[str, float]]:
    tables = tomllib.loads((files(__package__) / "weights.toml").read_text(encoding="utf-8"))
    return dict(tables.get(language, tables["en"]))


def score(features: Mapping[str, pl.Expr], weights: Mapping[str, float]) -> pl.Expr:
    terms = (feature.cast(pl.Float32) * weights[name] for name, feature in features.items())
    return pl.sum_horizontal(terms) + weights["intercept"]


@dataclass(frozen=True, eq=False)
class Masker:
    """The words of `names` and the matches of `patterns` are always masked. `kept` are words for things."""

    language: str
    site_words: pl.DataFrame = field(default_factory=SITE_WORDS.to_frame)
    names: frozenset[str] = frozenset()
    patterns: Sequence[str] = ()
    kept: frozenset[str] = frozenset()

    def __call__(self, texts: pl.Series, shown: Sequence[list[str]] = ()) -> pl.Series:
        """A text is masked the same whatever others come with it. `shown` has for each the words to leave."""
        if texts.is_empty():
            return texts.cast(pl.String)
        is_hidden = pl.col("is_name")
        if shown:
            is_hidden &= ~WORD.is_in(pl.lit(pl.Series(shown, dtype=pl.List(pl.String))).gather("row"))
        written = pl.when(is_hidden).then(pl.lit(Kind.NAME.value)).otherwise("written") + pl.col("gap")
        marked = self.words(texts).group_by("row", maintain_order=True).agg(text=written.str.join(""))["text"]
        joined = [
            mark_dates_beside_names(_NAME_RUN.sub(Kind.NAME, text)) if Kind.NAME in text else text
            for text in marked
        ]
        labels = [f"[{label}]" for label in _LABELS.get(self.language, _LABELS["en"])]
        masked = pl.Series(texts.name, joined, pl.String).str.replace_many(
            [kind.value for kind in Kind], labels
        )
        return masked.scatter(texts.is_null().arg_true(), None)

    def texts(self, texts: Sequence[str]) -> list[str]:
        return self(pl.Series(texts, dtype=pl.String)).to_list()

    def evidence(self, texts: pl.Series) -> pl.DataFrame:
        """A row for each word that is no part of an identifier."""
        texts = texts.cast(pl.String).fill_null("").str.replace_all(f"[{''.join(Kind)}]", "\ufffd")
        for pattern in self.patterns:
            texts = texts.str.replace_all(f"(?i){pattern}", Kind.NUMBER.value)
        marked = pl.Series(map(mark_identifiers, texts), dtype=pl.String)
        return described(split(marked), self.language, self.site_words, self._spelling)

    @cached_property
    def _spelling(self) -> Spelling:
        is_usual = (pl.col("reports") >= _USUAL) & ~pl.col("private") & WORD.str.contains("^[a-z]+$")
        return Spelling(self.language, self.site_words.filter(is_usual)["word"])

    def words(self, texts: pl.Series) -> pl.DataFrame:
        """The evidence, and whether each word `is_name`."""
        own, weights, is_name = signs(self.language), _weights(self.language), pl.col("is_name")
        is_thing, after_title = pl.col("thing") | among(self.kept), pl.col("after_title")
        grammar = grammar_of(self.language)
        stands_out = pl.col("title_case") | pl.col("capitals")
        is_open = ~pl.col("closed") | (after_title & pl.col("local_name") & ~pl.col("particle") & stands_out)
        # "Daughter phoned" and "mw. gevallen" are how reports are written.
        is_plain = pl.col("ordinary") & ~pl.col("proper_noun") & ~stands_out & ~previous(pl.col("particle"))
        is_plain &= ~pl.col("any_name") | (pl.col("inflected") & (pl.col("general") >= COMMON))
        is_plain &= (pl.col("after_role") & ~after_title) | (
            after_title & (pl.col("inflected") | grammar.titles_stand_alone)
        )
        is_open &= ~is_plain
        words = self.evidence(texts).with_columns(**{f"sign {name}": sign for name, sign in own.items()})
        own = {name: pl.col(f"sign {name}") for name in own}
        words = words.with_columns(
            is_name=is_open & (after_title | ~is_thing) & (score(own, weights["alone"]) > 0)
        )
        neighbours = neighbour_signs(is_name)
        words = words.with_columns(**neighbours)
        together = score(own | {name: pl.col(name) for name in neighbours}, weights["together"])
        words = words.with_columns(score=together).drop(f"sign {name}" for name in own)
        may_be = is_open & (~is_thing | after_title | pl.col("after a given name"))
        is_titled = after_title & (pl.col("local_name") | (stands_out & (WORD.str.len_chars() > 3)))
        least = _LEAST_SCORE_IN_ENGLISH if self.language == "en" else _LEAST_SCORE
        is_likely = is_titled | (pl.col("score") > least)
        words = words.with_columns(is_name=(may_be & is_likely) | among(self.names))
        # "April Smith", "Rosie Parkinson"
        is_beside = (
            (previous(is_name) | following(is_name)) & (stands_out | after_title) & ~pl.col("particle")
        )
        is_part = pl.col("local_name") & (WORD.str.len_chars() > 2) & ~among(grammar.titles | grammar.roles)
        words = words.with_columns(is_name=is_name | (is_beside & is_part))
        # "Mrs Wood fell. Wood was helped up."
        is_sure = is_name & (pl.col("score") > 0) & ~pl.col("closed")
        words = words.with_columns(
            is_name=is_name | (is_sure.any().over("row", "written") & ~pl.col("eponym"))
        )
        return _with_particles(words)


def _with_particles(words: pl.DataFrame) -> pl.DataFrame:
    """Initials, "van der" and the other half of a double name."""
    is_name, particle = pl.col("is_name"), pl.col("particle")
    is_initial = pl.col("initial") & ~previous(pl.lit(True), Gap.WITHIN_A_WORD)
    # "Van" and "de" are also ordinary words, so they must be tied to the name from the left as well.
    tied = pl.col("after_title") | pl.col("after_role") | pl.col("title_case") | previous(is_name)
    words = words.with_columns(tied=tied).with_columns(
        tied=pl.col("tied") | previous(particle & pl.col("tied"))
    )
    for _ in range(3):
        is_joined = following(is_name, Gap.AFTER_AN_INITIAL) | following(is_name, Gap.HYPHEN)
        initial = is_initial & (is_joined | (following(is_name) & pl.col("tied")))
        words = words.with_columns(
            is_name=is_name | initial | (particle & pl.col("tied") & following(is_name))
        )
    half = (previous(is_name, Gap.HYPHEN) | following(is_name, Gap.HYPHEN)) & (
        pl.col("any_name") | pl.col("title_case")
    )
    return words.with_columns(is_name=is_name | (half & ~pl.col("closed") & (WORD != "")))
