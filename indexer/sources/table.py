"""A source's cells as text, before any column has a meaning."""

from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl


class Rejection(NamedTuple):
    """A row that was set aside. The reason holds no report text."""

    line: int
    id: str | None
    reason: str


@dataclass(frozen=True)
class Table:
    name: str
    frame: pl.DataFrame
    lines: pl.Series
    rejected: list[Rejection] = field(default_factory=list)
