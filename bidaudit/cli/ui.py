"""`bidaudit ui`"""

import logging
import os
import signal
import socket
import subprocess
import sys

import click

from bidaudit.cli.common import log, shared_options, warehouse
from orchestration.instance import dagster_home
from warehouse.errors import Refused
from warehouse.reading import read_catalog
from warehouse.workspace import Workspace

HOST = "127.0.0.1"


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=3000, show_default=True)
@shared_options
def ui(port: int) -> None:
    """Serve the Dagster UI on this machine, and keep the workspace up to date until stopped.

    The daemon runs whatever is stale. It also fetches each new MEV day, if the workspace is empty, has been
    updated before, or has an [update] section in its settings.

    \b
    bidaudit ui
    bidaudit ui --port 8080 --home bidaudit-demo
    """
    workspace = Workspace(warehouse().home)
    workspace.create()
    read_catalog(workspace)  # This refuses bad settings or a newer format here, rather than inside Dagster.
    folder = dagster_home(workspace)
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        raise Refused(f"Port {port} is not free.\nName another with:  --port NUMBER") from None

    options = ["--host", HOST, "--port", str(port)]
    environment = {
        "DAGSTER_HOME": str(folder),
        "BIDAUDIT_HOME": str(workspace.home),
        "PYTHONWARNINGS": "ignore",
    }
    click.echo(f"The UI is starting at http://{HOST}:{port}. Stop it with Ctrl-C.", err=True)

    # Dagster stops cleanly only on SIGINT, which a shell's background job would inherit as ignored.
    def stop(*_: object) -> None:
        dagster.send_signal(signal.SIGINT)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    command = [sys.executable, "-m", "dagster", "dev", "--workspace", "workspace.yaml", *options]
    with (folder / "ui.log").open("w") as file:
        output = None if log.isEnabledFor(logging.DEBUG) else file
        dagster = subprocess.Popen(
            command, cwd=folder, env=os.environ | environment, stdout=output, stderr=output
        )
        if dagster.wait():
            raise Refused(f"Dagster stopped with an error. Its log is {file.name}")
