"""The `amrite` command. Each subcommand imports what it needs only when it runs."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from gec_core.cli import bench, check, evaluate, experiment, fetch, report, serve, train
from gec_core.errors import AmriteError


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        "amrite",
        description="Offline corrections for English and Chinese. Alone, it opens the app.",
    )
    parser.add_argument("--version", action="version", version=version("amrite"))
    serve.add_options(parser)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in (check, report, fetch, train, evaluate, experiment, bench):
        module.add_commands(commands.add_parser)
    given = list(sys.argv[1:] if arguments is None else arguments)
    args = parser.parse_args(given, argparse.Namespace(given=given))
    if isinstance(sys.stdout, io.TextIOWrapper):  # Text leaves as it came, on any system.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    atexit.register(gc.freeze)  # Or Python takes half a second to sweep up before it ends.
    try:
        return int(args.run(args))
    except BrokenPipeError:  # The reader has had enough, as `head` does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except AmriteError as error:
        print(f"amrite: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        print(f"amrite: {error.filename or 'output'}: {error.strerror}.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
