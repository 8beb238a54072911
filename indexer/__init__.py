"""Writing: sources, report vectors, labels, the model store, the engine, publishing and sync."""
