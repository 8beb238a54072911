from analyzers.errors import IncidexError


class ConfigError(IncidexError):
    pass
