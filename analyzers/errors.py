"""The root of the errors that are shown to users as one message."""


class IncidexError(Exception):
    """Names the cause and the fix, and holds no report text."""


class LanguageError(IncidexError):
    pass


class MissingExtraError(IncidexError):
    def __init__(self, what: str) -> None:
        super().__init__(f"{what} needs the extra `neural`. In Incidex's clone, run: pip install '.[neural]'")
