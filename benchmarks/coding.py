"""A scheme from nothing: answers from the coding queue, through the API, against as many random ones."""

from dataclasses import replace

import polars as pl

from benchmarks.api import serving
from benchmarks.harness import Bench, print_table
from benchmarks.labels import RELIABILITY, Task, reliability

ANSWERS, AT_ONCE, RANDOM_ANSWERS, TRIED = 300, 10, 1_000, 2_000
# Each new index gives the queue other samples, which moves the accuracy by a point.
ROUNDS = 5


def run(bench: Bench) -> None:
    whole = Task.of(bench, "msha", "body_part")
    task = Task(whole.name, whole.language, whole.earlier, whole.later.head(TRIED))
    results = {f"{ANSWERS} from the queue": [_from_the_queue(bench, task) for _ in range(ROUNDS)]}
    for count in (ANSWERS, RANDOM_ANSWERS):
        samples = [task.earlier.sample(count, seed=seed) for seed in range(ROUNDS)]
        results[f"{count:,} random labels"] = [replace(task, earlier=own).ours(bench) for own in samples]
    pooled = replace(task, later=pl.concat([task.later] * ROUNDS))
    rows = []
    for name, rounds in results.items():
        together = pl.concat(rounds)
        each = sorted(task.scored(own["label"].to_list()) for own in rounds)
        rows.append(
            [name, pooled.scored(together["label"].to_list()), *reliability(together), ", ".join(each)]
        )
    header = ["", "accuracy (macro F1)", *RELIABILITY, "each round"]
    print_table(f"{task.name} on the next {TRIED:,}, over {ROUNDS} rounds", header, rows)


def _from_the_queue(bench: Bench, task: Task) -> pl.DataFrame:
    """The site is given the values' names, and sees the later reports only when it has learned."""
    truth = dict(task.earlier.select("id", "label").iter_rows())
    with bench.site() as site:
        site.index(task.earlier.drop("label"), "--date", "date")
        with serving(site, "change") as connect, connect() as http:
            scheme = {"name": "label", "values": dict.fromkeys(sorted(set(truth.values())), "")}
            http.post("/api/coding", json=scheme).raise_for_status()
            for _ in range(ANSWERS // AT_ONCE):
                asked = http.get("/api/coding/label/questions", params={"limit": AT_ONCE}).json()["reports"]
                answers = {report["key"]: truth[report["key"]] for report in asked}
                http.post("/api/coding/label/answers", json={"answers": answers}).raise_for_status()
            http.post("/api/coding/publish").raise_for_status()
        site.index(task.later.drop("label"), "--date", "date")
        return task.predicted(site)
