from pydantic import BaseModel, ConfigDict, Field, field_validator

from indexer.engine.settings import checked_url


class KibanaSettings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    url: str | None = Field(
        default=None, description="The address of Kibana or OpenSearch Dashboards. For a space, add /s/NAME."
    )
    tenant: str = Field(
        default="global", pattern=r"^[ -~]+$", description="The tenant to use in OpenSearch Dashboards."
    )

    @field_validator("url")
    @classmethod
    def _check_url(cls, url: str | None) -> str | None:
        return url and checked_url(url)
