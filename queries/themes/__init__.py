"""Themes: named searches whose counts no retraining changes."""
