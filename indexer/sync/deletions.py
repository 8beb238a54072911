"""Which reports and texts a source no longer has, and whether to believe that."""

from dataclasses import dataclass, field

import polars as pl

from analyzers.messages import Message, counted
from indexer.site.records import key_of
from indexer.sync.comparing import Change
from indexer.sync.delivery import Delivery
from indexer.sync.stored import DAY, Stored

# A source that lost more than both of these at once is more likely broken than cleaned up.
USUAL_LOSS_COUNT = 10
USUAL_LOSS_SHARE = 0.25


@dataclass
class Deletions:
    keys: list[str] = field(default_factory=list)
    refusal: Message | None = None
    notes: list[Message] = field(default_factory=list)


def deletions(
    stored: Stored, deliveries: list[Delivery], present: int, spared: set[str], force: bool
) -> Deletions:
    """For all deliveries of one source, once they are applied.

    The site has `present` of their rows, and `spared` has the keys of the skipped ones.
    """
    source, complete = deliveries[0].source, deliveries[0].complete
    rows = pl.concat(delivery.reports.select("date", "content_hash") for delivery in deliveries)
    if complete and stored.count([source]) == present:
        return Deletions()
    rejected = [row for delivery in deliveries for row in delivery.rejected]
    ids = [row.id for row in rejected if row.id]
    spared = spared | {key_of(source, own) for own in ids}
    spared |= {report["key"] for report in stored.with_values("id", ids)}
    held = stored.hashes(source).with_columns(
        gone=~pl.col("content_hash").is_in(rows["content_hash"].implode())
        & ~pl.col("key").is_in(list(spared))
    )
    found = Deletions()
    if not complete:
        held = _within_period(held, rows, found.notes)
    gone = held.filter("gone")["key"].sort().to_list()
    is_partial = any(own.failures for own in deliveries) or (not complete and len(ids) < len(rejected))
    if gone and not force and (doubt := _doubt(len(gone), len(held), is_partial)):
        found.refusal = Message(
            "Nothing was deleted from the source {source}: {doubt}. "
            "If {count:,} {count:report is|reports are} really gone, run `incidex index` with --force.",
            source=source,
            doubt=doubt,
            count=len(gone),
        )
    else:
        found.keys = gone
    return found


def sudden_blanking(change: Change) -> Message | None:
    """To lose its text is to lose the report, and what a database overwrote cannot be undone."""
    if not (blanked := len(change.blanked())):
        return None
    with_text = blanked + len(change.delivery.reports.filter(pl.col("text") != ""))
    if not _is_unusual(blanked, with_text):
        return None
    return Message(
        "Nothing was taken from the source {source}: {count:,} of its reports suddenly {count:has|have} no "
        "text. If that is meant, run `incidex index` with --force.",
        source=change.delivery.source,
        count=blanked,
    )


def _is_unusual(lost: int, held: int) -> bool:
    return lost == held or lost > max(USUAL_LOSS_COUNT, USUAL_LOSS_SHARE * held)


def _doubt(gone: int, indexed: int, is_partial: bool) -> str | None:
    if _is_unusual(gone, indexed):
        return f"it suddenly lacks {gone:,} of its {counted(indexed, 'report')}"
    return "part of it could not be read" if is_partial else None


def _within_period(held: pl.DataFrame, rows: pl.DataFrame, notes: list[Message]) -> pl.DataFrame:
    """The reports in the period that a file covers. A late row far from the others does not stretch it."""
    within = DAY.is_null() & pl.lit(rows["date"].has_nulls())
    days = rows.select(day=DAY, score=1).drop_nulls()
    if days.is_empty():
        return held.filter(within)
    lacking = held.filter("gone", DAY.is_between(pl.lit(days["day"].min()), pl.lit(days["day"].max())))
    scores = pl.concat([days, lacking.select(day=DAY, score=-1)])
    # A month at either end counts if the file has most of its reports, and a day if it has half.
    scores = _trimmed(_trimmed(scores, pl.col("day").str.head(7), least=1), pl.col("day"), least=0)
    first, last = scores["day"].min(), scores["day"].max()
    if outside := len(lacking) - len(scores.filter(score=-1)):
        notes.append(
            Message(
                "The file covers {first} to {last}, apart from a few rows. The {count:,} "
                "{count:report|reports} that it lacks between those rows and that period {count:was|were} "
                "kept.",
                first=first,
                last=last,
                count=outside,
            )
        )
    return held.filter(within | DAY.is_between(pl.lit(first), pl.lit(last)))


def _trimmed(scores: pl.DataFrame, period: pl.Expr, least: int) -> pl.DataFrame:
    """Cuts off the periods at either end whose scores add up to under `least`. One always stays."""
    sums = scores.group_by(period=period).agg(pl.sum("score")).sort("period")
    for _ in ("start", "end"):
        running = sums["score"].cum_sum()[:-1].to_list()
        if running and (lowest := min(running)) < least:
            sums = sums[len(running) - running[::-1].index(lowest) :]
        sums = sums.reverse()
    return scores.filter(period.is_in(sums["period"].implode()))
