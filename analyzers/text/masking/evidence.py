"""The signs that a word, at one place in a text, is a person's name."""

from enum import Enum
from functools import cache

import polars as pl
from babel import Locale, localedata

from analyzers.arrays.counting import numbered
from analyzers.text.grammar.dictionary import EVERYDAY, dictionary_of
from analyzers.text.grammar.drugs import drug_names
from analyzers.text.grammar.grammar import Grammar, grammar_of
from analyzers.text.grammar.name_lists import listed_names, look_up
from analyzers.text.masking.identifiers import Kind
from analyzers.text.masking.spelling import Spelling
from analyzers.text.tokens import as_words, folded

SITE_WORDS = pl.Schema(
    {
        "word": pl.String,
        "reports": pl.Int64,
        "private": pl.Boolean,  # it may be a name
        "titled": pl.Float64,  # the share of its uses that follow a title
    }
)
_ESTABLISHED = 30  # reports: few people are in more, and much jargon is
_EVER_TITLED = 0.02
_SHORTEST_PART = 4  # letters of a compound's part
_CLEAREST_SPELLING = 8  # log-likelihood ratio

WORD, _WRITTEN = pl.col("word"), pl.col("written")


class Gap(Enum):
    """What may stand between two words. `split` gives a column for each, so that it is tested only once."""

    BLANK = r"^\s{1,2}$"
    HYPHEN = "^-$"
    APOSTROPHE = "^['’]$"
    WITHIN_A_WORD = "^['’/]$"
    WITHIN_A_NAME = "^[ -]$"
    BETWEEN_PARTS = r"^(?: |-|\. ?)$"
    AFTER_AN_INITIAL = r"^(?:\.[ -]?|['’])$"
    AFTER_A_PARTICLE = r"^[.'’]?\s?$"
    AFTER_A_TITLE = r"^\.?\s{0,2}$"
    AFTER_A_ROLE = r"^[.:,]?\s{1,2}\(?$"
    SENTENCE_END = r"[.!?:\n]"
    OPENS_WITH_A_DIGIT = r"^-?\d"
    ENDS_WITH_A_DIGIT = r"\d$"
    NUMBER = r"^ [#\d]"
    IDENTIFIER = f"^[ ,(]{{1,3}}[{''.join(Kind)}]"

    @property
    def follows(self) -> pl.Expr:
        return pl.col(self.name)


def split(texts: pl.Series) -> pl.DataFrame:
    """Each text's words as `written`, each with the `gap` after it. A text opens with an empty word."""
    pieces = pl.DataFrame({"piece": texts.str.extract_all(r"^[^\p{L}]+|\p{L}[\p{L}\p{M}\xad]*[^\p{L}]*")})
    pieces = pieces.select(pl.concat_list(pl.lit(""), "piece").alias("piece")).with_row_index("row")
    pieces = pieces.explode("piece")
    distinct, places = numbered(pieces["piece"])
    parts = distinct.str.extract_groups(
        r"(?s)^(?<written>(?:\p{L}[\p{L}\p{M}\xad]*)?)(?<gap>.*)"
    ).struct.unnest()
    parts = parts.with_columns(
        word=as_words(folded(parts["written"])),
        **{gap.name: pl.col("gap").str.contains(gap.value) for gap in Gap},
    )
    return parts[places].with_columns(pieces["row"])


def among(words: frozenset[str]) -> pl.Expr:
    return WORD.is_in(list(words))


def previous(sign: pl.Expr, gap: Gap = Gap.BLANK) -> pl.Expr:
    """Of the word before, if no more than that gap parts them."""
    return (sign & gap.follows).shift(1, fill_value=False)


def following(sign: pl.Expr, gap: Gap = Gap.BLANK) -> pl.Expr:
    return sign.shift(-1, fill_value=False) & gap.follows


def described(
    tokens: pl.DataFrame, language: str, site_words: pl.DataFrame, spelling: Spelling
) -> pl.DataFrame:
    """With what the lists and the site know of each word, and with where it stands."""
    grammar, words = grammar_of(language), tokens["word"].unique()
    table = look_up(words, language).join(
        site_words.select(*SITE_WORDS), "word", "left", maintain_order="left"
    )
    things = _things(language)
    table = table.with_columns(
        pl.col("reports").fill_null(0),
        pl.col("private").fill_null(False),
        pl.col("titled").fill_null(0),
        compound=_are_compounds(words, language),
        spelling=spelling.name_likeness(words),
        given_name=WORD.is_in(listed_names(language, ("names",)).implode()),
        thing=(pl.Series([word in things for word in words.to_list()]) & ~pl.col("local_name"))
        | among(grammar.eponyms),
        closed=among(grammar.never_names) | (WORD.str.len_chars() < 2),
        initial=WORD.str.len_chars() == 1,
        particle=among(grammar.name_particles | grammar_of("nl").name_particles - grammar.function_words),
    )
    return _with_context(tokens.join(table, "word", "left", maintain_order="left"), grammar)


@cache
def _things(language: str) -> frozenset[str]:
    """Medicines, countries and languages."""
    locale = Locale(language if localedata.exists(language) else "en")
    places = as_words(folded(pl.Series([*locale.territories.values(), *locale.languages.values()])))
    return drug_names().union(places)


def _are_compounds(words: pl.Series, language: str) -> pl.Series:
    """Of two everyday words, or with the space between them lost."""
    known = _everyday_words(language)
    return pl.Series(
        [
            any(
                word[:cut] in known and word[cut:] in known
                for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
            )
            for word in words.to_list()
        ],
        dtype=pl.Boolean,
    )


@cache
def _everyday_words(language: str) -> frozenset[str]:
    is_long = WORD.str.len_chars() >= _SHORTEST_PART
    words = dictionary_of(language).filter(is_long, pl.col("general") >= EVERYDAY)["word"]
    joints = grammar_of(language).compound_joints or [""]
    return frozenset(word + joint for word in words for joint in joints)


def _with_context(tokens: pl.DataFrame, grammar: Grammar) -> pl.DataFrame:
    is_lower = _WRITTEN.str.contains(r"^\p{Ll}")
    tokens = tokens.with_columns(
        title_case=_WRITTEN.str.contains(r"^\p{Lu}.*\p{Ll}"),
        capitals=_WRITTEN.str.contains(r"^\p{Lu}{2,}$") & (is_lower.mean().over("row") > 1 / 3),
        opens=(Gap.SENTENCE_END.follows | (WORD == "")).shift(1, fill_value=True),
        after_title=previous(among(grammar.titles), Gap.AFTER_A_TITLE),
        after_role=previous(among(grammar.roles), Gap.AFTER_A_ROLE),
        after_article=previous(among(grammar.articles - grammar.name_particles)),
    )
    passed = pl.col("particle") | pl.col("initial")
    for _ in range(3):  # "Mw. A. van der Zwaluw"
        tokens = tokens.with_columns(
            pl.col(sign) | previous(pl.col(sign) & passed, Gap.AFTER_A_PARTICLE)
            for sign in ("after_title", "after_role")
        )
    eponym = following(among(grammar.after_eponyms), Gap.WITHIN_A_NAME)
    eponym |= following((WORD == "s") & eponym, Gap.APOSTROPHE)
    # "X-ray" and "O-ring", but not "J-Paul".
    is_lettered = previous(pl.col("initial"), Gap.HYPHEN) & pl.col("ordinary") & ~pl.col("title_case")
    return tokens.with_columns(
        eponym=eponym | following(eponym, Gap.HYPHEN),
    ).with_columns(pl.col("thing") | pl.col("eponym") | is_lettered)


def signs(language: str) -> dict[str, pl.Expr]:
    """The features that `weights` has a weight for, but for those of the neighbours."""
    grammar, length = grammar_of(language), WORD.str.len_chars()
    ordinary, local, title_case = pl.col("ordinary"), pl.col("local_name"), pl.col("title_case")
    spelling = pl.col("spelling").clip(-_CLEAREST_SPELLING, _CLEAREST_SPELLING)
    reports, established = pl.col("reports").log1p(), (pl.col("reports") / _ESTABLISHED).clip(1).log()
    # However often a site mentions a colleague, that makes no jargon.
    is_person = pl.col("only_a_name") | (pl.col("private") & (pl.col("titled") >= _EVER_TITLED))
    established *= ~is_person
    after_title, is_short = pl.col("after_title"), length <= 3
    inside = title_case & ~pl.col("opens")
    return {
        "ordinary": ordinary,
        "general frequency": pl.col("general").log1p() * ordinary,
        "known, not ordinary": (pl.col("general") > 0) & ~ordinary,
        "local name": local & ~ordinary,
        "local name, ordinary": local & ordinary,
        "any name": pl.col("any_name") & ~ordinary,
        "any name, ordinary": pl.col("any_name") & ordinary,
        "given name": pl.col("given_name"),
        "proper noun": pl.col("proper_noun") & ~ordinary,
        "proper noun, ordinary": pl.col("proper_noun") & ordinary,
        "spelling": spelling * ~ordinary,
        "spelling, ordinary": spelling * ordinary,
        "reports": reports * ~ordinary,
        "reports, ordinary": reports * ordinary,
        "established": established * ~ordinary,
        "established, ordinary": established * ordinary,
        "private": pl.col("private"),
        "private, titled": pl.col("private") & (pl.col("titled") >= _EVER_TITLED),
        "compound": pl.col("compound") & ~ordinary,
        "ordinary, on no list": ordinary & ~pl.col("any_name") & ~pl.col("proper_noun"),
        "proper noun, on no list": pl.col("proper_noun") & ~pl.col("any_name"),
        "two letters": length == 2,
        "short": is_short & ~ordinary,
        "four letters": (length == 4) & ~ordinary,
        "long": length >= 12,
        "no vowel": ~WORD.str.contains("[aeiouy]"),
        "ending of a thing": WORD.str.contains(grammar.thing_pattern),
        "title case": inside & ~ordinary,
        "title case, ordinary": inside & ordinary,
        "title case, opening": title_case & pl.col("opens"),
        "capitals": pl.col("capitals") & ~is_short & ~ordinary,
        "capitals, ordinary": pl.col("capitals") & ~is_short & ordinary,
        "capitals, short": pl.col("capitals") & is_short,
        "after a title": after_title,
        "after a title, capitalised": after_title & (title_case | pl.col("capitals")),
        "after a role": pl.col("after_role"),
        "after an article": pl.col("after_article"),
        "where things stand": previous(among(grammar.before_things) & ~previous(pl.col("particle"))),
        "where things stand, capitalised": previous(among(grammar.before_things)) & inside,
        "after an initial": previous(pl.col("initial"), Gap.AFTER_AN_INITIAL),
        "after a particle": previous(pl.col("particle") & (~pl.col("closed") | previous(pl.col("particle")))),
        "possessive": following(WORD == "s", Gap.APOSTROPHE),
        "joined to a digit": Gap.OPENS_WITH_A_DIGIT.follows
        | Gap.ENDS_WITH_A_DIGIT.follows.shift(1, fill_value=False),
        "before a number": Gap.NUMBER.follows,
        "before an identifier": Gap.IDENTIFIER.follows,
    }


def neighbour_signs(is_name: pl.Expr) -> dict[str, pl.Expr]:
    """Names come in twos. `is_name` is by the other signs."""
    gap = Gap.BETWEEN_PARTS
    passed = pl.col("particle") | pl.col("initial")
    after, before = previous(is_name, Gap.WITHIN_A_NAME), following(is_name, Gap.WITHIN_A_NAME)
    after_given = previous(is_name & pl.col("given_name"))
    for _ in range(2):
        after_given |= previous(passed & after_given, gap)
        after |= previous(passed & after, gap)
        before |= following(passed & following(is_name | (passed & following(is_name)), gap))
    is_listed = pl.col("any_name") | pl.col("proper_noun")
    stands_out = pl.col("title_case") | pl.col("capitals")
    return {
        "beside a name": after | before,
        "beside a name, listed": (after | before) & is_listed,
        "beside a name, capitalised": (after | before) & stands_out,
        "after a given name": after_given,
        "given name before a name": before & pl.col("given_name"),
    }
