"""The fault benchmark's short form: each fault twice."""

import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="fills the disk through Linux's prlimit")
def test_one_more_run_repairs_every_fault_and_no_reader_notices(desk):
    from benchmarks.faults.rounds import FAULTS, play
    from benchmarks.harness import Bench

    tally = play(Bench(desk.folder, desk.url), rounds=2 * len(FAULTS), seed=1)
    assert tally.problems == []
    assert tally.interrupted.total() > 0
    assert tally.searches > 0
