from indexer.errors import IndexerError


class LocalEngineError(IndexerError):
    pass
