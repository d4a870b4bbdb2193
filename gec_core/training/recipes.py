"""The recipes by name, and how `amrite train` starts one."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gec_core.errors import InputError
from gec_core.training.branches import BRANCHES
from gec_core.training.chinese_recipe import ChineseRecipe, SettlingRecipe
from gec_core.training.english_recipe import CarefulRecipe, GraphRecipe, PlainRecipe
from gec_core.training.loop import Recipe, Run, train
from gec_core.training.parser_recipe import GoldRecipe, ParserRecipe

_CHINESE = (  # noqa: SIM905
    "bert-gru bert-lstm bert-trans bert-all bert-gru-free gru-gru lstm-lstm trans-trans"
).split()
RECIPES: dict[str, type[Recipe[Any]]] = {
    "parser": ParserRecipe,
    "parser-gold": GoldRecipe,
    "quick-plain": PlainRecipe,
    "quick": GraphRecipe,
    "careful": CarefulRecipe,
    **BRANCHES,
    **dict.fromkeys(_CHINESE, ChineseRecipe),
    "bert-gru-settle": SettlingRecipe,
}


def start(run: Run) -> Path:
    if run.recipe not in RECIPES:
        raise InputError(f"There is no recipe {run.recipe!r}. Choose from {', '.join(RECIPES)}.")
    return train(RECIPES[run.recipe], run)


def launched() -> bool:
    """Whether `accelerate launch` or `relaunch` started this process as one of several."""
    return "WORLD_SIZE" in os.environ


def relaunch(arguments: Sequence[str], processes: int) -> int:
    """Run `amrite ARGUMENTS` in several processes on this machine, with one thread each."""
    launcher = ["torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    command = [sys.executable, "-m", *launcher, f"--nproc-per-node={processes}", "-m", "gec_core"]
    return subprocess.call([*command, *arguments], env=os.environ | {"OMP_NUM_THREADS": "1"})
