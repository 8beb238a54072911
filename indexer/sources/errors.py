from indexer.errors import IndexerError


class SourceError(IndexerError):
    """A source cannot be read as a whole."""
