"""Incidex beside its peers, through a real engine and the public commands."""
