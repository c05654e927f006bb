"""Start the site, and its workers unless there is a broker."""

import gc
import ipaddress
import socket
import sys
import threading
import webbrowser
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from importlib import import_module

import ifaddr
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from filelock import FileLock, Timeout
from waitress.server import create_server

from annotator.accounts.first_account import first_account_path
from annotator.backups.upkeep import start_upkeep
from annotator.errors import Refusal
from annotator.jobs.models import Lane
from annotator.jobs.workers import start_workers
from annotator.projects.models import Project

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--host",
        default=LOOPBACK,
        help=f"this computer's name or address on the network, or {EVERYWHERE} for all of them"
        " (default: this computer only)",
    )
    parser.add_argument("--port", type=int, default=8000, help="default: 8000")
    parser.add_argument("--no-browser", action="store_true", help="do not open the site")


def run(options: Namespace) -> None:
    lock = FileLock(settings.HOME / "serve.lock", timeout=0)
    try:
        with lock if settings.SOLE_SERVER else nullcontext():
            _serve(options.host, options.port, open_browser=not options.no_browser)
    except Timeout:
        raise Refusal(f"Tagloop is running already on the data in {settings.HOME}.") from None


def _serve(host: str, port: int, *, open_browser: bool) -> None:
    try:
        server = create_server(
            get_wsgi_application(),
            host=host,
            port=port,
            threads=8,
            # Each browser keeps several open, and the default of 100 is too few for a classroom.
            connection_limit=450,
            clear_untrusted_proxy_headers=not settings.BEHIND_PROXY,
        )
    except (OSError, ValueError) as error:
        raise Refusal(
            f"Cannot listen on {host}, port {port}: {error}. Try another --port or --host."
        ) from error
    port = port or int(server.effective_port)  # type: ignore[union-attr]
    names = _own_names() if host == EVERYWHERE else [f"[{host}]" if ":" in host else host]
    settings.ALLOWED_HOSTS += names
    address = settings.SITE_ADDRESS or f"http://{names[0]}:{port}"
    if host != LOOPBACK:
        settings.SITE_ADDRESS = address
    if not settings.CELERY_BROKER_URL:
        start_workers(Lane.values)
        start_upkeep()
    print(f"Tagloop keeps its data in {settings.HOME}. Press Ctrl+C to stop.", file=sys.stderr)
    print(f"{'Share this address' if settings.SITE_ADDRESS else 'The site is at'}: {address}/")
    if first := first_account_path():
        print(f"Make the first account with this one-time link: {address}{first}")
    sys.stdout.flush()
    threading.Thread(target=_warm_up, daemon=True).start()
    if open_browser:
        threading.Thread(
            target=webbrowser.open, args=[address + (first or "/")], daemon=True
        ).start()
    server.run()


def _own_names() -> list[str]:
    """This computer's addresses, with the likeliest to be the classroom's first, and its name."""
    addresses = [
        ipaddress.ip_address(ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    # Routers hand out 192.168 and 10 addresses; virtual machines mostly take 172 ones.
    addresses.sort(key=lambda a: (a.is_loopback, a.is_link_local, str(a).startswith("172.")))
    name = socket.gethostname()
    return [*map(str, addresses), name, f"{name}.local"]


def _warm_up() -> None:
    """So that no one's first page waits for these to load."""
    import_module(settings.ROOT_URLCONF)
    if settings.CELERY_BROKER_URL:
        import_module("annotator.jobs.broker")
    for project in Project.objects.all():
        _ = project.language.name
    connection.close()
    # What is loaded by now stays, so no request need look through it for garbage.
    gc.collect()
    gc.freeze()
