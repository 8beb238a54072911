"""`incidex index`."""

import getpass
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from analyzers.messages import counted
from incidex.cli.output import JsonOption, TerminalProgress, print_json, say, warn

if TYPE_CHECKING:
    from indexer.site.outcome import Outcome
    from indexer.sources.settings import Columns
    from indexer.sources.table import Table
    from indexer.sync.preview import Preview

ROWS_SHOWN = 20


def index(
    source: Annotated[
        str | None, typer.Argument(help="A file, a folder or a source's name. By default, all sources.")
    ] = None,
    id_column: Annotated[
        str | None, typer.Option("--id", help="The column that identifies a report.")
    ] = None,
    text: Annotated[list[str] | None, typer.Option(help="A column with the narrative. Repeatable.")] = None,
    date: Annotated[str | None, typer.Option(help="The column with the report's date.")] = None,
    label: Annotated[list[str] | None, typer.Option(help="A category column to predict. Repeatable.")] = None,
    field: Annotated[
        list[str] | None, typer.Option(help="A further column to filter on. Repeatable.")
    ] = None,
    date_format: Annotated[str | None, typer.Option(help="How dates are written, such as %d/%m/%Y.")] = None,
    sheet: Annotated[
        str | None, typer.Option(help="The worksheet to read, or * for all with reports.")
    ] = None,
    language: Annotated[
        str | None, typer.Option(help="The reports' language: en, nl, ... By default it is detected.")
    ] = None,
    url: Annotated[
        str | None, typer.Option(help="The cluster's address. By default, the local engine.")
    ] = None,
    alias: Annotated[
        str | None, typer.Option("--index", help="The name to query. By default, incidents.")
    ] = None,
    retrain: Annotated[
        bool, typer.Option("--retrain", help="Train a new model and fill a new index.")
    ] = False,
    prune: Annotated[
        bool, typer.Option("--prune", help="Delete the reports that the file lacks, within its dates.")
    ] = False,
    force: Annotated[
        bool,
        typer.Option("--force", help="Go on where a run stops, skips old versions or refuses a worse model."),
    ] = False,
    keep_both: Annotated[
        bool, typer.Option("--keep-both", help="From now on, keep a different report that has a used id too.")
    ] = False,
    take_over: Annotated[
        bool, typer.Option("--take-over", help="Go on with an index that was kept from another folder.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would happen; change nothing.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Bring the index up to date, training first if there is no model."""
    from incidex.config import given
    from incidex.runs.indexing import IndexJob, IndexRequest
    from indexer.sync.delivery import SyncOptions

    columns = given(
        id=id_column, date=date, text=text, labels=label, fields=field, date_format=date_format, sheet=sheet
    )
    # An empty name leaves that role without a column.
    emptied: dict[str, Any] = {role: None for role, name in [("id", id_column), ("date", date)] if name == ""}
    emptied |= {role: [] for role, names in [("labels", label), ("fields", field)] if names == [""]}
    options = SyncOptions(retrain, prune, force, take_over, keep_both)
    request = IndexRequest(source, columns | emptied, language, url, alias, options, who=_user())
    job = IndexJob(
        Path.cwd(), request, TerminalProgress(), lambda table: _choose(table, emptied, not dry_run)
    )
    if dry_run:
        _show_preview(job.preview(), as_json)
    else:
        show_outcome(job.run(), as_json)


def _user() -> str:
    """A container's user may have no name."""
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return "command line"


def _choose(table: "Table", emptied: dict[str, Any], ask: bool) -> "Columns":
    from indexer.sources.choosing import choose_columns

    columns = choose_columns(table).model_copy(update=emptied)
    warn(f"Columns chosen from {table.name}; the others stay out of the index:\n{_worded(columns)}")
    if ask and sys.stdin.isatty() and not typer.confirm("Index these?", default=True, err=True):
        warn("Nothing was indexed. Name the columns with --id, --date, --text, --label and --field.")
        raise typer.Exit(1)
    return columns


def _worded(columns: "Columns") -> str:
    roles = {
        "id": columns.id or "none; made from each report's date and text",
        "date": columns.date,
        "text": ", ".join(columns.text),
        "labels": ", ".join(columns.labels),
        "fields": ", ".join(columns.fields),
    }
    return "\n".join(f"  {role:<7}{names or 'none'}" for role, names in roles.items())


def show_outcome(outcome: "Outcome", as_json: bool) -> None:
    """Ends the command, with a failure status if anything was left undone."""
    if as_json:
        print_json(outcome)
    else:
        say(f"{outcome.index}: {counted(outcome.reports, 'report')} ({_counts(outcome)}).")
        if outcome.deleted_ids:
            more = ", … --json lists them all" if len(outcome.deleted_ids) > ROWS_SHOWN else ""
            say(f"Deleted: {', '.join(outcome.deleted_ids[:ROWS_SHOWN])}{more}")
        if outcome.trained:
            say(f"Trained the model {outcome.model}.")
        if outcome.without_vector:
            say(f"Search by meaning misses {counted(outcome.without_vector, 'report')} with no vector.")
        if outcome.synonyms_added or outcome.synonyms_dropped:
            say(
                f"Safe synonyms: {outcome.synonyms_added:,} added, {outcome.synonyms_dropped:,} dropped; "
                "synonym-rules/changes.txt lists them."
            )
    _end(outcome)


def _counts(outcome: "Outcome") -> str:
    counts = [f"{getattr(outcome, name):,} {name}" for name in ("added", "updated", "unchanged", "deleted")]
    left_out = outcome.skipped + outcome.erased
    return ", ".join([*counts, f"{left_out:,} skipped"] if left_out else counts)


def _show_preview(preview: "Preview", as_json: bool) -> None:
    if as_json:
        print_json(preview)
    else:
        for source in preview.sources:
            dates = (
                f"from {source.first_date} to {source.last_date}" if source.first_date else "without dates"
            )
            say(f"Source {source.name}: {counted(source.reports, 'report')} {dates}")
            say(_worded(source.columns))
        say(f"On {preview.engine}:\n  alias  {preview.alias}\n  index  {preview.index}")
        for name in preview.synonym_sets:
            say(f"  rules  {name}")
        if preview.trains_because:
            say(f"A new model would fill that new index, because {preview.trains_because}.")
        for example in preview.examples:
            say(f"{example.kind.capitalize()}: {example.key}")
            for sign, version in (("-", example.before), ("+", example.after)):
                if version:
                    values = "".join(f"  [{name}: {value}]" for name, value in version.values.items())
                    say(f"  {sign} {version.date or 'no date'}  {' '.join(version.text.split())}{values}")
        say(f"The run would end with {_counts(preview.changes)}. Nothing was changed.")
    _end(preview.changes)


def _end(outcome: "Outcome") -> None:
    for note in outcome.notes:
        warn(note)
    for row in outcome.rejected[:ROWS_SHOWN]:
        place = [row.source, row.line and f"line {row.line}", row.id and f"id {row.id}"]
        warn(f"Set aside ({', '.join(str(part) for part in place if part)}): {row.reason}")
    if len(outcome.rejected) > ROWS_SHOWN:
        warn(
            f"In all, {counted(len(outcome.rejected), 'row was', 'rows were')} set aside. --json lists them."
        )
    for reason in outcome.held.values():
        warn(reason)
    for failure in outcome.failures:
        warn(f"Error: {failure}")
    if not outcome.succeeded:
        raise typer.Exit(1)
