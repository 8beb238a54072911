from analyzers.errors import IncidexError


class IndexerError(IncidexError):
    pass


class NoIndexError(IndexerError):
    pass


class ForeignIndexError(IndexerError):
    pass


class ModelError(IndexerError):
    pass


class BackupError(IndexerError):
    pass
