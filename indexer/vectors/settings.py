"""The `[vectors]` table of incidex.toml."""

from pydantic import BaseModel, ConfigDict, Field


class VectorSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    dimensions: int = Field(
        default=192, ge=8, le=1024, description="The length of the vector that is learned from the reports."
    )
