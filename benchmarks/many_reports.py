"""Any number of reports, made from the public ones, with a vocabulary that keeps growing."""

from datetime import date
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.harness import Bench

COLLECTIONS = ["msha", "osha_severe", "neiss", "vaers_1990s"]
AT_ONCE = 50_000
CHANGED_SHARE = 0.02
FIRST_DAY, REPORTS_A_DAY = date(2000, 1, 1), 120


def write_many(bench: Bench, count: int, path: Path) -> None:
    """Each is a real report in which some words lost, swapped or gained letters. Only msha's have a label."""
    parts = [bench.reports(name) for name in COLLECTIONS]
    labelled = [parts[0].select("text", "body_part"), *(part.select("text") for part in parts[1:])]
    real = pl.concat(labelled, how="diagonal").drop_nulls("text")
    chance = np.random.default_rng(0)
    with path.open("wb") as file:
        for start in range(0, count, AT_ONCE):
            drawn = real[chance.integers(len(real), size=min(AT_ONCE, count - start))]
            drawn = drawn.with_row_index("id", start).with_columns(
                text=_varied(drawn["text"], chance),
                date=pl.lit(FIRST_DAY) + pl.duration(days=pl.col("id") // REPORTS_A_DAY),
            )
            drawn.write_csv(file, include_header=not start)


def _varied(texts: pl.Series, chance: np.random.Generator) -> pl.Series:
    words = texts.str.split(" ").to_frame("word").with_row_index().explode("word")
    word = pl.col("word")
    at = (pl.Series(chance.random(len(words))) * (word.str.len_chars().cast(pl.Int64) - 1)).cast(pl.Int64)
    letter = pl.Series(list("aeiounrstl")).gather(chance.integers(10, size=len(words)))
    before, first, second = word.str.slice(0, at.clip(0)), word.str.slice(at, 1), word.str.slice(at + 1, 1)
    after, draw = word.str.slice(at + 2), pl.Series(chance.random(len(words)) / CHANGED_SHARE)
    changed = (
        pl.when((draw >= 1) | ~word.str.contains(r"^[A-Za-z]{4,}$"))
        .then(word)
        .when(draw < 0.4)
        .then(before + first + after)
        .when(draw < 0.7)
        .then(before + second + first + after)
        .otherwise(before + first + letter + second + after)
    )
    joined = (
        words.select("index", word=changed).group_by("index", maintain_order=True).agg(word.str.join(" "))
    )
    return joined["word"]
