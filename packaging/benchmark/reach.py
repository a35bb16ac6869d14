"""How far a search gets in a minute, what it takes in memory, and how large its chunks are."""

import time

from benchmark.timing import fresh_python, report
from levinscope.engine.core.jobs import for_seconds, thread_count
from levinscope.engine.searches.levin.chunks import Chunker
from levinscope.engine.searches.levin.method import LEVIN_SEARCH

MEMORY = """
from benchmark.timing import peak_megabytes
from levinscope.engine import search
print(search("count", 14, prune=True).totals.fit, peak_megabytes())
"""


def measure() -> None:
    fits, megabytes = fresh_python("-c", MEMORY).split()
    report(f"memory for count to length 14, with {int(fits):,} fits", float(megabytes), "MB", 500)
    for prune, seconds in ((True, 60), (False, 15)):
        print(f"position, weights, {'pruned' if prune else 'census'}, for {seconds} s:")
        settings = LEVIN_SEARCH.read_settings(
            {"target": "position", "max_length": 40, "examples": "weights", "prune": prune}
        )
        start, phases, longest, since = 0.0, 0, 0.0, 0.0
        stem: tuple[int, ...] = ()
        for result in for_seconds(LEVIN_SEARCH.work(settings), seconds):
            now = time.perf_counter()
            start, since = start or now, since or now
            if result.last_stem != stem:
                stem, longest, since = result.last_stem, max(longest, now - since), now
            if len(result.phases) > phases:
                if (phases := len(result.phases)) >= 12:
                    chunker = Chunker(settings.task, settings.machine, prune)
                    chunks = sum(1 for _ in chunker.cuts(phases, (), thread_count(None)))
                    sizes = f"{chunks:,} chunks, at most {longest:.2f} s apart"
                    print(f"  length {phases} after {now - start:6.1f} s: {sizes}", flush=True)
                longest = 0.0
