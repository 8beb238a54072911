"""People's decisions on synonyms, in one file that they can read, edit and keep in git."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import permutations, product
from pathlib import Path
from typing import Literal, NamedTuple, Self

import polars as pl

from analyzers.tokens import as_words, written_tokens
from synonyms.errors import DecisionsError

DECISIONS_FILE = "reviewed-synonyms.txt"
HEADER = """\
# Reviewed synonyms. They win over what Incidex learns, and a later line wins over an earlier one.
#   hives, urticaria     each finds the other
#   patient => pt        the left finds the right, but not the reverse
#   left != right        neither ever finds the other
"""
MOST_TERMS = 100

Verdict = Literal[",", "=>", "!="]
Pair = tuple[str, str]
_PIECE = re.compile(r"\\.|=>|!=|.")


@dataclass(frozen=True)
class Decisions:
    """Pairs of a typed and a found term, as tokens joined by spaces. `refused` names unusable terms."""

    accepted: frozenset[Pair] = frozenset()
    rejected: frozenset[Pair] = frozenset()
    refused: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.parse(read_lines(path), path.name) if path.exists() else cls()

    @classmethod
    def parse(cls, lines: Iterable[str], file_name: str = DECISIONS_FILE) -> Self:
        parsed = list(_parse(lines, file_name))
        terms = _as_terms({written for line in parsed for written in line.left + line.right})
        verdicts: dict[Pair, bool] = {}
        refused = []
        for line in parsed:
            refused += [
                f"{line.place}: {written!r} has no letter or digit, so it cannot be searched for."
                for written in line.left + line.right
                if not terms[written]
            ]
            for typed, found in line.pairs():
                if terms[typed] and terms[found] and terms[typed] != terms[found]:
                    verdicts[terms[typed], terms[found]] = line.verdict != "!="
        accepted = frozenset(pair for pair, is_accepted in verdicts.items() if is_accepted)
        return cls(accepted, frozenset(verdicts) - accepted, refused)


class _Line(NamedTuple):
    place: str
    verdict: Verdict
    left: list[str]
    right: list[str]

    def pairs(self) -> list[Pair]:
        if self.verdict == ",":
            return list(permutations(self.left, 2))
        forward = list(product(self.left, self.right))
        return forward if self.verdict == "=>" else [*forward, *product(self.right, self.left)]


def read_lines(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        raise DecisionsError(f"Cannot read {path}. It must be a text file saved as UTF-8.") from error


def decision_line(first: str, verdict: Verdict, second: str) -> str:
    """The line that records a decision on two terms, whatever characters they hold."""
    terms = _as_terms({first, second})
    for written in (first, second):
        if not terms[written]:
            raise DecisionsError(f"{written!r} has no letter or digit, so it cannot be searched for.")
    if terms[first] == terms[second]:
        raise DecisionsError(f"{first!r} and {second!r} are the same to a search. Name two different terms.")
    left, right = (terms[written].replace(",", "\\,") for written in (first, second))
    return f"{left}, {right}" if verdict == "," else f"{left} {verdict} {right}"


def record(path: Path, lines: list[str]) -> None:
    """Appends the lines, moving any that the file has already. All else stays as people wrote it."""
    fresh = [line.strip() for line in lines if line.strip()]
    moved = {line for line in fresh if not line.startswith("#")}
    earlier = read_lines(path) if path.exists() else HEADER.split("\n")
    kept = "\n".join(line for line in earlier if line.strip() not in moved).rstrip("\n")
    draft = path.with_suffix(".part")
    draft.write_text("\n".join([kept, *fresh, ""]), encoding="utf-8")
    draft.replace(path)


def _parse(lines: Iterable[str], file_name: str) -> Iterator[_Line]:
    for number, text in enumerate(lines, 1):
        if text.strip() and not text.lstrip().startswith("#"):
            yield _parse_line(text, f"{file_name}, line {number}")


def _parse_line(text: str, place: str) -> _Line:
    verdict: Verdict = ","
    sides = [[""]]
    for piece in _PIECE.findall(text):
        if piece in ("=>", "!="):
            verdict = piece
            sides.append([""])
        elif piece == ",":
            sides[-1].append("")
        else:
            sides[-1][-1] += piece[-1]
    left, *others = ([term.strip() for term in side if term.strip()] for side in sides)
    if len(others) > 1 or not all([left, *others]):
        raise DecisionsError(f"{place} is not a rule. Write `a, b` or `a => b` or `a != b`.")
    if sum(map(len, sides)) > MOST_TERMS:
        raise DecisionsError(f"{place} has more than {MOST_TERMS} terms. Split it into several lines.")
    return _Line(place, verdict, left, others[0] if others else [])


def _as_terms(written: set[str]) -> dict[str, str]:
    texts = pl.Series(list(written), dtype=pl.String)
    tokens = written_tokens(texts).to_list()
    spellings = pl.Series(list({token for line in tokens for token in line}), dtype=pl.String)
    words = dict(zip(spellings, as_words(spellings), strict=True))
    return {text: " ".join(words[token] for token in line) for text, line in zip(texts, tokens, strict=True)}
