from analyzers.errors import IncidexError


class SynonymsError(IncidexError):
    pass


class DecisionsError(SynonymsError):
    pass


class ExtraCorpusError(SynonymsError):
    pass


class UnknownWordError(SynonymsError):
    pass
