from analyzers.errors import IncidexError


class ConfigError(IncidexError):
    pass


class ServiceError(IncidexError):
    pass
