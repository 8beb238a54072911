from analyzers.errors import IncidexError


class DigestError(IncidexError):
    pass
