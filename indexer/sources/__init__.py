"""Reading: from a file or database to clean reports."""
