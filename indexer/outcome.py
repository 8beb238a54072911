"""What a run did, and the record of recent runs that `status` shows."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ValidationError


class Rejected(BaseModel):
    source: str
    line: int | None
    id: str | None
    reason: str


class Outcome(BaseModel):
    """Holds no report text, so it can be logged."""

    index: str = ""
    model: str = ""
    trained: bool = False
    reports: int = 0
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    deleted: int = 0
    without_vector: int = 0
    synonyms_added: int = 0
    synonyms_dropped: int = 0
    rejected: list[Rejected] = []
    failures: list[str] = []
    notes: list[str] = []

    @property
    def succeeded(self) -> bool:
        return not (self.rejected or self.failures)


class History(BaseModel):
    synced_at: datetime | None = None
    retrained_at: datetime | None = None
    rejected: int = 0
    last_error: str | None = None
    last_error_at: datetime | None = None

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            return cls.model_validate_json((folder / "runs.json").read_bytes())
        except (FileNotFoundError, ValidationError):
            return cls()

    def note_error(self, message: str) -> None:
        self.last_error, self.last_error_at = message, datetime.now(UTC)

    def write(self, folder: Path) -> None:
        draft = folder / "runs.part"
        draft.write_text(self.model_dump_json(indent=2), encoding="utf-8")
        draft.replace(folder / "runs.json")
