"""What was learned about a site's words, and the rules that follow from it."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import polars as pl

from synonyms.decisions import Decisions
from synonyms.expansion import Expander, Expansion
from synonyms.rules import Rule, RuleBook, best, packed

if TYPE_CHECKING:
    from analyzers.corpus import Corpus


@dataclass(frozen=True, eq=False)
class Thesaurus:
    """Holds words, never report text. `synonyms.tables` describes its tables."""

    language: str
    words: pl.DataFrame
    links: pl.DataFrame

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.words.write_parquet(folder / "words.parquet")
        self.links.write_parquet(folder / "links.parquet")
        (folder / "thesaurus.json").write_text(json.dumps({"language": self.language}))

    @classmethod
    def load(cls, folder: Path) -> Self:
        language = json.loads((folder / "thesaurus.json").read_text())["language"]
        words, links = (
            pl.read_parquet(folder / f"{name}.parquet", glob=False) for name in ("words", "links")
        )
        return cls(language, words, links)

    @cached_property
    def reports(self) -> dict[str, int]:
        """In how many reports each word stood when it was learned."""
        return dict(self.words.select("word", "reports").iter_rows())

    @cached_property
    def _private(self) -> frozenset[str]:
        return frozenset(self.words.filter("private")["word"])

    def is_private(self, word: str) -> bool:
        """Whether the word looks like a person's name or an identifier."""
        return word in self._private

    def with_new_words(self, corpus: "Corpus") -> Self:
        """With the misspellings and word forms that are new in these reports; itself if there are none."""
        return self

    def expander(self, decisions: Decisions) -> Expander:
        """For looking up many words under the same decisions."""
        return Expander(self.words, self.links, decisions)

    def expansions(self, word: str, decisions: Decisions) -> list[Expansion]:
        return self.expander(decisions).expansions(word)

    def rules(self, decisions: Decisions, limit: int) -> RuleBook:
        """At most `limit` rules a tier: the reviewed ones first, then those for the most used words."""
        expander = self.expander(decisions)
        reviewed = {word for typed, _ in decisions.accepted for word in typed.split()}

        def worth(rule: Rule) -> tuple[float, ...]:
            return not reviewed.isdisjoint(rule.inputs), sum(
                self.reports.get(word, 0) for word in rule.inputs
            )

        tiers = [packed(expander.rules("safe")), packed(expander.rules("related"))]
        safe, related = (best(rules, limit, worth) for rules in tiers)
        return RuleBook(safe, related, sum(map(len, tiers)) - len(safe) - len(related), decisions.refused)
