"""The `[labels]` table of incidex.toml."""

from pydantic import BaseModel, ConfigDict, Field


class LabelSettings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    target_precision: float = Field(
        default=0.95,
        gt=0,
        lt=1,
        description="The share of accepted labels that must be right, measured on the latest reports.",
    )
    merge: dict[str, dict[str, str]] = Field(
        default_factory=dict,
        description="For each label column, values and the class that each counts as. "
        'A value merged into "" counts as no label.',
    )
    inputs: dict[str, list[str]] = Field(
        default_factory=dict,
        description="For each label column, the fields that it is predicted from besides the text.",
    )
