"""The main job beside the thesis recipe, and the costs that a running site feels."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import polars as pl

from benchmarks.harness import COLUMNS, Bench, print_table, timed

ROUNDS = 3
INCIDEX = [sys.executable, "-m", "incidex"]
PROJECT = Path(__file__).parents[1]


def measure(command: Sequence[str | Path], folder: Path) -> tuple[float, float]:
    """The seconds and peak megabytes of one process."""
    with timed() as watch:
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return watch.seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def _index_msha(bench: Bench) -> tuple[float, float]:
    with bench.site() as site:
        options = [*COLUMNS, "--date", "date", "--label", "body_part", *site.where]
        return measure([*INCIDEX, "index", bench.path("msha"), *options], site.folder)


def main_job(bench: Bench) -> None:
    path, runs = bench.path("msha"), {}
    for _ in range(ROUNDS):
        runs.setdefault("Incidex", []).append(_index_msha(bench))
        if bench.engine.name == "Elasticsearch":  # The recipe uses its client and its synonym sets.
            with bench.site() as site:
                recipe = [
                    sys.executable,
                    "-m",
                    "benchmarks.thesis",
                    path,
                    "body_part",
                    str(bench.url),
                    site.alias,
                ]
                runs.setdefault("thesis recipe", []).append(measure(recipe, PROJECT))
            bench.engine.client.request("DELETE", f"/_synonyms/{site.alias}")
    with TemporaryDirectory() as empty, patch.dict(os.environ, NUMBA_CACHE_DIR=empty):
        runs["Incidex, once after installing, as it compiles"] = [_index_msha(bench)]
    ours = median(seconds for seconds, _ in runs["Incidex"])
    rows = []
    for name, results in runs.items():
        seconds, megabytes = zip(*results, strict=True)
        each = ", ".join(f"{value:.1f}" for value in seconds)
        rows.append([name, median(seconds), each, f"{median(seconds) / ours:.2f}", round(max(megabytes))])
    print_table(
        "msha with one label, file to searchable", ["", "median s", "runs", "times ours", "peak MB"], rows
    )


def hundred_thousand(bench: Bench) -> pl.DataFrame:
    """Those from msha have a `body_part`."""
    vaers, msha = bench.reports("vaers_1990s"), bench.reports("msha")
    parts = [vaers.select("id", "text", "date"), msha.select("id", "text", "date", "body_part")]
    return pl.concat(parts, how="diagonal").head(100_000)


def running_costs(bench: Bench) -> None:
    reports, runs = hundred_thousand(bench), {}
    with bench.site() as site:

        def seconds(*arguments: str) -> float:
            return measure([*INCIDEX, *arguments], site.folder)[0]

        with timed() as first:
            site.index(reports, "--date", "date", "--label", "body_part")
        runs["a sync with nothing new"] = [seconds("index") for _ in range(ROUNDS)]
        for number, typo in enumerate(["vommitingg", "dizzinesss", "lacerrationn"]):
            with (site.folder / "reports.csv").open("a") as export:
                export.write(f"new-{number},Slipped on ice; {typo},2026-01-01,\n")
            runs.setdefault("a sync with a new report and word, until searchable", []).append(
                seconds("index")
            )
            runs.setdefault("a decision, until live", []).append(
                seconds("synonyms", "accept", typo, "unwell")
            )
        for command in (
            ["--help"],
            ["search", "fever rash"],
            ["similar", "new-0"],
            ["predict", "cut his hand"],
        ):
            runs[f"`incidex {command[0]}`"] = [seconds(*command) for _ in range(ROUNDS)]
        runs |= {"a look for alerts": [seconds("alerts")], "retraining": [seconds("index", "--retrain")]}
    rows = [
        [name, f"{median(taken):.2f}"] for name, taken in {"the first run": [first.seconds], **runs}.items()
    ]
    print_table("Commands at 100,000 reports, start-up included", ["", "median s"], rows)


def run(bench: Bench) -> None:
    main_job(bench)
    running_costs(bench)
