"""What the page and the pack share: the language, charts, and the look."""
