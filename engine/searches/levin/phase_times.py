"""How long the phases of a search take. Times are no part of a result, which is the same on every computer."""

from contextlib import closing

from levinscope.engine.core.clock import working_time
from levinscope.engine.core.jobs import Work
from levinscope.engine.searches.levin.results import SearchResult


def timed(work: Work[SearchResult], seconds: dict[int, float]) -> Work[SearchResult]:
    """Adds the time that the work takes to `seconds`, by phase. Compiling and pauses do not count."""
    with closing(work):
        before = next(work)
        # A phase that was begun elsewhere would seem quicker than it is.
        untimed = before.unfinished.phase if before.unfinished and before.unfinished.phase not in seconds else None
        yield before
        since = working_time()
        for result in work:
            phase = len(before.phases) + 1
            if phase != untimed and result.totals and result.totals.phase == phase:
                seconds[phase] = seconds.get(phase, 0) + working_time() - since
            yield result
            before, since = result, working_time()
