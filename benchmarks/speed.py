"""The main job beside the thesis recipe, and the costs that a running site feels."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import median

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


def main_job(bench: Bench) -> None:
    path, runs = bench.path("msha"), {}
    for _ in range(ROUNDS):
        with bench.site() as site:
            options = [*COLUMNS, "--date", "date", "--label", "body_part", *site.where]
            runs.setdefault("Incidex", []).append(measure([*INCIDEX, "index", path, *options], site.folder))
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
    parts = [bench.reports(name).select("id", "text", "date") for name in ("vaers_1990s", "msha")]
    return pl.concat(parts).head(100_000)


def running_costs(bench: Bench) -> None:
    reports = hundred_thousand(bench)
    with bench.site() as site:
        with timed() as first:
            site.index(reports, "--date", "date")
        idle = median(measure([*INCIDEX, "index"], site.folder)[0] for _ in range(5))
        helped = median(measure([*INCIDEX, "--help"], site.folder)[0] for _ in range(5))
        with timed() as retraining:
            site.run("index", "--retrain")
    rows = [
        ["first run, 100,000 reports", first.seconds],
        ["retraining, 100,000 reports", retraining.seconds],
        ["a sync with nothing new, 100,000 reports", f"{idle:.2f}"],
        ["`incidex --help`", f"{helped:.2f}"],
    ]
    print_table("Commands, start-up included", ["", "seconds"], rows)


def run(bench: Bench) -> None:
    main_job(bench)
    running_costs(bench)
