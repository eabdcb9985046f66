"""Processes forked from one that has done its imports, so that they start at once and kills fall on real work."""

import multiprocessing

PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(
    ["tests.support.pipeline", "great_expectations", "orchestration.launch", "analytics.audits.mev"]
)
