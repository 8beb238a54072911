"""Turns a table into clean reports."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from indexer.sources.errors import SourceError
from indexer.sources.settings import Columns, FieldKind, field_name
from indexer.sources.table import Rejection, Table

__all__ = ["Rejection", "Reports", "to_reports"]


@dataclass
class Reports:
    frame: pl.DataFrame
    field_kinds: dict[str, FieldKind]
    rejected: list[Rejection]
    columns: Columns


def to_reports(
    table: Table, columns: Columns, time_zone: str = "UTC", known_kinds: Mapping[str, FieldKind] = {}
) -> Reports:
    for name in columns.names():
        if name not in table.frame.columns:
            raise SourceError(f"{table.name} has no column {name!r}.")
    frame = table.frame.select(
        (pl.col(columns.id) if columns.id else table.lines.cast(pl.String)).alias("id"),
        (pl.col(columns.date) if columns.date else pl.lit(None, pl.String)).alias("date"),
        pl.concat_str(columns.text, separator="\n\n", ignore_nulls=True).alias("text"),
        *(pl.col(c).str.split("|").fill_null([]).alias(f"labels.{field_name(c)}") for c in columns.labels),
        *(pl.col(c).alias(f"fields.{field_name(c)}") for c in columns.fields),
    )
    return Reports(frame, {field_name(name): "keyword" for name in columns.fields}, [], columns)
