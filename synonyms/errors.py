from analyzers.errors import IncidexError


class SynonymsError(IncidexError):
    pass
