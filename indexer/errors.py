from analyzers.errors import IncidexError


class IndexerError(IncidexError):
    pass
