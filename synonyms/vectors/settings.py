"""The `[word_vectors]` table of incidex.toml."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class WordVectorSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    method: Literal["ppmi", "cbow", "skipgram"] = Field(
        default="ppmi",
        description="How word vectors are learned: PPMI with SVD, or gensim's CBOW or skip-gram.",
    )
    dimensions: int = Field(default=100, ge=2, le=1024, description="The length of a word vector.")
    window: int = Field(
        default=5, ge=1, le=50, description="How many words on either side are a word's context."
    )
    min_count: int = Field(default=3, ge=1, description="How often a word must occur to get a vector.")
    sample: float = Field(
        default=1e-3,
        ge=0,
        lt=1,
        description="Words with more than this share of the text are thinned out; 0: none.",
    )
    smoothing: float = Field(
        default=0.75,
        gt=0,
        le=1,
        description="The power of context counts. Below 1, rare contexts weigh less.",
    )
    shift: float = Field(
        default=1.0,
        ge=1,
        description="PPMI only: how many times more often than by chance two words must meet.",
    )
    negatives: int = Field(
        default=10, ge=1, description="CBOW and skip-gram only: negative samples for each word."
    )
    epochs: int = Field(default=5, ge=1, description="CBOW and skip-gram only: passes over the reports.")
    seed: int = Field(
        default=0, ge=0, lt=2**32, description="The same seed and reports give the same vectors."
    )
