"""Reading: search, expansion and similar reports."""
