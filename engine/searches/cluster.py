"""The same chunks on a Dask cluster. Dask runs a dead worker's chunks again elsewhere."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from levinscope.engine.errors import InputError
from levinscope.engine.jobs import Work
from levinscope.engine.searches.chunks import Chunker, Piece

Chunk = tuple[Any, ...]

BATCH = 16  # most chunks take less time than Dask needs to place one
AHEAD = 8  # batches for each thread of the cluster


def run_batch(chunker: Chunker, chunks: list[Chunk]) -> list[Piece]:
    return [chunker.piece(*chunk) for chunk in chunks]


@contextmanager
def on_cluster(address: str, chunker: Chunker) -> Iterator[Callable[[Iterable[Chunk]], Work[list[Piece | bool]]]]:
    try:
        import distributed
    except ImportError as error:
        raise InputError(
            'a scheduler needs Dask: in the checkout, uv sync --extra cluster, or pip install ".[cluster]"'
        ) from error
    try:
        client = distributed.Client(address, timeout=5, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address} ({error})") from error

    def share_out(chunks: Iterable[Chunk]) -> Work[list[Piece | bool]]:
        waiting, futures = iter(chunks), deque[Any]()
        ahead, sent = AHEAD * max(1, sum(client.nthreads().values())), 0
        while True:
            # Batches start small, so that a phase of few chunks still reaches every worker.
            while len(futures) < ahead and (batch := list(islice(waiting, min(BATCH, 1 + sent // ahead // 4)))):
                futures.append(client.submit(run_batch, chunker, batch, pure=False, priority=-sent))
                sent += 1
            if not futures:
                return
            try:
                pieces = futures[0].result(timeout=0.05)
            except TimeoutError:
                pieces = []
            else:
                futures.popleft()
            yield pieces

    with client:
        yield share_out
