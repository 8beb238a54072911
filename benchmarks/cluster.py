"""A node of a cluster stops during a sync. INCIDEX_BENCH_STOP_NODE is the command that stops one."""

import os
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from time import sleep

from analyzers.errors import IncidexError
from benchmarks.harness import Bench, print_table
from incidex.config import save_config

VARIABLE = "INCIDEX_BENCH_STOP_NODE"
SHARDS = 3
FIRST_SHARE = 0.3


def run(bench: Bench) -> None:
    """The node that stops must be another than the one at `--url`, and leave a master."""
    if VARIABLE not in os.environ:
        print(f"\nThe cluster benchmark needs a cluster at --url, and {VARIABLE}.")
        return
    reports, engine = bench.reports("msha"), bench.engine
    first = reports.head(int(FIRST_SHARE * len(reports)))
    with bench.site() as site, ThreadPoolExecutor(2) as pool:
        save_config(site.folder, {"engine": {"shards": SHARDS}})
        site.index(first, "--date", "date", "--label", "body_part")
        health = f"/_cluster/health/{site.alias}"
        before = engine.client.request("GET", health, wait_for_status="green")
        sync = pool.submit(site.index, reports, "--date", "date", "--label", "body_part")
        stopping, indexed_at_stop, searches, errors = None, 0, 0, 0
        while not sync.done():
            try:
                count = engine.count(site.alias)
            except IncidexError:
                count = 0
            searches, errors = searches + 1, errors + (count < len(first))
            if count > len(first) and not stopping:
                stopping, indexed_at_stop = (
                    pool.submit(subprocess.check_call, shlex.split(os.environ[VARIABLE])),
                    count,
                )
            sleep(0.02)
        if stopping is None:
            raise RuntimeError("The sync ended before a node could be stopped.")
        stopping.result()
        again = site.run("index")
        ids = [hit["_id"] for hits in engine.scan(site.alias, {"_source": False}) for hit in hits]
        rows = [
            [
                "nodes before and after",
                f"{before['number_of_nodes']}, {engine.client.request('GET', health)['number_of_nodes']}",
            ],
            ["shards and replicas", before["active_shards"]],
            ["reports when the node was stopped", f"{indexed_at_stop:,} of {len(reports):,}"],
            ["the sync", "failed" if sync.exception() else "succeeded"],
            ["reports left for the next sync", again["added"]],
            ["the index equals the source", sorted(ids) == sorted(reports["id"])],
            ["failed or partial searches", f"{errors} of {searches}"],
        ]
    print_table("A node stops during a sync", ["", ""], rows)
