from analyzers.errors import IncidexError


class IndexerError(IncidexError):
    pass


class NoIndexError(IndexerError):
    pass


class ForeignIndexError(IndexerError):
    pass


class ModelError(IndexerError):
    pass


class BusyError(IndexerError):
    """Another run holds the site's lock."""
