"""What a run says of the rows that did not simply go in. It names ids and dates, and never text."""

from collections.abc import Iterator

from analyzers.messages import Message, by_door
from indexer.site.records import day_of
from indexer.sync.comparing import Change

IDS_SHOWN = 10
EARLIER_TEXTS = Message(
    "Reports from other files keep the text that they came with. Deliver those files again to change it."
)


def some(keys: list[str]) -> str:
    return ", ".join(keys[:IDS_SHOWN]) + (", …" if len(keys) > IDS_SHOWN else "")


def held(change: Change) -> Message:
    key = change.replaced[0]
    days = day_of(change.before[key]), day_of(change.written.filter(key=key).row(0, named=True))
    before, after = (day or Message("no date") for day in days)
    return Message(
        "{name} was not taken: it would replace {count:,} {count:report by a different one with the same "
        "id|reports by different ones with the same ids}, such as {key} of {before} by one of {after}. "
        "{advice}",
        name=change.delivery.name,
        count=len(change.replaced),
        key=key,
        before=before,
        after=after,
        advice=by_door(
            Message(
                "If its numbers start anew, index it with --keep-both to keep both. --force replaces them. "
                "If the id column is wrong, name another with --id, or none with --id ''."
            ),
            Message(
                "If its numbers start anew, choose Keep both. If the report number is the wrong column, "
                "choose another."
            ),
        ),
    )


def old_versions(name: str, count: int) -> Message:
    return Message(
        "{name}: {count:,} {count:row is an older version of a report that was|rows are older versions of "
        "reports that were} corrected since, and {count:was|were} skipped. {advice}",
        name=name,
        count=count,
        advice=by_door(
            Message("To go back to them, index that file with --force."),
            Message("To go back to them, choose Index anyway."),
        ),
    )


def dropped(paths: list[str]) -> Message:
    names = ", ".join(path.partition(".")[2] for path in paths)
    return Message("Left out of every report, the model and the earlier versions: {names}.", names=names)


def remarks(change: Change) -> Iterator[Message]:
    name = change.delivery.name
    if change.skipped:
        yield old_versions(name, len(change.skipped))
    counts = {
        "{name}: {count:,} {count:row is a report that was|rows are reports that were} erased, and "
        "{count:stays|stay} out.": change.erased,
        "{name}: {count:,} {count:report was|reports were} there under another id, and now {count:has|have} "
        "this one's.": change.moved,
        "{name} is now read by other columns, so {count:,} {count:report|reports} that it gave before "
        "{count:makes|make} way for its new ones.": change.withdrawn,
    }
    yield from (Message(text, name=name, count=count) for text, count in counts.items() if count)
    lists = {
        "{name}: {count:,} {count:report was replaced by a different one|reports were replaced by different "
        "ones}: {ids}.": change.replaced,
        "{name}: {count:,} {count:report has|reports have} a used id, and {count:is|are} kept as: "
        "{ids}.": change.renamed,
        "{name}: {count:,} {count:report|reports} got a wholly different text: {ids}.": change.rewritten,
        "{name}: {count:,} {count:report has|reports have} no text any more: {ids}.": change.blanked(),
        "{name}: {count:,} {count:report is back as it once was|reports are back as they once were}: "
        "{ids}.": change.revived,
        "{name}: {count:,} {count:report|reports} may now be there twice: {ids}.": change.doubts,
    }
    yield from (Message(text, name=name, count=len(ids), ids=some(ids)) for text, ids in lists.items() if ids)
