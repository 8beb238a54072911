from analyzers.errors import IncidexError


class QueryError(IncidexError):
    pass


class NotFoundError(QueryError):
    pass
