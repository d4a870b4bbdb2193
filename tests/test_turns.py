import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from gec_core import turns
from gec_core.text.options import Request


def requests(writer, count):
    return [Request(f"{writer} {n} " + "x" * (90 - n % 7), None, False, "en") for n in range(count)]


def together(work, *jobs):
    """Futures for jobs that all joined the queue, in order, while the models were busy."""
    with ThreadPoolExecutor(len(jobs)) as threads, turns.LOCK:
        futures = []
        for job in jobs:
            futures.append(threads.submit(turns.in_turn, work, job))
            while len(turns._QUEUE) < len(futures):
                time.sleep(0.001)
    return futures


def test_writers_share_a_round_and_a_long_text_holds_nobody_up():
    rounds = []

    def work(own):
        rounds.append({request.sentence.split()[0] for request in own})
        assert len(own) < 120
        return [request.sentence.upper() for request in own]

    jobs = requests("thesis", 1000), requests("al", 15), requests("bo", 15)
    answers = [future.result() for future in together(work, *jobs)]
    assert answers == [[request.sentence.upper() for request in job] for job in jobs]
    assert rounds[0] == {"thesis", "al", "bo"}
    assert rounds[1:] == [{"thesis"}] * len(rounds[1:])


def test_one_writers_fault_is_theirs_alone():
    def work(own):
        if any(request.sentence.startswith("al") for request in own):
            raise ValueError("al's text")
        return ["fine"] * len(own)

    al, bo = together(work, requests("al", 2), requests("bo", 2))
    assert bo.result() == ["fine", "fine"]
    with pytest.raises(ValueError, match="al's text"):
        al.result()
    assert not turns._QUEUE
