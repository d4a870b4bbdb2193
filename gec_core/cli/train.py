"""`amrite train`, `amrite average` and `amrite calibrate`."""

import os
import sys
from argparse import Namespace
from dataclasses import fields
from pathlib import Path

from gec_core.cli.common import (
    AddCommand,
    add_graphs_option,
    given_graphs,
    positive,
    warn_of_unused,
)


def add_commands(add: AddCommand) -> None:
    parser = add(
        "train",
        help="train a model",
        description="Train a model. Run the same command again to resume it.",
    )
    parser.add_argument(
        "recipe",
        metavar="RECIPE",
        help="parser, quick-plain, quick, bert-gru, … (see docs/training.md)",
    )
    parser.add_argument(
        "--data", type=Path, metavar="DIR", required=True, help="holds amr/, en/ and zh/"
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: runs/RECIPE")
    parser.add_argument(
        "--init", type=Path, metavar="WEIGHTS", help="start from these, shipped ones too"
    )
    add_graphs_option(parser)
    parser.add_argument("--steps", type=positive, help="default: one pass over the data")
    parser.add_argument("--rate", type=float, help="the peak learning rate (default: the recipe's)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--dev-every", type=positive, default=500, metavar="STEPS")
    parser.add_argument("--save-every", type=positive, default=100, metavar="STEPS")
    parser.add_argument(
        "--processes", type=positive, default=1, help="on this machine: one a core or GPU"
    )
    parser.set_defaults(run=_train)
    parser = add("average", help="average two stages of training")
    parser.add_argument("earlier", type=Path, metavar="EARLIER")
    parser.add_argument("later", type=Path, metavar="LATER")
    parser.add_argument("--out", type=Path, metavar="PATH", required=True)
    parser.set_defaults(run=_average)
    parser = add(
        "calibrate",
        help="fit a model's confidence",
        description="Fit a model's confidence and threshold on dev data.",
    )
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("--data", type=Path, metavar="DIR", required=True)
    parser.add_argument(
        "--out",
        type=Path,
        metavar="PATH",
        required=True,
        help="MODEL.calibration.json, beside its weights",
    )
    parser.set_defaults(run=_calibrate)


def _train(args: Namespace) -> int:
    from gec_core.training.loop import Run
    from gec_core.training.recipes import launched, relaunch, start

    if args.processes > 1 and not launched():
        return relaunch(args.given, args.processes)
    args.out = args.out or Path("runs", args.recipe)
    args.graphs = given_graphs(args)
    run = Run(**{field.name: getattr(args, field.name) for field in fields(Run)})
    start(run)
    warn_of_unused(args, run.graphs)
    if launched():  # All is saved. Tearing down torch's process group can hang, so skip it.
        sys.stderr.flush()
        os._exit(0)
    return 0


def _average(args: Namespace) -> int:
    from gec_core.runtime.weights import Trained
    from gec_core.training.average import average

    average(Trained.load(args.earlier), Trained.load(args.later)).save(args.out)
    return 0


def _calibrate(args: Namespace) -> int:
    from gec_core.training.calibrate import calibrate

    calibrate(args.model, args.data).save(args.out)
    return 0
