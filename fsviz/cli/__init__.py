"""The command line."""

import io
import signal
import sys
import warnings
from functools import partial
from typing import Any

import click

from fsviz import __version__
from fsviz.cli.inspect import inspect
from fsviz.cli.predict import predict
from fsviz.cli.run import run
from fsviz.cli.transfer import transfer
from fsviz.data import InputError
from fsviz.reading import progress


@click.group(invoke_without_command=True, commands=[inspect, run, predict, transfer])
@click.version_option(__version__)
@click.pass_context
def commands(context: click.Context) -> None:
    """Which regions of a spectrum matter, and whether to believe it.

    With no command, start the dashboard and open it in the browser.
    """
    if context.invoked_subcommand is None:
        _serve({}, open_browser=True)
    elif context.invoked_subcommand != "serve":
        token = progress.listener.set(partial(click.echo, err=True))
        context.call_on_close(partial(progress.listener.reset, token))
        # Stopped by a scheduler or by `kill`, a command tidies up as it does on Ctrl+C.
        before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        context.call_on_close(partial(signal.signal, signal.SIGTERM, before))


@commands.command()
@click.option("--host", help="Address to listen on.  [default: 127.0.0.1]")
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 8050]")
@click.option("--data-dir", type=click.Path(file_okay=False), help="Where studies are kept.")
def serve(**options: Any) -> None:
    """Start the dashboard."""
    _serve({name: value for name, value in options.items() if value is not None}, False)


def _serve(options: dict[str, Any], open_browser: bool) -> None:
    # Dash takes a while to import, which the other commands need not pay.
    from fsviz.web import config, server

    server.serve(config.Config.checked(options), open_browser)


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows gives a pipe its own code page, which lacks the ⁻ of cm⁻¹ and most scripts.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            if not sys.warnoptions:  # NumPy's speak of its insides, and fsviz has its own notes
                warnings.simplefilter("ignore", RuntimeWarning)
            commands(arguments, prog_name="fsviz")
    except (InputError, OSError) as error:
        click.echo(f"fsviz: {error}", err=True)
        sys.exit(2)
