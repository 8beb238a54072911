"""A second index with the reports as masking leaves them, so that no query on it can depend on a name.

It follows the live index by the engine's sequence numbers, so it misses no write, whoever made it.
"""

from collections.abc import Iterator
from dataclasses import replace
from math import inf

import orjson
import polars as pl

from analyzers.errors import UnavailableError
from analyzers.text.analysis import skipping
from analyzers.text.corpus import Corpus
from analyzers.text.masking.masker import MARKS
from indexer.engine import bulk
from indexer.engine.engine import Json
from indexer.engine.writing import write_all
from indexer.site.catalog import Copied, Schema
from indexer.site.records import STORED_FIELDS, frame_of_hits
from indexer.site.site import Live, Site
from indexer.site.themes import THEMES
from indexer.sync.documents import as_json, read_from_text
from indexer.sync.mapping import index_body
from indexer.sync.publishing import has_loaded, with_rules
from indexer.sync.rule_set import RuleSet
from indexer.sync.themes import fill_themes
from queries.privacy.gate import personal_columns
from queries.privacy.masking import masker_of, masking_fingerprint
from queries.search.selection import category_paths

# A visitor may wait for a sync and for a few seconds of copying, but not for a retraining.
_PATIENCE_SECONDS, _QUICK_WRITES = 5, 5_000
# With the shown categories, all that is copied as it is. The events and any new field are left out.
_AS_THEY_ARE = ["id", "source", "date", "content_hash", THEMES]


def current_copy(site: Site) -> Live:
    """Catches up if that is quick. It never gives a copy that lacks a change, or was masked otherwise."""
    if copy := _if_current(site.live()):
        return copy
    try:
        with site.locked(_PATIENCE_SECONDS):
            copy = update_copy(site, _QUICK_WRITES)
    except TimeoutError:
        copy = None
    if copy is None:
        raise UnavailableError(
            "The masked copy of the reports is not up to date yet. The next sync renews it. Try again in a "
            "few minutes."
        )
    return copy


def update_copy(site: Site, most_writes: float = inf) -> Live | None:
    """None if that would take more writes, or if a run has yet to finish publishing the rules."""
    with site.locked():
        live, catalog = site.live(), site.masked_catalog
        site.check_ours(live)
        # First, since an older copy may hold erased reports, and what follows may fail or find no work.
        catalog.clear_leftovers()
        copy = _find(site)
        if copy and _copied(copy).built != live.record.built:
            catalog.delete_all()
        rules = site.store.read(RuleSet)
        if rules.made_from != live.record.rules_from:
            return None
        if (current := _if_current(live)) and has_loaded(current, rules):
            return current
        wanted = _wanted(live)
        live.engine.refresh(live.index)
        columns = shown_columns(live)
        if not (copy and _copied(copy).is_masked_like(wanted) and copy.record.columns == columns):
            copy = None
        written = {"range": {"_seq_no": {"gt": min(_copied(copy).writes)}}} if copy else {"match_all": {}}
        if (count := live.engine.count(live.index, written)) > most_writes:
            return None
        draft = _with_rules(live, copy, rules) if copy else _empty_copy(live, columns, rules)
        with site.progress.step("Masking reports", count) as advance:
            write_all(draft.engine, draft.index, _masked(live, columns, written))
            advance(count)
        _delete_gone(live, draft)
        fill_themes(draft)
        catalog.put_record(draft.index, draft.record.model_copy(update={"copied": wanted}))
        if not copy or copy.index != draft.index:
            before = _find(site)
            catalog.swap(before.index if before else None, draft.index)
            catalog.clear_leftovers()
        return draft


def _find(site: Site) -> Live | None:
    found = site.masked_catalog.live()
    return Live(site, *found) if found else None


def _copied(copy: Live) -> Copied:
    return copy.record.copied or Copied()


def _if_current(live: Live) -> Live | None:
    copy = _find(live.site)
    if copy is None or _copied(copy) != _wanted(live):
        return None
    return _like(live, copy.index, copy.record.columns)


def _like(live: Live, index: str, columns: Schema) -> Live:
    return replace(live, index=index, record=live.record.model_copy(update={"columns": columns}))


def _wanted(live: Live) -> Copied:
    stats = live.engine.client.request("GET", f"/{live.index}/_stats/docs", level="shards")
    shards = stats["indices"][live.index]["shards"]
    return Copied(
        built=live.record.built,
        masking=masking_fingerprint(live),
        rules_from=live.record.rules_from,
        writes=[max(own["seq_no"]["max_seq_no"] for own in shards[number]) for number in sorted(shards)],
    )


def shown_columns(live: Live) -> Schema:
    """As in a masked export: a date may be one of birth, and free text is not masked."""
    columns = live.record.columns
    shown = set(category_paths(columns)) - personal_columns(live)
    return columns.without([path for path in columns.paths() if path not in shown])


def _empty_copy(live: Live, columns: Schema, rules: RuleSet) -> Live:
    site, engine = live.site, live.engine
    copy = _like(live, site.masked_catalog.new_name(), columns)
    filters = engine.synonym_filters(copy.index, rules.solr())
    body = index_body(engine, copy.record, live.model.manifest.dimensions, filters, site.settings)
    body["settings"]["analysis"] = skipping(MARKS, body["settings"]["analysis"])
    engine.client.request("PUT", f"/{copy.index}", body)
    return copy


def _with_rules(live: Live, copy: Live, rules: RuleSet) -> Live:
    index = copy.index
    if _copied(copy).rules_from != rules.made_from or not has_loaded(copy, rules):
        index = with_rules(copy, rules, live.site.masked_catalog.new_name())
    draft = _like(live, index, copy.record.columns)
    draft.record.copied = copy.record.copied  # Setting themes stores this record.
    return draft


def _masked(live: Live, columns: Schema, query: Json) -> Iterator[bulk.Action]:
    """The vector, `affirmed` and all else that follows from the text are worked out from the masked one."""
    masker = masker_of(live)
    groups = {"labels": columns.labels, "fields": columns.fields, "predicted": columns.predicted}
    body = {"query": query, "_source": [*STORED_FIELDS, *_AS_THEY_ARE, *groups]}
    for hits in live.engine.scan(live.index, body):
        reports = frame_of_hits(hits, Schema())
        reports = reports.select("date", text=masker(reports["text"]))
        unmarked = reports["text"].str.replace_many({mark: " " * len(mark) for mark in MARKS})
        read = read_from_text(live.site, live.model, reports, Corpus.of(unmarked))
        fields = pl.concat([reports, *read], how="horizontal")
        for hit, masked in zip(hits, as_json(fields), strict=True):
            whole, document = hit["_source"], orjson.loads(masked)
            document |= {name: whole[name] for name in _AS_THEY_ARE if name in whole}
            for group in groups.keys() & whole.keys():
                document[group] = {name: own for name, own in whole[group].items() if name in groups[group]}
            yield bulk.put(hit["_id"], document)


def _delete_gone(live: Live, copy: Live) -> None:
    def keys(own: Live) -> set[str]:
        return {hit["_id"] for hits in own.engine.scan(own.index, {"_source": False}) for hit in hits}

    if copy.engine.count(copy.index) != live.engine.count(live.index):
        write_all(copy.engine, copy.index, map(bulk.delete, keys(copy) - keys(live)))
