"""Rewriting the ends of many words at once."""

import polars as pl

Rewrites = list[tuple[str, str]]


def backwards(rules: Rewrites) -> Rewrites:
    return [(new, old) for old, new in rules]


def with_other_endings(words: pl.Series, rules: Rewrites) -> pl.DataFrame:
    """Each `word` with each `other` that a rule makes of it, and the length of the `root` that they share."""
    table = pl.DataFrame(rules, {"old": pl.String, "new": pl.String}, orient="row")
    word = pl.col("word")
    cuts = [
        words.to_frame("word")
        .lazy()
        .with_columns(root=word.str.len_chars().cast(pl.Int64) - size)
        .filter(pl.col("root") > 0)
        .with_columns(old=word.str.slice("root"))
        for size in {0, *(len(old) for old, _ in rules)}
    ]
    rewritten = pl.concat(cuts).join(table.lazy(), "old")
    return rewritten.select("word", "root", other=word.str.head("root") + pl.col("new")).collect()


def with_other_prefixes(words: pl.Series, rules: Rewrites) -> pl.DataFrame:
    mirrored = with_other_endings(words.str.reverse(), [(old[::-1], new[::-1]) for old, new in rules])
    return mirrored.with_columns(pl.col("word", "other").str.reverse())


def pairs_table(pairs: Rewrites) -> pl.DataFrame:
    return pl.DataFrame(pairs, {"word": pl.String, "other": pl.String}, orient="row")
