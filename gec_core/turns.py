"""Let threads take turns at the models, with their sentences batched together.

There is no worker thread. A caller joins the queue, and whoever holds the lock runs a round for
all who are waiting. A round is short, and takes only a share of each long text.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from gec_core.text.options import Request

Answer = TypeVar("Answer")
Work = Callable[[Sequence[Request]], list[Answer]]

# One piece of work at a time: threads that compete for the cores all crawl.
LOCK = threading.RLock()
# In UTF-8 bytes, by which English and Chinese cost about the same. An essay is one share.
_ROUND, _SHARE = 8000, 2000
_GLANCE = 0.1  # Seconds between a waiter's looks at whether another thread has done its job.


@dataclass(eq=False)
class _Job:
    work: Work[Any]
    waiting: deque[Request]
    answers: list[Any] = field(default_factory=list)
    error: Exception | None = None
    since: float = field(default_factory=time.monotonic)  # When it was last served.

    def next_requests(self, room: int) -> list[Request]:
        """At least one, and then as many as fit."""
        taken: list[Request] = []
        for request in self.waiting:
            room -= _size([request])
            if taken and room < 0:
                break
            taken.append(request)
        return taken


_QUEUE: deque[_Job] = deque()


def in_turn(work: Work[Answer], requests: Sequence[Request]) -> list[Answer]:
    """`work(requests)`, shared with the other threads that want the same `work`."""
    order = sorted(range(len(requests)), key=lambda index: len(requests[index].sentence))
    job = _Job(work, deque(requests[index] for index in order))
    _QUEUE.append(job)
    try:
        while job.waiting and not job.error:
            if LOCK.acquire(timeout=_GLANCE):
                try:
                    if job.waiting and not job.error:
                        _take_turn()
                finally:
                    LOCK.release()
    finally:
        job.waiting = deque()  # After an interrupt, nobody else need finish it.
        _QUEUE.remove(job)
    if job.error:
        raise job.error
    answers = dict(zip(order, job.answers, strict=True))
    return [answers[index] for index in range(len(requests))]


def in_passing_thread(work: Callable[[], Answer]) -> Future[Answer]:
    """Start work in a thread that ends with it.

    Each thread that has used torch keeps helper threads. Once these outnumber the cores, OpenMP
    has them sleep between operations, and the models take nearly twice as long.
    """
    thread = ThreadPoolExecutor(1)
    try:
        return thread.submit(work)
    finally:
        thread.shutdown(wait=False)


def _take_turn() -> None:
    if len(_QUEUE) == 1:
        _run(_next_round())
    else:  # This thread may go on to wait while another runs a round.
        in_passing_thread(partial(_run, _next_round())).result()


def _size(requests: Sequence[Request]) -> int:
    return sum(len(request.sentence.encode()) for request in requests)


def _next_round() -> dict[_Job, list[Request]]:
    """The longest waiter's work, for as many as fit."""
    jobs = sorted((j for j in list(_QUEUE) if j.waiting and not j.error), key=lambda j: j.since)
    share, room = max(_ROUND // len(jobs), _SHARE), _ROUND
    taken = {}
    for job in jobs:
        if job.work == jobs[0].work and room > 0:
            taken[job], job.since = job.next_requests(share), time.monotonic()
            room -= _size(taken[job])
    return taken


def _run(taken: dict[_Job, list[Request]]) -> None:
    first = next(iter(taken))
    try:
        answers = iter(first.work([request for own in taken.values() for request in own]))
    except Exception as error:
        if len(taken) == 1:
            first.error = error
            return
        for job, own in taken.items():  # One writer's trouble must not become another's.
            _run({job: own})
        return
    for job, own in taken.items():
        job.answers += islice(answers, len(own))
        job.waiting = deque(islice(job.waiting, len(own), None))
