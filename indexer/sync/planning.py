"""What a run is about to do. Making a plan changes nothing."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import groupby

import polars as pl

from indexer.site.catalog import INDEX_FORMAT, Schema
from indexer.site.forgetting import forgotten
from indexer.site.holdings import check_not_lost, shortfall, shortfall_message
from indexer.site.ledger import Entry, Ledger
from indexer.site.outcome import Outcome
from indexer.site.records import combined
from indexer.site.site import Live, Site
from indexer.sources.settings import Columns, field_name
from indexer.sync import wording
from indexer.sync.comparing import Change, Comparison
from indexer.sync.deletions import deletions, sudden_blanking
from indexer.sync.delivery import Delivery, SyncOptions
from indexer.sync.erased import Erased
from indexer.sync.stored import Stored
from indexer.sync.versions import Versions

# A model that saw under a quarter of the reports is outgrown.
GROWTH_THAT_RETRAINS = 4


@dataclass
class Plan:
    site: Site
    live: Live | None
    columns: Schema
    outcome: Outcome = field(default_factory=Outcome)
    fresh: pl.DataFrame = field(default_factory=pl.DataFrame)
    gone: list[str] = field(default_factory=list)
    # With no entry, a change is held, or has nothing to note.
    changes: list[tuple[Change, Entry | None]] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)  # Labels and fields, by their paths.
    dropped_texts: list[str] = field(default_factory=list)  # The sources that lose a text column.
    missing: int = 0  # Reports that the index lost to something else.
    must_train: str | None = None
    keeps_earlier_model: bool = True
    is_put: bool = False  # Someone waits for it, so all learning and upkeep is left to the next run.

    @property
    def must_rebuild(self) -> bool:
        return self.live is not None and self.live.record.format < INDEX_FORMAT

    def settle(self, stored: Stored) -> None:
        """Takes over what was decided, and works out what follows from it."""
        fresh, self.gone = stored.net_changes()
        self.columns = self.columns.without(self.dropped)
        self.fresh, outcome = combined([fresh], self.columns), self.outcome
        outcome.updated = len(fresh.filter(pl.col("key").is_in(list(stored.hidden))))
        outcome.added = len(fresh) - outcome.updated
        outcome.deleted, outcome.deleted_ids = len(self.gone), self.gone
        indexed = self.live.engine.count(self.live.index) if self.live else 0
        outcome.reports = indexed + outcome.added - outcome.deleted
        self.missing = shortfall(self.site.store, self.site.catalog.alias, indexed) if self.live else 0
        self.must_train = self._why_train()
        self.keeps_earlier_model = not (self.dropped or self.dropped_texts)

    def _why_train(self) -> str | None:
        if self.live is None:
            return "there is no model yet"
        site, record = self.site, self.live.record
        reasons = {
            "the live model is not in this folder": not (site.models_folder / record.model).exists(),
            "the live model is damaged or from an older Incidex": not site.has_model(record.model),
            "a report must be forgotten": forgotten(site, self.live) != record.forgotten,
            "a column is left out": self.dropped or self.dropped_texts,
            "there are new columns": self.columns != record.columns,
            "the text is read from other columns": any(
                "text" in own.delivery.changed_choices(site.settings.time_zone) for own, _ in self.changes
            ),
            "the language changed": site.settings.language != record.language,
            "the negation cues changed": record.negation not in (None, site.settings.negation),
            "the entities changed": site.wanted_entities().fingerprint != record.entities_from,
            "the reports have outgrown the model": self.outcome.reports
            > GROWTH_THAT_RETRAINS * record.reports_at_build,
        }
        return next((reason for reason, holds in reasons.items() if holds), None)


def checked_live(site: Site, options: SyncOptions) -> Live | None:
    live = site.find_live()
    if live and not options.take_over:
        site.check_ours(live)
    if not (live or options.force or options.take_over):
        check_not_lost(site.store, site.catalog.alias)
    return live


def plan_update(site: Site, deliveries: list[Delivery], options: SyncOptions, who: str = "") -> Plan:
    return _Planner(site, options, who, any(own.is_put for own in deliveries)).plan_for(deliveries)


class _Planner:
    def __init__(self, site: Site, options: SyncOptions, who: str, is_put: bool) -> None:
        self.site, self.options, self.who = site, options, who
        live = checked_live(site, options)
        self.ledger = Ledger(site.store)
        self.stored, self.erased = Stored(live), Erased(site, live)
        self.versions = Versions(self.ledger if live else None, is_put)
        self.plan = Plan(site, live, self.stored.columns, is_put=is_put)

    def plan_for(self, deliveries: list[Delivery]) -> Plan:
        plan, outcome = self.plan, self.plan.outcome
        for _, group in groupby(deliveries, lambda delivery: delivery.source):
            self._take_source(list(group))
        if plan.is_put:
            plan.settle(self.stored)
            return plan
        plan.dropped = sorted({*plan.dropped, *self._left_out_by_settings()})
        if plan.dropped:
            outcome.notes.append(wording.dropped(plan.dropped))
        plan.settle(self.stored)
        if plan.missing:
            plan.missing = 0 if self.options.force else max(plan.missing - self._recovered(), 0)
        if plan.missing:
            outcome.failures.append(shortfall_message(self.site.store, plan.missing))
        return plan

    def _take_source(self, deliveries: list[Delivery]) -> None:
        outcome = self.plan.outcome
        taken: list[Change] = []
        for delivery in deliveries:
            outcome.rejected += delivery.rejected
            outcome.failures += delivery.failures
            outcome.notes += delivery.notes
            if delivery.is_known:
                self._count_known(delivery)
            elif delivery.place:
                self.stored.columns = self.stored.columns.joined(delivery.schema)
                change = Comparison(
                    self.site, self.options, delivery, self.stored, self.versions, self.erased
                ).run()
                if change.replaced and not self.options.force:
                    outcome.held[delivery.place] = wording.held(change)
                    outcome.replaced += len(change.replaced)
                    self.plan.changes.append((change, None))
                    continue
                if delivery.complete and not self.options.force and (refusal := sudden_blanking(change)):
                    outcome.failures.append(refusal)
                    continue
                if taken:
                    self._note(taken[-1])
                self._take(change)
                taken.append(change)
        if taken and self.plan.live and (deliveries[0].complete or self.options.prune) and not outcome.held:
            self._delete(deliveries, taken)
        if taken:
            self._note(taken[-1])

    def _take(self, change: Change) -> None:
        plan, delivery, outcome = self.plan, change.delivery, self.plan.outcome
        plan.columns = plan.columns.joined(delivery.schema)
        self.stored.apply(change.written, change.before.values())
        outcome.unchanged += change.unchanged
        outcome.replaced += len(change.replaced)
        outcome.skipped += len(change.skipped)
        outcome.erased += change.erased
        outcome.notes += wording.remarks(change)
        if delivery.is_put:
            self._remove(delivery.deleted, change)
        else:
            self._find_left_out(delivery)

    def _delete(self, deliveries: list[Delivery], taken: list[Change]) -> None:
        """They go on the account of the source's last delivery."""
        spared = {row["key"] for change in taken for row in change.skipped}
        present = sum(change.unchanged + len(change.written) for change in taken)
        found = deletions(self.stored, deliveries, present, spared, self.options.force)
        self.plan.outcome.failures += filter(None, [found.refusal])
        self.plan.outcome.notes += found.notes
        self._remove(found.keys, taken[-1])

    def _remove(self, keys: list[str], change: Change) -> None:
        reports = self.stored.with_values("key", keys)
        self.stored.apply(change.written.clear(), reports)
        change.before |= {report["key"]: report for report in reports}
        change.deleted += keys

    def _note(self, change: Change) -> None:
        entry = self._entry(change)
        self.plan.changes.append((change, entry))
        if entry:
            self.versions.add(entry, change.written, change.before, change.deleted)

    def _entry(self, change: Change) -> Entry | None:
        """The same content amends its earlier entry, unless it is handed in to overwrite again."""
        delivery, earlier, zone = change.delivery, change.delivery.earlier, self.site.settings.time_zone
        is_idle = not (change.deleted or (len(change.written) and not delivery.complete))
        is_amended = delivery.changed_choices(zone) or (earlier and earlier.state == "started")
        if earlier and is_idle and not is_amended:
            return None
        number = max(self.versions.entries, default=0) + 1
        if earlier and not is_idle and self._is_step_of_its_own(delivery, earlier):
            # It keeps the file's rank, and its old choices until it is finished.
            kept = {"source", "name", "place", "digest", "modified", "rank", "columns", "time_zone"}
            entry = Entry(
                **earlier.model_dump(include=kept),
                id=number,
                who=self.who,
                at=datetime.now(UTC),
                model_before=self.plan.live.record.model if self.plan.live else None,
            )
        elif earlier and (is_amended or delivery.complete or not delivery.by_hand):
            entry = earlier.model_copy(deep=True)
        else:
            entry = Entry(
                id=number,
                rank=number if change.rank is None else change.rank,
                **{
                    name: getattr(delivery, name)
                    for name in ("source", "name", "place", "digest", "modified")
                },
                who=self.who,
                at=datetime.now(UTC),
                columns=delivery.columns,
                time_zone=zone,
                can_undo=not (delivery.complete or is_idle),
                model_before=self.plan.live.record.model if self.plan.live else None,
            )
        if not entry.changed_reports:
            updated = len(change.before) - len(change.deleted)
            entry.added, entry.updated = len(change.written) - updated, updated
            entry.deleted = len(change.deleted)
            entry.can_undo = not (delivery.complete or is_idle) or entry.can_undo
        known = self.plan.live.record.columns.paths() if self.plan.live else []
        entry.new_columns += [
            path for path in delivery.schema.paths() if path not in known + entry.new_columns
        ]
        entry.header = delivery.header or entry.header
        entry.state, entry.moved = "started", entry.moved + change.moved
        entry.skipped, entry.rejected = len(change.skipped), len(delivery.rejected)
        entry.rows = change.unchanged + len(change.written)
        return entry

    def _is_step_of_its_own(self, delivery: Delivery, earlier: Entry) -> bool:
        """Another sheet is, and so is the correction of a file that others followed: `undo` must meet it."""
        choices = delivery.changed_choices(self.site.settings.time_zone)
        later = (own for own in self.versions.entries.values() if own.id > earlier.id)
        is_followed = any(own.state != "undone" and own.changed_reports for own in later)
        is_wanted = "sheet" in choices or (is_followed and bool(choices))
        return delivery.by_hand and earlier.state == "done" and is_wanted

    def _count_known(self, delivery: Delivery) -> None:
        """A file that is left in a drop folder does not undo a newer one that was taken away."""
        entry, outcome = delivery.earlier, self.plan.outcome
        assert entry
        old = sum(self.ledger.count_overwritten(entry.id, later.id) for later in delivery.gone_after)
        outcome.unchanged += entry.rows - old
        outcome.skipped += old
        if old:
            outcome.notes.append(wording.old_versions(delivery.name, old))

    def _find_left_out(self, delivery: Delivery) -> None:
        """A column that a file merely lacks stays, for the reports that have it."""
        if self.plan.live is None:
            return
        last = delivery.earlier or self.versions.last_of(delivery.source)
        offered, chosen = ({*map(field_name, own)} for own in (delivery.header, delivery.columns.names()))
        if last:
            before = {*map(field_name, last.columns.names())}
            is_same = delivery.earlier and last.columns.sheet == delivery.columns.sheet
            offered = chosen | (before if is_same else before & offered)
        self.plan.dropped += self._unnamed(offered, delivery.columns)
        unread = {*map(field_name, last.columns.text if last else [])} - {
            *map(field_name, delivery.columns.text)
        }
        if unread & offered and delivery.source not in self.plan.dropped_texts:
            self.plan.dropped_texts.append(delivery.source)
            if any(own.added and own.place != delivery.place for own in self.versions.entries.values()):
                self.plan.outcome.notes.append(wording.EARLIER_TEXTS)

    def _left_out_by_settings(self) -> list[str]:
        sources = self.site.settings.sources.values()
        return self._unnamed({field_name(name) for own in sources for name in own.columns.left_out})

    def _unnamed(self, names: set[str], *further: Columns) -> list[str]:
        """The index's labels and fields of those names that no source reads in that role."""
        in_use = {
            f"{role}.{field_name(name)}"
            for columns in [*(source.columns for source in self.site.settings.sources.values()), *further]
            for role in ("labels", "fields")
            for name in getattr(columns, role)
        }
        paths = self.plan.live.record.columns.paths() if self.plan.live else []
        return [path for path in paths if path not in in_use and path.partition(".")[2] in names]

    def _recovered(self) -> int:
        """How many of the added reports the site had before."""
        recovered = 0
        for change in (
            change for change, _ in self.plan.changes if change.delivery.place not in self.plan.outcome.held
        ):
            added = set(change.written["key"]) - change.before.keys()
            is_again = change.delivery.complete or change.delivery.earlier
            recovered += len(added if is_again else added & self.versions.recorded_keys())
        return recovered
