"""Reads an export into a table."""

from pathlib import Path

import polars as pl

from indexer.sources.errors import SourceError
from indexer.sources.settings import Columns
from indexer.sources.table import Table


def read_file(path: Path, columns: Columns | None = None) -> Table:
    try:
        if path.suffix.lower() in (".xlsx", ".xls"):
            frame = pl.read_excel(path, infer_schema_length=0)
        else:
            frame = pl.read_csv(path, infer_schema=False)
    except (OSError, pl.exceptions.PolarsError) as error:
        raise SourceError(f"{path.name} cannot be read. Check that it is a CSV or Excel file.") from error
    return Table(path.name, frame, pl.int_range(2, frame.height + 2, eager=True))
