"""The `[vectors]` table of incidex.toml."""

from pydantic import BaseModel, ConfigDict, Field


class VectorSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    dimensions: int = Field(
        default=128, ge=8, le=1024, description="The length of the vector that is learned from the reports."
    )
    label_weight: float = Field(
        default=1.0,
        ge=0,
        le=10,
        description="How much the labels that a text points to shape its vector. At 0 they play no part; "
        "above 1, similar reports agree more in their labels and less in everything else.",
    )
    pretrained: str | None = Field(
        default=None,
        min_length=1,
        description="A sentence-transformers model, by its hub name or its folder. Needs the extra `neural`.",
    )
    pretrained_alone: bool = Field(
        default=False, description="Use the pretrained model in place of the learned vector, not beside it."
    )
