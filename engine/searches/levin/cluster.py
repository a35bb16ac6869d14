"""The same chunks on a Dask cluster. Dask runs a dead worker's chunks again elsewhere."""

import pickle
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jobs import Work
from levinscope.engine.core.source import source_digest
from levinscope.engine.searches.levin.chunks import Chunker, Piece

Chunk = tuple[Any, ...]
ShareOut = Callable[[Iterable[Chunk]], Work[list[Piece | bool]]]

BATCH = 16  # most chunks take less time than Dask needs to place one
AHEAD = 8  # batches for each thread of the cluster
CONNECT_SECONDS = 5
WORKER_SECONDS = 10  # without any worker; long enough for Dask to restart one
SILENT_SECONDS = 30  # without an answer from a scheduler whose connection is still open


@contextmanager
def on_cluster(address: str, chunker: Chunker) -> Iterator[ShareOut]:
    client = _connect(address)
    try:
        cluster = Cluster(client, address, chunker)
        cluster.check_workers()
        yield cluster.share_out
    finally:
        with suppress(OSError):  # a lost scheduler does not answer
            client.close(timeout=2)


def _connect(address: str) -> Any:
    """Dask takes the certificates for a tls:// address from its own configuration."""
    try:
        import distributed
    except ImportError as error:
        raise InputError(
            'a scheduler needs Dask: in the checkout, uv sync --extra cluster, or pip install ".[cluster]"'
        ) from error
    try:
        security = distributed.Security()
        has_certificate = security.get_connection_args("client")["ssl_context"]
    except OSError as error:
        raise InputError(f"the certificate or key in Dask's configuration cannot be read ({error})") from error
    if address.startswith("tls://") and not has_certificate:
        raise InputError(f"{address} needs a certificate, and Dask's configuration names none; see docs/clusters.md")
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False, security=security)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"no Dask scheduler answers at {address}, or it turned us away ({error})") from error


class Call:
    """A call that is made as it is unpickled.

    Dask sees only `pickle.loads` and bytes. So the scheduler needs no Levinscope, and a worker that lacks the
    function gives an ordinary error, where it would otherwise fail to read its task.
    """

    def __init__(self, function: Callable[..., object], *arguments: object) -> None:
        self._call = function, arguments

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        return self._call


def run_if_same(digest: str, batch: bytes) -> list[Piece]:
    """Runs on a worker. Every batch is checked, since a worker may join at any time."""
    if digest != source_digest():
        raise InputError("it has a different Levinscope")
    chunker, chunks = pickle.loads(batch)
    return [chunker.piece(*chunk) for chunk in chunks]


class Cluster:
    """Hands out chunks, and turns whatever goes wrong with the cluster into a message."""

    def __init__(self, client: Any, address: str, chunker: Chunker) -> None:
        self._client, self._address, self._chunker = client, address, chunker
        self._threads = 0
        self._counted_at = self._staffed_at = time.monotonic()

    def check_workers(self) -> None:
        question = pickle.dumps(Call(source_digest))
        with self._reaching_scheduler():
            answers = self._client.run(pickle.loads, question, on_error="return")
        for worker, answer in answers.items():
            if isinstance(answer, ModuleNotFoundError) and answer.name == "levinscope":
                raise InputError(f"the Dask worker at {worker} has no Levinscope; install this one there, or stop it")
            if answer != source_digest() and not isinstance(answer, OSError):  # one that has just died does no harm
                raise InputError(
                    f"the Dask worker at {worker} has a different Levinscope; install this one there and restart it"
                )
        self._count_threads()

    def share_out(self, chunks: Iterable[Chunk]) -> Work[list[Piece | bool]]:
        waiting, futures, sent = iter(chunks), deque[Any](), 0
        while True:
            if time.monotonic() > self._counted_at + 1:
                self._count_threads()
            ahead = AHEAD * max(1, self._threads)
            # Batches start small, so that a phase of few chunks still reaches every worker.
            while len(futures) < ahead and (batch := list(islice(waiting, min(BATCH, 1 + sent // ahead // 4)))):
                futures.append(self._submit(batch, priority=-sent))
                sent += 1
            if not futures:
                return
            if pieces := self._pieces(futures[0]):
                futures.popleft()
            yield pieces

    def _submit(self, batch: list[Chunk], priority: int) -> Any:
        call = pickle.dumps(Call(run_if_same, source_digest(), pickle.dumps((self._chunker, batch))))
        with self._reaching_scheduler():
            return self._client.submit(pickle.loads, call, pure=False, priority=priority)

    def _pieces(self, future: Any) -> list[Piece | bool]:
        """The batch's pieces, or none if it is not done in a moment."""
        with self._reaching_scheduler():
            try:
                error = future.exception(timeout=0.05)
            except TimeoutError:
                return []
            if not error:
                try:
                    return list(future.result(timeout=WORKER_SECONDS))
                except TimeoutError:  # its worker died before handing it over
                    return []
                except Exception:
                    if future.status == "error":  # it died, and the next one failed; that is reported at the next look
                        return []
                    raise
            if isinstance(error, CancelledError):
                raise error
        self.check_workers()
        raise InputError(f"a Dask worker could not do its part: {error}") from error

    def _count_threads(self) -> None:
        with self._reaching_scheduler():
            threads = sum(self._client.nthreads(callback_timeout=SILENT_SECONDS).values())
        self._counted_at = time.monotonic()
        if threads or self._threads:  # the wait starts when the last worker is first missed
            self._staffed_at = self._counted_at
        self._threads = threads
        if self._counted_at > self._staffed_at + WORKER_SECONDS:
            raise InputError(
                f"the Dask scheduler at {self._address} has no worker; start one with: dask worker {self._address}"
            )

    @contextmanager
    def _reaching_scheduler(self) -> Iterator[None]:
        lost = InputError(f"the connection to the Dask scheduler at {self._address} was lost")
        if self._client.status != "running":
            raise lost
        try:
            yield
        except Exception as error:  # a client that is closing raises errors of many kinds
            if isinstance(error, OSError | CancelledError) or self._client.status != "running":
                raise lost from error
            raise
