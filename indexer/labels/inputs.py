"""Fields as inputs of a label: which may serve, and how they join the text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from zlib import crc32

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analyzers.corpus import Corpus

FIELDS = "fields."
NUMBER_BINS = 10
WORDS_OF_FREE_TEXT = 5
GIVES_AWAY = 0.9


@dataclass
class Input:
    """`cuts` sort a number into bins. `usual` says that nearly every report had the field."""

    field: str
    cuts: list[float] | None
    free_text: bool
    usual: bool

    @classmethod
    def of(cls, field: str, reports: pl.DataFrame) -> Self:
        values = reports[FIELDS + field].drop_nulls()
        usual = _is_filled(reports, field).mean() >= 0.95
        if values.dtype.is_numeric():
            cuts = np.quantile(values.to_numpy(), np.arange(1, NUMBER_BINS) / NUMBER_BINS, method="lower")
            return cls(field, np.unique(cuts).astype(float).tolist(), False, usual)
        wordy = values.str.count_matches(r"\w+").sum() >= WORDS_OF_FREE_TEXT * len(values)
        return cls(field, None, wordy and values.n_unique() > len(values) / 2, usual)

    def words(self, reports: pl.DataFrame) -> pl.Series:
        """Free text as it is; any other value as one made-up word."""
        values = _values(reports, self.field)
        if self.cuts is not None:
            numbers = values.cast(pl.Float64, strict=False)
            bins = pl.Series(np.searchsorted(self.cuts, numbers.to_numpy()))
            values = bins.zip_with(numbers.is_not_null(), pl.Series([None], dtype=bins.dtype))
        values = values.cast(pl.String).fill_null("")
        if self.free_text:
            return values
        distinct = values.unique()
        words = [f"x{crc32(f'{self.field}={value.strip().casefold()}'.encode()):08x}" for value in distinct]
        return values.replace_strict(distinct, words, return_dtype=pl.String)


def with_inputs(corpus: Corpus, reports: pl.DataFrame, inputs: Sequence[Input]) -> Corpus:
    parts = [*(field.words(reports) for field in inputs), corpus.texts]
    return Corpus.of(pl.select(pl.concat_str(parts, separator=" ")).to_series())


def lacks_inputs(reports: pl.DataFrame, inputs: Sequence[Input]) -> NDArray[np.bool_]:
    """The reports without a field that the model is used to, so that its precision is unknown."""
    filled = [_is_filled(reports, field.field) for field in inputs if field.usual]
    return np.asarray(~np.all([np.ones(len(reports), bool), *filled], axis=0))


def why_refused(field: str, reports: pl.DataFrame, labels: pl.Series) -> str | None:
    """`reports` are in order of time, and `labels` holds a key for the classes of each, or null."""
    if FIELDS + field not in reports.columns:
        return "it is not a field of the index. Add it with --field"
    filled, labelled = _is_filled(reports, field), labels.is_not_null().to_numpy()
    latest = np.arange(len(reports)) >= len(reports) - np.clip(len(reports) // 20, 10, 200)
    # Reports that still wait for their label show what a new report has.
    waiting = ~labelled & (np.arange(len(reports)) >= 0.8 * len(reports))
    newest = [filled[rows].mean() for rows in (latest, waiting) if rows.sum() >= 10]
    if any(share <= filled[labelled].mean() / 2 for share in newest) or not filled[labelled].any():
        return "new reports lack it"
    values = Input.of(field, reports).words(reports).filter(labelled)
    if max(_foretold(labels.drop_nulls(), values), _foretold(values, labels.drop_nulls())) >= GIVES_AWAY:
        return "it gives the answer away"
    return None


def _foretold(answers: pl.Series, clues: pl.Series) -> float:
    """The share of errors of guessing the commonest answer that the clue takes away (Goodman and Kruskal's
    lambda). Each clue's first report counts as an error, or a field of unique values would foretell all."""
    pairs = pl.DataFrame({"answer": answers, "clue": clues}).group_by("answer", "clue").len()
    by_clue = pairs.group_by("clue").agg(pl.col("len").max())["len"]
    baseline = pairs.group_by("answer").agg(pl.col("len").sum())["len"].to_numpy().max()
    return float((by_clue.sum() - len(by_clue) + 1 - baseline) / max(len(answers) - baseline, 1))


def _values(reports: pl.DataFrame, field: str) -> pl.Series:
    return reports.get_column(
        FIELDS + field, default=pl.repeat(None, len(reports), dtype=pl.String, eager=True)
    )


def _is_filled(reports: pl.DataFrame, field: str) -> NDArray[np.bool_]:
    return (_values(reports, field).cast(pl.String).str.strip_chars().fill_null("") != "").to_numpy()
