"""`incidex forget`, `rollback`, `backup` and `restore`."""

from typing import Annotated

import typer

from incidex.cli.index import show_outcome
from incidex.cli.output import JsonOption, open_site


def forget(
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="For a named source: SOURCE:ID.")],
    as_json: JsonOption = False,
) -> None:
    """Erase reports for good, from the index and the models. No source brings them back."""
    from indexer import updating

    show_outcome(updating.forget(open_site(), ids), as_json)


def rollback(as_json: JsonOption = False) -> None:
    """Return to the model before the live one, keeping every report."""
    from indexer import updating

    show_outcome(updating.rollback(open_site()), as_json)
