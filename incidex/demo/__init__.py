"""Synthetic hospital reports, and a tour of Incidex on them."""
