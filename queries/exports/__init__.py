"""Tables for spreadsheets, in which a cell of text stays text."""
