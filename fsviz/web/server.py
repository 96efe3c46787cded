"""Serves the dashboard with waitress."""

import ctypes
import logging
import platform
import signal
import socket
import sys
import webbrowser
from contextlib import ExitStack, suppress
from typing import Any

import multiprocess
from threadpoolctl import threadpool_limits
from waitress.adjustments import Adjustments
from waitress.server import create_server

from fsviz.data import InputError
from fsviz.limits import limits
from fsviz.web.app import dashboard
from fsviz.web.config import Config
from fsviz.web.site import Site
from fsviz.web.token import for_the_browser, link

THREADS = 128  # enough that views which wait their turn cannot take them all from the slider
SWITCH = 0.001  # seconds that a thread waits for Python after each read of the store or a socket
# A browser keeps six open. Windows can watch 512 sockets at most, and waitress's default is 100.
CONNECTIONS = 500
IDLE = 30  # seconds after which one is closed, to make room
FILES = 4096  # for those, and for each thread's connection to the store; macOS starts with 256
M_ARENA_MAX = -8  # from malloc.h
OPEN_TO_ALL = (
    "FSVIZ_TOKEN is none, and there is no FSVIZ_PASSWORD or FSVIZ_USER_HEADER. Anyone who can "
    "reach the port can read and delete every study."
)


def serve(config: Config, open_browser: bool = False) -> None:
    if platform.libc_ver()[0] == "glibc":
        # With a heap for each thread, what large views free is not reused: 360 MB at 200 × 50,000.
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
    _allow_open_files()
    site = Site(config)
    app = dashboard(site)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        # waitress sets SO_REUSEADDR, with which Windows lets it share a busy port.
        places: Any = Adjustments(host=config.host, port=config.port).listen  # its stub says text
        for family, _, _, place in places:
            socket.create_server(place, family=family).close()
        server: Any = create_server(
            app.server,
            host=config.host,
            port=config.port,
            threads=THREADS,
            connection_limit=CONNECTIONS,
            channel_timeout=IDLE,
            cleanup_interval=IDLE // 3,
            asyncore_use_poll=True,  # select() fails on a descriptor past 1023
            clear_untrusted_proxy_headers=False,  # the cookie follows X-Forwarded-Proto
            max_request_body_size=limits().upload_mb * 10**6 + 1,
        )
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot listen on {config.host}, port {config.port}: {error}. "
            "If fsviz is not already running there, choose another port with “fsviz serve --port”."
        ) from None
    address = link(config, getattr(server, "effective_port", config.port), site.token)
    print(f"fsviz is at {address}\nIt keeps its studies in {config.data_dir}", flush=True)
    if not (site.token or config.password or config.user_header):
        print(f"Warning: {OPEN_TO_ALL}", file=sys.stderr, flush=True)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    sys.setswitchinterval(SWITCH)
    threadpool_limits(1)  # requests share the cores already
    app.server.test_client().get("/healthz")  # the first request starts the compiling
    try:
        with ExitStack() as until_the_end:
            if open_browser:
                with suppress(OSError):  # the link has been printed
                    webbrowser.open(until_the_end.enter_context(for_the_browser(address)))
            server.run()
    finally:
        for job in multiprocess.active_children():
            job.kill()


def _allow_open_files() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = FILES if hard == resource.RLIM_INFINITY else min(FILES, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))
