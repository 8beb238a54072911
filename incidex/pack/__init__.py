"""The monthly pack, as printable HTML and as a workbook."""
