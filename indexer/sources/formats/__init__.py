"""One reader for each file format, and the layout that spreadsheets share."""
