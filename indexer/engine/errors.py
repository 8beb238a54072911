from indexer.errors import IndexerError


class EngineError(IndexerError):
    pass


class EngineDownError(EngineError):
    pass


class RequestError(EngineError):
    """The engine answered, and said no."""

    def __init__(self, message: str, status: int, kind: str) -> None:
        super().__init__(message)
        self.status = status
        self.kind = kind
