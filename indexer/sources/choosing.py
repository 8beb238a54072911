"""Picks the id, text, date and category columns when none is named."""

from indexer.sources.settings import Columns
from indexer.sources.table import Table


def choose_columns(table: Table) -> Columns:
    names = {name.lower(): name for name in table.frame.columns}
    longest = max(names.values(), key=lambda name: table.frame[name].str.len_bytes().sum())
    return Columns(id=names.get("id"), date=names.get("date"), text=[longest])
