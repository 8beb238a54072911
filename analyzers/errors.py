"""The root of the errors that are shown to users as one message."""


class IncidexError(Exception):
    """Names the cause and the fix, and holds no report text."""


class LanguageError(IncidexError):
    pass
