"""What the words themselves tell: which name a harm, which could name a thing, and which are denied."""

import tomllib
from collections.abc import Sequence
from importlib.resources import files

import numpy as np
import polars as pl

from analyzers.text.grammar.dictionary import EVERYDAY, HARDLY_USED, general_frequency, lemmas
from analyzers.text.grammar.grammar import grammar_of
from analyzers.text.negation.marker import Marker
from queries.alerts.detection.families import NO_FAMILY
from queries.alerts.detection.finding import Term
from queries.alerts.detection.pasted import Mask
from queries.alerts.detection.postings import Integers
from queries.alerts.detection.timeline import Timeline
from synonyms.terminologies.terminology import Terminology, known_terms

# Most shorter words that are new to a site are abbreviations.
SHORTEST_NAME = 5
# An abbreviation's full word is in this many earlier reports at least.
FEWEST_FULL_WORDS = 10


class Vocabulary:
    """`general`, `could_be_noun` and `is_harm_word` are by word, and the other arrays by token."""

    def __init__(self, timeline: Timeline, marker: Marker, terminologies: Sequence[Terminology]) -> None:
        self._timeline = timeline
        corpus, language = timeline.sentences, timeline.language
        self._words = words = pl.Series(corpus.words, dtype=pl.String)
        has_forms = bool(grammar_of(language).noun_endings)
        headwords = lemmas(words, language).fill_null(words) if has_forms else words
        self.general = general_frequency(words, language).to_numpy()
        self.could_be_noun = _could_be_noun(words, headwords, language)
        self.is_denied = marker.denied(corpus)
        is_term, self._begins_harm = self._in_terminologies(terminologies)
        self.is_harm_word = is_term | _is_general_harm(words, headwords, language)
        self._is_harm_alone = self.is_harm_word[corpus.tokens]
        self.is_harm = self._is_harm_alone | self._begins_harm | np.roll(self._begins_harm, 1)

    def _in_terminologies(self, terminologies: Sequence[Terminology]) -> tuple[Mask, Mask]:
        """The words that are a harm, and the tokens at which a harm of two words begins."""
        timeline, words = self._timeline, self._words
        corpus, begins = timeline.sentences, np.zeros(len(timeline.written_family), np.bool_)
        if not terminologies:
            return np.zeros(len(words), np.bool_), begins
        is_content = timeline.written_family != NO_FAMILY
        starts = np.flatnonzero(is_content[:-1] & is_content[1:] & (np.diff(corpus.text_of_token) == 0))
        pairs = words.gather(corpus.tokens[starts]) + " " + words.gather(corpus.tokens[starts + 1])
        known = list(
            known_terms(terminologies, [*words, *pairs.unique()], timeline.language, harms_only=True)
        )
        begins[starts] = pairs.is_in(known).to_numpy()
        return words.is_in(known).to_numpy(), begins

    def names_harm(self, term: Term, uses: Integers) -> bool:
        """A phrase must be a harm as a whole, or it is only a new way to mention one of its words."""
        is_harm = self.is_harm if len(term) == 1 else self._begins_harm
        return _mostly(is_harm[uses] & ~self.is_denied[uses])

    def denies_harm(self, uses: Integers) -> bool:
        return _mostly(self.is_harm[uses] & self.is_denied[uses])

    def harm_phrase(self, uses: Integers) -> Term | None:
        """The harm of two words that a word mostly stands in, if it is no harm by itself."""
        starts = np.where(self._begins_harm[uses], uses, uses - 1)
        starts = starts[self._begins_harm[starts] & ~self._is_harm_alone[uses]]
        pairs, counts = np.unique(
            self._timeline.written_family[starts[:, None] + [0, 1]], axis=0, return_counts=True
        )
        return tuple(pairs[counts.argmax()].tolist()) if counts.max(initial=0) > len(uses) / 2 else None

    def usual_word(self, uses: Integers) -> int:
        words, counts = np.unique(self._timeline.sentences.tokens[uses], return_counts=True)
        return int(words[counts.argmax()])

    def could_name_a_thing(self, word: int) -> bool:
        return bool(self.could_be_noun[word]) and len(self._words[word]) >= SHORTEST_NAME

    def is_coined(self, word: int) -> bool:
        """As a brand is."""
        return self.could_name_a_thing(word) and bool(self.general[word] < HARDLY_USED)

    def is_abbreviation(self, word: int, start: int) -> bool:
        """Whether it is a word of the reports before that row, with letters left out."""
        if self.general[word] >= EVERYDAY:
            return False
        timeline, letters = self._timeline, map(pl.escape_regex, self._words[word])
        families = timeline.family_of_word[self._words.str.contains("^" + ".*".join(letters)).to_numpy()]
        families = families[(families != NO_FAMILY) & (families != timeline.family_of_word[word])]
        return bool((timeline.families.count(families, 0, start) >= FEWEST_FULL_WORDS).any())


def _mostly(flags: Mask) -> bool:
    return bool(flags.sum() > len(flags) / 2)


def _could_be_noun(words: pl.Series, headwords: pl.Series, language: str) -> Mask:
    """All letters, no adverb, and no other form than a plural."""
    grammar = grammar_of(language)
    is_noun = words == headwords
    for singular, plural in grammar.noun_endings:
        is_noun |= words == headwords.str.strip_suffix(singular) + plural
    for ending in grammar.adjective_endings:
        is_noun &= ~words.str.ends_with(ending)
    return (is_noun & words.str.contains(r"^\p{L}+$")).to_numpy()


def _is_general_harm(words: pl.Series, headwords: pl.Series, language: str) -> Mask:
    lists = tomllib.loads((files(__package__) / "harms.toml").read_text(encoding="utf-8"))
    if language not in lists:
        return np.zeros(len(words), np.bool_)
    listed, endings, exceptions = (
        lists[language][part].split() for part in ("words", "endings", "exceptions")
    )
    by_ending = words.str.contains(f"...(?:{'|'.join(endings)})$") & ~words.is_in(exceptions)
    return (by_ending | words.is_in(listed) | headwords.is_in(listed)).to_numpy()
