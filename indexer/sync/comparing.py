"""What one delivery would do to the site, row by row."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property

import polars as pl

from indexer.site.records import Report, day_of, spare_key
from indexer.site.site import Site
from indexer.sync.delivery import Delivery, SyncOptions
from indexer.sync.erased import Erased
from indexer.sync.identity import Evidence, Matches, Rows, match_by_content, match_by_id, match_renamed_source
from indexer.sync.stored import DAY, Days, Stored
from indexer.sync.versions import Versions

# Up to this many stored reports in a file's period are all read; of more, only those of the rows' days.
MOST_NEIGHBOURS = 20_000
# An engine allows as few as 1,024 clauses in a query.
_MOST_STRETCHES = 500
# When one of these is corrected, a file's rows may get other keys.
_IDENTIFYING = {"id", "text", "date", "date_format"}


@dataclass
class Change:
    delivery: Delivery
    written: pl.DataFrame  # Under the keys that they will have.
    before: dict[str, Report] = field(default_factory=dict)  # What is overwritten or deleted, by key.
    former_keys: dict[str, str] = field(default_factory=dict)  # Of the written reports that are not new.
    deleted: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)  # By a different report.
    unchanged: int = 0
    skipped: list[Report] = field(default_factory=list)  # Old versions, under the keys of their reports.
    erased: int = 0
    moved: int = 0
    withdrawn: int = 0  # Deleted since their file is now read by other choices.
    renamed: list[str] = field(default_factory=list)  # New keys, of reports whose id was in use.
    doubts: list[str] = field(default_factory=list)  # Stored reports that may now be there twice.
    rewritten: list[str] = field(default_factory=list)
    revived: list[str] = field(default_factory=list)  # An earlier version, or a deleted report, is back.
    rank: int | None = None

    def blanked(self) -> list[str]:
        """The reports that had a text, and are left without."""
        keys = self.written.filter(text="")["key"]
        return [key for key in keys if key in self.before and self.before[key]["text"]]


class Comparison:
    def __init__(
        self,
        site: Site,
        options: SyncOptions,
        delivery: Delivery,
        stored: Stored,
        versions: Versions,
        erased: Erased,
    ) -> None:
        self.site, self.options, self.delivery = site, options, delivery
        self.stored, self.versions, self.erased = stored, versions, erased
        self.choices = delivery.changed_choices(site.settings.time_zone)
        source = site.settings.sources.get(delivery.source)
        self.keeps_both = options.keep_both or bool(source and source.reused_ids)
        self.fresh = stored.lacking(delivery.reports)
        self.change = Change(delivery, self.fresh, unchanged=len(delivery.reports) - len(self.fresh))

    def run(self) -> Change:
        change = self.change
        if self.fresh.is_empty():
            return change
        rows = self._rows(self.erased.suspects(self.fresh, every_day=self._dates_changed))
        is_first = self.stored.live is None and self.stored.written.is_empty()
        if not is_first or self.fresh["key"].is_duplicated().any():
            rows = dict(enumerate(self.fresh.iter_rows(named=True)))
        erased = {number for number, row in rows.items() if self.erased.is_by_key(row)}
        skipped = {} if is_first else self._old_versions(_without(rows, erased))
        matches = Matches() if is_first else self._match(_without(rows, {*erased, *skipped}))
        ids_changed = bool(matches.moves) or "id" in self.choices or self.versions.were_renumbered()
        for number, row in matches.other_rows(_without(rows, {*erased, *skipped})).items():
            if self.erased.is_by_content(row, ids_changed, self._dates_changed):
                erased.add(number)
        skipped |= self._from_older_file(_without(rows, {*erased, *skipped}), matches)
        change.erased = len(erased)
        change.skipped = [rows[number] | {"key": key} for number, key in skipped.items()]
        left_out = {*erased, *skipped}
        self._write(_without(rows, left_out), matches, left_out)
        return change

    def _rows(self, which: pl.Series) -> Rows:
        return dict(zip(which.arg_true(), self.fresh.filter(which).iter_rows(named=True), strict=True))

    @property
    def _dates_changed(self) -> bool:
        return bool(self.choices & {"date", "date_format"})

    @cached_property
    def _hashes(self) -> set[str]:
        return set(self.delivery.reports["content_hash"])

    @cached_property
    def _withdrawn(self) -> dict[str, Report]:
        """What this same file added before, when it was read by choices that are now corrected."""
        earlier = self.delivery.earlier
        if (
            self.delivery.complete
            or not earlier
            or not self.choices & _IDENTIFYING
            or "sheet" in self.choices
        ):
            return {}
        own = self.stored.with_values("key", self.versions.added_by(self.delivery) - self._changed_later)
        return {report["key"]: report for report in own if report["content_hash"] not in self._hashes}

    @cached_property
    def _changed_later(self) -> set[str]:
        return self.versions.changed_after(self.delivery)

    def _free(self, reports: list[Report]) -> list[Report]:
        """Those that no unchanged row stands for."""
        unique = {report["key"]: report for report in reports if report["key"] not in self._withdrawn}
        return [report for report in unique.values() if report["content_hash"] not in self._hashes]

    def _old_versions(self, rows: Rows) -> dict[int, str]:
        if self.delivery.complete or self.delivery.is_put or self.options.force or self.choices:
            return {}

        def is_news(row: Report) -> bool:
            return not self.erased.is_by_content(row, False, False)

        old, self.change.rank = self.versions.old_ones(rows, self.delivery.reports["content_hash"], is_news)
        return old

    def _from_older_file(self, rows: Rows, matches: Matches) -> dict[int, str]:
        if self.delivery.complete or (self.options.force and self.delivery.by_hand):
            return {}
        later, found = self._changed_later, matches.edits | matches.moves
        keys = {number: found.get(number, row)["key"] for number, row in rows.items()}
        # A different report under a used id is no version of it, unless this file lost to it before.
        clashes = {} if self.delivery.earlier else matches.clashes
        return {number: key for number, key in keys.items() if key in later and number not in clashes}

    def _match(self, rows: Rows) -> Matches:
        delivery = self.delivery
        if not rows:
            return Matches()
        orphans = list(self.stored.sources() - {*self.site.settings.sources, delivery.source})
        named = self.stored.with_values("id", (row["id"] for row in rows.values()))
        own = self._free([report for report in named if report["source"] == delivery.source])
        evidence = Evidence(
            rows=len(delivery.reports),
            unchanged=self.change.unchanged,
            ids_are_sure=delivery.complete or (bool(self.choices - {"sheet"}) and not self._is_renumbered),
            ids_are_reused=self.keeps_both,
            id_column_changed=self.versions.id_column_changed(delivery),
            neighbours=cache(lambda: self._free(self._neighbours(rows, [delivery.source, *orphans]))),
            repeats_export=self._repeats_export,
        )
        if delivery.columns.id:
            matches = match_by_id(rows, own, evidence)
            theirs = matches.other_reports(report for report in named if report["source"] in orphans)
            matches.moves |= match_renamed_source(matches.other_rows(rows), theirs)
        else:
            matches = match_by_content(rows, own, evidence)
        for number in [n for n, report in matches.edits.items() if report["source"] != delivery.source]:
            matches.moves[number] = matches.edits.pop(number)
        return matches

    @property
    def _is_renumbered(self) -> bool:
        """Ids that are reused tell no report for sure either."""
        return bool(self.choices & {"id", "sheet"}) or self.keeps_both

    def _neighbours(self, rows: Rows, sources: list[str]) -> list[Report]:
        # All reports without a date are each other's neighbours: too many to read for a single one.
        is_alone = self.delivery.is_put and self.fresh["date"].has_nulls()
        if is_alone or self.stored.count(sources) == self.change.unchanged:
            return []
        period = _stretches(self.delivery.reports, most=1)
        is_small = self.stored.count(sources, period) + len(self.stored.written) <= MOST_NEIGHBOURS
        stretches = period if is_small else _stretches(self.fresh[list(rows)], _MOST_STRETCHES)
        reports = self.stored.dated(sources, stretches).to_dicts()
        # Of the days around the period, only a report that a change of time zone put there.
        first, last = next((days for days in period if days), ("", ""))
        is_shifted = "time_zone" in self.choices or self.versions.time_zone_changed(self.site, self.delivery)
        return [own for own in reports if is_shifted or first <= (day_of(own) or first) <= last]

    def _repeats_export(self, sure: set[str], unsure: set[str]) -> Callable[[Report], bool]:
        if self.delivery.complete or self.choices:
            return lambda _: True
        repeated = self.versions.repeated_exports(
            self._hashes, sure, unsure, bool(sure or self.change.unchanged)
        )
        return lambda report: report["key"] in repeated

    def _write(self, rows: Rows, matches: Matches, left_out: set[int]) -> None:
        """Gives each row its key."""
        change = self.change
        edits, moves, clashes = (
            _without(own, left_out) for own in (matches.edits, matches.moves, matches.clashes)
        )
        leaving = {report["key"]: report for report in moves.values()} | self._withdrawn
        if not self.keeps_both:  # The plan holds such a delivery, unless it is forced.
            edited = {report["key"] for report in edits.values()}
            replacing = {report["key"]: n for n, report in clashes.items() if report["key"] not in edited}
            edits |= {number: clashes[number] for number in replacing.values()}
            change.replaced = sorted(replacing)
        keys = {number: report["key"] for number, report in edits.items()}
        keys |= self._new_keys(_without(rows, set(edits)), set(leaving))
        ids = {n: own["id"] for n, own in edits.items() if own["id"] != rows[n]["id"]}
        if self.delivery.columns.id is None:
            ids |= {n: rows[n]["id"] + keys[n].removeprefix(rows[n]["key"]) for n in rows if n not in edits}
        number = pl.int_range(pl.len())
        change.written = self.fresh.with_columns(
            key=number.replace_strict(keys, default=pl.col("key"), return_dtype=pl.String),
            id=number.replace_strict(ids, default=pl.col("id"), return_dtype=pl.String),
        ).filter(~number.is_in(list(left_out)))
        change.before = leaving | {report["key"]: report for report in edits.values()}
        change.deleted = sorted(leaving.keys() - set(keys.values()))
        change.moved = len(moves)
        change.withdrawn = len(self._withdrawn.keys() & set(change.deleted))
        change.former_keys = {keys[n]: own["key"] for n, own in (edits | moves).items() if n not in clashes}
        change.rewritten = sorted(own["key"] for own in _without(matches.rewrites, left_out).values())
        change.doubts = sorted(own["key"] for own in _without(matches.doubts, {*left_out, *edits}).values())
        if self.delivery.columns.id:
            change.renamed = [keys[n] for n in rows if n not in edits and keys[n] != rows[n]["key"]]
        if not (self.delivery.complete or self.delivery.is_put or self.choices - {"time_zone"}):
            change.revived = self.versions.revived(self.delivery, change.written, set(change.former_keys))

    def _new_keys(self, rows: Rows, leaving: set[str]) -> dict[int, str]:
        """A row's own key if that is free, or else one with its year."""
        wanted = {n: (row["key"], f"{row['key']}~{(day_of(row) or '2')[:4]}") for n, row in rows.items()}
        stored = self.stored.with_values("key", (key for keys in wanted.values() for key in keys))
        taken, keys = {report["key"] for report in stored} - leaving, {}
        for number, (own, with_year) in wanted.items():
            free = (key for key in (own, with_year) if key not in taken and not self.erased.has_key(key))
            keys[number] = next(free, None) or spare_key(own)
            taken.add(keys[number])
        return keys


def _without(rows: Rows, numbers: set[int]) -> Rows:
    return {number: row for number, row in rows.items() if number not in numbers}


def _stretches(reports: pl.DataFrame, most: int) -> list[Days]:
    """At most so many that hold all their days, and one for those without a date."""
    days = reports.select(DAY.drop_nulls().unique().sort()).to_series().to_list()
    size = len(days) // most + 1
    stretches = [(days[start], days[start : start + size][-1]) for start in range(0, len(days), size)]
    return [*stretches, None] if reports["date"].has_nulls() else [*stretches]
