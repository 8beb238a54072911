import re
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, field_validator

TIMEOUT_SECONDS = 120.0


class EngineSettings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    url: str | None = Field(
        default=None, description="The cluster's address. Without it, the local engine is used."
    )
    index: str = Field(default="incidents", description="The alias that queries name.")
    shards: int = Field(default=1, ge=1, description="Primary shards of the next index that is built.")
    timeout_seconds: float = Field(
        default=TIMEOUT_SECONDS, gt=0, description="How long the engine may take to answer."
    )

    @field_validator("url")
    @classmethod
    def _check_url(cls, url: str | None) -> str | None:
        return url and checked_url(url)

    @field_validator("index")
    @classmethod
    def _check_index(cls, index: str) -> str:
        if not re.fullmatch(r"[a-z0-9][a-z0-9._-]{0,99}", index):
            raise ValueError("use up to 100 lower-case letters, digits, '.', '_' and '-', such as incidents")
        return index


def checked_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("write it in full, such as https://localhost:9200")
    if parts.username or parts.password:
        raise ValueError("credentials don't belong in it; set INCIDEX_USERNAME and INCIDEX_PASSWORD")
    port = parts.port or {"http": 80, "https": 443}[parts.scheme]
    host = parts.netloc if parts.port else f"{parts.netloc}:{port}"
    return f"{parts.scheme}://{host}{parts.path.rstrip('/')}"
