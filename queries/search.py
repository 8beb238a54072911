"""Ranked search: keywords decide what matches; BM25, the typed words and the vector decide the order."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from indexer.engine.engine import Json
from indexer.site import Live
from queries.errors import QueryError
from queries.expansion import ExpandedTerm, counted, expansions_of
from queries.filters import Filters, any_of
from queries.highlights import highlighting, spans
from queries.keywords import Keywords
from queries.reports import Report, cosine, hits_of, stored, vector_of
from queries.syntax import Term, is_plain, leaves, parse

MOST_HITS = 1_000
DEEPEST_HIT = 10_000
LEAST_SIMILARITY = 0.3

_CANDIDATES = 100
_VECTOR_WEIGHT = 3.0
_LITERAL_WEIGHT = 0.2
# More than BM25 and the vector can add up to, so each step is a rank of its own.
_STEP = 20


class Hit(Report):
    """One that is found by `meaning` has none of the words and is no match."""

    score: float
    found_by: Literal["words", "expansion", "meaning"]
    highlights: list[tuple[int, int]]


class SearchResults(BaseModel):
    query: str
    matches: int = 0
    hits: list[Hit] = []
    expansions: list[ExpandedTerm] = []
    used_vector: bool = False


def search(
    live: Live,
    query: str,
    filters: Filters | None = None,
    *,
    limit: int = 10,
    offset: int = 0,
    related: bool = False,
) -> SearchResults:
    if not (1 <= limit <= MOST_HITS and 0 <= offset <= DEEPEST_HIT - limit):
        raise QueryError(f"Ask for 1 to {MOST_HITS:,} reports, among the first {DEEPEST_HIT:,}.")
    clauses, node = (filters or Filters()).clauses(live.record.columns), parse(query)
    if node is None:
        return SearchResults(query=query)
    wanted = [leaf for leaf in leaves(node) if isinstance(leaf, Term)]
    keywords = Keywords(node, expansions_of(live, node), related)
    vector = vector_of(live, " ".join(term.text for term in wanted))
    matches, hits = _matches(live, query, keywords, clauses, vector, {"size": limit, "from": offset})
    if vector is not None and is_plain(node) and matches < offset + limit:
        others = [*clauses, {"bool": {"must_not": _matching(query, keywords)}}]
        hits += _by_meaning(live, vector, others)[max(offset - matches, 0) : offset + limit - matches]
    expansions = counted(live, keywords.expansions, wanted, related, clauses)
    return SearchResults(
        query=query, matches=matches, hits=hits, expansions=expansions, used_vector=vector is not None
    )


def _has_id(query: str) -> Json:
    return {"term": {"id": query.strip()}}


def _matching(query: str, keywords: Keywords) -> Json:
    return any_of([keywords.query(expanded=True), _has_id(query)])


def _matches(
    live: Live,
    query: str,
    keywords: Keywords,
    clauses: list[Json],
    vector: NDArray[np.float32] | None,
    page: Json,
) -> tuple[int, list[Hit]]:
    """BM25 has no scale of its own, so a first search finds the best score to divide by."""
    matching, literal = _matching(query, keywords), keywords.query(expanded=False)
    by_keywords = {"bool": {"must": matching, "filter": clauses}}
    body = {"query": by_keywords, "size": _CANDIDATES, "_source": False, "track_total_hits": True}
    best = live.engine.search(live.index, body)["hits"]
    if not best["hits"]:
        return 0, []
    scale = 1 / (best["max_score"] or 1)
    rewards = [
        {"bool": {"must": literal, "boost": _LITERAL_WEIGHT * scale, "_name": "words"}},
        {"constant_score": {"filter": keywords.query(expanded=True, whole=True), "boost": _STEP}},
        {"constant_score": {"filter": keywords.query(expanded=False, whole=True), "boost": _STEP}},
        {"constant_score": {"filter": _has_id(query), "boost": 3 * _STEP, "_name": "id"}},
    ]
    if vector is not None:
        groups: list[Json] = [by_keywords, {"ids": {"values": [hit["_id"] for hit in best["hits"]]}}]
        nearest = [live.engine.knn_query(vector, _CANDIDATES, [group]) for group in groups]
        rewards.append({"dis_max": {"queries": nearest, "boost": 2 * _VECTOR_WEIGHT}})
    ranked = {"bool": {"must": {"bool": {"must": by_keywords, "boost": scale}}, "should": rewards}}
    highlight = highlighting(keywords.field, keywords.query(expanded=True))
    return best["total"]["value"], [
        Hit(
            **stored(hit),
            score=hit["_score"],
            found_by="words" if hit.get("matched_queries") else "expansion",
            highlights=spans(hit),
        )
        for hit in hits_of(live, {"query": ranked, "highlight": highlight, **page})
    ]


def _by_meaning(live: Live, vector: NDArray[np.float32], clauses: list[Json]) -> list[Hit]:
    body = {"query": live.engine.knn_query(vector, _CANDIDATES, clauses), "size": _CANDIDATES}
    near = [hit for hit in hits_of(live, body) if cosine(hit) >= LEAST_SIMILARITY]
    return [Hit(**stored(hit), score=cosine(hit), found_by="meaning", highlights=[]) for hit in near]
