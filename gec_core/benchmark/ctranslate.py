"""CTranslate2 in int8, in a process of its own.

In ours it would share PyTorch's OpenMP library, and each would change the other's threads.
"""

import copy
import multiprocessing
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import cache, partial
from typing import Any, NamedTuple

import torch

from gec_core.english.decoding import longest_output
from gec_core.runtime.device import choose_backend
from gec_core.runtime.t5_tokens import T5Tokenizer

_BATCHES = (5, 8, 12, 32)


class _Setup(NamedTuple):
    folder: str
    device: str
    workers: int
    threads: int  # For each worker.


@cache
def _translator(setup: _Setup) -> Any:
    import ctranslate2

    return ctranslate2.Translator(
        setup.folder,
        setup.device,
        compute_type="int8",
        inter_threads=setup.workers,
        intra_threads=setup.threads,
    )


def _translate(setup: _Setup, rows: list[list[str]], batch: int, longest: int) -> list[str]:
    results = _translator(setup).translate_batch(
        rows, max_batch_size=batch, beam_size=1, max_decoding_length=longest
    )
    return ["".join(r.hypotheses[0]).replace("▁", " ").strip() for r in results]


def ctranslate2_settings(
    model: Any, tokenizer: T5Tokenizer
) -> Iterator[tuple[str, Callable[[Sequence[str]], list[str]]]]:
    """A `transformers` T5, with each way of sharing out the threads and the sentences."""
    from ctranslate2.converters.transformers import T5Loader

    loader = T5Loader()
    spec = loader.get_model_spec(copy.deepcopy(model))  # It quantises the weights in place.
    pieces = [tokenizer.piece(token) or f"<{token}>" for token in range(model.config.vocab_size)]
    loader.set_vocabulary(spec, pieces)
    spec.config.bos_token = spec.config.decoder_start_token = pieces[0]
    spec.validate()
    spec.optimize("int8")

    def run(process: Executor, setup: _Setup, batch: int, sentences: Sequence[str]) -> list[str]:
        ids = [tokenizer.prefix + tokens.ids for tokens in tokenizer.encode(sentences)]
        rows, longest = [[pieces[i] for i in row] for row in ids], max(map(longest_output, ids))
        return process.submit(_translate, setup, rows, batch, longest).result()

    threads, cuda = torch.get_num_threads(), choose_backend().device.type == "cuda"
    with tempfile.TemporaryDirectory() as folder:
        spec.save(folder)
        for workers in sorted({1, threads}):
            setup = _Setup(folder, "cuda" if cuda else "cpu", workers, threads // workers)
            process = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
            run(process, setup, 1, ["Load it while its folder lasts."])
            for batch in _BATCHES:
                name = f"{workers} × {setup.threads} threads, batches of {batch}"
                yield name, partial(run, process, setup, batch)
