"""A parsed query as the engine's keyword queries."""

from dataclasses import dataclass

from indexer.engine.engine import Json
from queries.expansion import literally
from queries.filters import any_of
from queries.syntax import And, Node, Or, Side, Term, Wildcard
from synonyms.expansion import Expansion


@dataclass(frozen=True)
class Keywords:
    node: Node
    expansions: dict[Term, list[Expansion]]
    related: bool

    @property
    def field(self) -> str:
        return "text.related" if self.related else "text"

    def query(self, *, expanded: bool, whole: bool = False) -> Json:
        """With `whole`, words side by side must all be there."""
        return self._query(self.node, expanded, whole)

    def _query(self, node: Node, expanded: bool, whole: bool) -> Json:
        if isinstance(node, Wildcard):
            return {"wildcard": {self.field: {"value": node.pattern}}}
        if isinstance(node, Term):
            return self._term(node, self.field) if expanded else literally(node.text)
        parts = [self._query(part, expanded, whole) for part in node.parts]
        if isinstance(node, Or) or (isinstance(node, Side) and not whole):
            return any_of(parts)
        safe = Keywords(node, self.expansions, related=False)
        excluded = [safe._query(part, True, False) for part in node.excluded] if isinstance(node, And) else []
        return {"bool": {"must": parts, "must_not": excluded}}

    def _term(self, term: Term, field: str) -> Json:
        if len(term.words) == 1 and not term.quoted:
            return {"match": {field: term.text}}  # The engine's own rules, so Kibana finds the same.
        spellings = [term.text, *(added.term for added in self.expansions.get(term, []))]
        return any_of([literally(spelling, field) for spelling in spellings])
