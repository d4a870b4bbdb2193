"""The one training loop. A `Recipe` says what to train; this says how.

A run is a fixed list of batches, made from the seed. Process r of n takes batch
step * n + r, and every step reseeds torch, so a resumed run equals an unbroken one.
"""

import io
import json
import random
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from torch import Tensor, nn
from tqdm import tqdm

from gec_core.amr.given import GivenGraphs
from gec_core.errors import InputError
from gec_core.runtime.device import Backend, choose_backend
from gec_core.runtime.weights import Trained
from gec_core.storage import write_whole

Example = TypeVar("Example")
WARM_UP = 0.04


@dataclass(frozen=True)
class Run:
    """The options of `amrite train`. `None` leaves a choice to the recipe."""

    recipe: str
    data: Path
    out: Path
    seed: int = 0
    steps: int | None = None
    rate: float | None = None
    init: Path | None = None
    graphs: GivenGraphs | None = None
    dev_every: int = 500
    save_every: int = 100


class Recipe(nn.Module, ABC, Generic[Example]):
    """A model with its data and its loss. Only `model` is trained and saved."""

    model: nn.Module
    settings: dict[str, Any]
    rate: float
    weight_decay = 0.0

    def __init__(self, run: Run, backend: Backend) -> None:
        super().__init__()
        self.run, self.backend = run, backend

    @abstractmethod
    def epoch(self, rng: random.Random) -> list[list[Example]]:
        """One pass over the data, in batches. Later passes may differ."""

    @abstractmethod
    def forward(self, batch: list[Example]) -> Tensor:
        """The loss of a batch."""

    @abstractmethod
    def dev_scores(self) -> dict[str, float]: ...

    def parameter_groups(self) -> Sequence[tuple[list[nn.Parameter], float]]:
        """Parameters, each group with its share of the learning rate."""
        return [(list(self.model.parameters()), 1.0)]


def train(kind: type[Recipe[Any]], run: Run) -> Path:
    """Train, or go on from the checkpoint in `run.out`. Returns the path of the weights."""
    accelerator = Accelerator(
        cpu=choose_backend().device.type == "cpu",
        kwargs_handlers=[
            DistributedDataParallelKwargs(broadcast_buffers=False, find_unused_parameters=True)
        ],
    )
    torch.set_flush_denormal(True)  # A softmax's tiny gradients are slow otherwise.
    torch.manual_seed(run.seed)
    recipe = kind(run, choose_backend(accelerator.device))
    processes = accelerator.num_processes
    batches = _batches(recipe, run, processes)
    steps = len(batches) // processes
    rate = run.rate or recipe.rate
    optimizer = torch.optim.AdamW(
        [{"params": group, "share": share} for group, share in recipe.parameter_groups()],
        betas=(0.9, 0.99),
        weight_decay=recipe.weight_decay,
        fused=True,
    )
    plan = {"recipe": run.recipe, "seed": run.seed, "steps": steps, "rate": rate}
    files = _RunFiles(run, recipe, optimizer, plan | {"processes": processes})
    done = files.resume()
    wrapped, stepper = accelerator.prepare(recipe, optimizer)

    losses: list[float] = []
    progress = tqdm(
        range(done, steps), run.recipe, steps, initial=done, smoothing=0.02,
        mininterval=1 if sys.stderr.isatty() else 30, disable=not accelerator.is_main_process,
    )  # fmt: skip
    for step in progress:
        index = step * processes + accelerator.process_index
        torch.manual_seed(run.seed * 1_000_003 + index)
        for group in optimizer.param_groups:
            group["lr"] = rate * group["share"] * _schedule(step, steps)
        loss = wrapped(batches[index])
        accelerator.backward(loss)
        accelerator.clip_grad_norm_(recipe.model.parameters(), 1.0)
        stepper.step()
        stepper.zero_grad()
        losses = [*losses[-199:], loss.item()]
        progress.set_postfix(loss=f"{sum(losses) / len(losses):.4f}", refresh=False)
        done = step + 1
        if accelerator.is_main_process:
            if done % run.save_every == 0 or done == steps:
                files.save(done)
            if done % run.dev_every == 0 or done == steps:
                progress.write(files.score(done), file=sys.stderr)
    accelerator.wait_for_everyone()
    return files.weights


def _schedule(step: int, steps: int) -> float:
    """Rise to 1 during the warm-up, then fall in a straight line to 0."""
    return min((step + 1) / (WARM_UP * steps), (steps - step) / ((1 - WARM_UP) * steps), 1.0)


def _batches(recipe: Recipe[Example], run: Run, processes: int) -> list[list[Example]]:
    rng = random.Random(run.seed)
    batches = recipe.epoch(rng)
    if not batches:
        raise InputError(f"{run.data} holds no usable examples for {run.recipe}.")
    wanted = (run.steps or max(len(batches) // processes, 1)) * processes
    while len(batches) < wanted:
        batches += recipe.epoch(rng)
    return batches[:wanted]


class _RunFiles:
    """A run's folder: the checkpoint, the latest weights and the log of dev scores."""

    def __init__(
        self, run: Run, recipe: Recipe[Any], optimizer: torch.optim.Optimizer, plan: dict[str, Any]
    ) -> None:
        self.recipe, self.optimizer, self.plan = recipe, optimizer, plan
        self.checkpoint = run.out / "checkpoint.pt"
        self.weights = run.out / f"{run.recipe}.safetensors"
        self.log = run.out / "dev.jsonl"
        self.started = time.monotonic()

    def resume(self) -> int:
        """Load the checkpoint, if there is one. Returns the number of steps already done."""
        if not self.checkpoint.exists():
            return 0
        saved = torch.load(self.checkpoint, map_location="cpu")
        if saved["plan"] != self.plan:
            raise InputError(
                f"{self.checkpoint.parent} holds another run ({saved['plan']}). "
                "Give the same options to resume it, or another --out."
            )
        self.recipe.model.load_state_dict(saved["model"])
        self.optimizer.load_state_dict(saved["optimizer"])
        self.started -= saved["seconds"]
        return int(saved["step"])

    def save(self, step: int) -> None:
        tensors = self.recipe.model.state_dict()
        seconds = time.monotonic() - self.started
        history = [*self.recipe.settings.get("history", []), self.plan | {"done": step}]
        Trained(tensors, self.recipe.settings | {"history": history}).save(self.weights)
        content = io.BytesIO()
        state = {"model": tensors, "optimizer": self.optimizer.state_dict()}
        torch.save(state | {"plan": self.plan, "step": step, "seconds": seconds}, content)
        write_whole(self.checkpoint, content.getvalue())

    def score(self, step: int) -> str:
        self.recipe.eval()
        with torch.no_grad():
            scores = {name: round(value, 4) for name, value in self.recipe.dev_scores().items()}
        self.recipe.train()
        minutes = round((time.monotonic() - self.started) / 60, 1)
        line = json.dumps({"step": step, "minutes": minutes} | scores)
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("a", encoding="utf-8") as log:
            log.write(line + "\n")
        return line
