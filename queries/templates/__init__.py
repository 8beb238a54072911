"""Stored search templates, which need only the engine."""
