"""`amrite fetch`."""

import sys
from argparse import Namespace
from pathlib import Path

from gec_core.cli.common import AddCommand
from gec_core.downloads import BASE_FILES, BASE_MODELS, base_folder
from gec_core.spacy_model import NAME, spacy_folder
from gec_core.storage import copy_whole

_CAREFUL = "flan-t5-large"


def add_commands(add: AddCommand) -> None:
    parser = add(
        "fetch",
        help="put all models in a folder, for a machine with no network",
        description="Download the models into FOLDER. Set AMRITE_MODELS to it, on any machine.",
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument(
        "--without-careful",
        action="store_true",
        help=f"leave out the larger English model ({BASE_MODELS[_CAREFUL].megabytes:,} MB)",
    )
    parser.set_defaults(run=_fetch)


def _fetch(args: Namespace) -> int:
    args.folder.mkdir(parents=True, exist_ok=True)
    for name in (NAME, *BASE_MODELS):
        if (args.folder / name).exists() or (args.without_careful and name == _CAREFUL):
            continue
        source = spacy_folder() if name == NAME else base_folder(name)
        print(f"Copying {name}…", file=sys.stderr)
        copy_whole(source, args.folder / name, None if name == NAME else BASE_FILES)
    print(f"Done. To use the models, set AMRITE_MODELS to {args.folder.resolve()}", file=sys.stderr)
    return 0
