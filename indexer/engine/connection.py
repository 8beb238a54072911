"""Where an engine is, and how to sign in to it."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self


@dataclass(frozen=True)
class Connection:
    url: str
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    api_key: str | None = field(default=None, repr=False)
    ca_certificate: Path | None = None

    @classmethod
    def from_environment(cls, url: str, prefix: str = "INCIDEX") -> Self:
        username, password, api_key, certificate = (
            os.environ.get(f"{prefix}_{name}") or None
            for name in ("USERNAME", "PASSWORD", "API_KEY", "CA_CERTIFICATE")
        )
        return cls(url, username, password, api_key, Path(certificate) if certificate else None)
