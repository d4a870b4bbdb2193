"""`amrite` alone: the app."""

import os
import sys
from argparse import ArgumentParser, Namespace
from ipaddress import ip_address

from gec_core.cli.common import positive
from gec_core.cli.logs import keep_logs_private
from gec_core.documents.source import LARGEST_ARCHIVE, MEGABYTE
from gec_core.storage import ASSETS, ROOT

SHARED = "AMRITE_SHARED"  # How the pages learn of --shared.
_SETTINGS = {
    "browser.gatherUsageStats": "false",
    "server.showEmailPrompt": "false",
    "server.fileWatcherType": "none",
    "server.maxUploadSize": LARGEST_ARCHIVE // MEGABYTE,
    "server.maxWidgetStateSize": 100,
    "server.enableAgentApi": "false",
    "client.toolbarMode": "viewer",
    "client.disableDataExport": "true",  # A table's own CSV button does not defuse formulas.
    "client.showErrorLinks": "false",
    "logger.enableRich": "false",  # It would print an exception's message.
    "runner.magicEnabled": "false",
    "runner.postScriptGC": "false",  # With the models loaded, a full collection takes 0.3 s.
    "theme.base": ASSETS / "theme.toml",
}
_FOR_A_ROOM = {
    "server.maxUploadSize": 10,  # MB
    "server.maxWidgetStateSize": 25,  # MB: such a file in base64, and the longest text.
    "client.showErrorDetails": "type",
}


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--host", default="127.0.0.1", help="0.0.0.0 serves a room (default: %(default)s)"
    )
    parser.add_argument(
        "--shared", action="store_true", help="serve a room even on loopback, as behind a proxy"
    )
    parser.add_argument("--port", type=positive, help="default: 8501, or the next free one")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser window")
    parser.set_defaults(run=_serve)


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def _serve(args: Namespace) -> int:
    from streamlit import net_util
    from streamlit.runtime.pages_manager import PagesManager
    from streamlit.web.cli import main

    # Until app.py first runs, Streamlit would serve any file in pages/ without it.
    PagesManager.uses_pages_directory = False
    # It would ask a server on the internet.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]

    private = is_loopback(args.host) and not args.shared
    settings = _SETTINGS | {"server.address": args.host} | ({} if private else _FOR_A_ROOM)
    if args.port:
        settings["server.port"] = args.port
    if args.no_browser:
        settings["server.headless"] = "true"
    flags = [f"--{name}={value}" for name, value in settings.items()]
    if private:  # Or a web page could reach the app under a name of its own.
        flags += [f"--server.allowedHosts={host}" for host in (args.host, "localhost")]
    os.environ[SHARED] = "" if private else "1"
    keep_logs_private()
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    sys.exit(main(["run", str(ROOT / "app.py"), *flags], prog_name="amrite"))
