"""Emulators of cloud warehouses. Each script here serves one, with its faults mended."""

import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from harness.warehouses import free_port


@contextmanager
def emulator(engine):
    """Starts the engine's script in the environment beside this one, and yields its port."""
    if Path("/proc/net/route").read_text().strip().count("\n"):
        raise RuntimeError(f"A cloud connector must have no network: run `make test-{engine}`.")
    port = free_port()
    python, script = (
        f"{sys.prefix}-emulator/bin/python",
        Path(__file__).parent / f"serve_{engine}.py",
    )
    with (
        tempfile.TemporaryDirectory(prefix="understudy-emulator-") as folder,
        Path(folder, "log").open("w+") as log,
        subprocess.Popen([python, script, str(port)], cwd=folder, stdout=log, stderr=log) as server,
    ):
        try:
            deadline = time.monotonic() + 120
            while not _listens(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"The emulator did not start:\n{log.read()}")
                time.sleep(0.1)
            yield port
        finally:
            server.kill()


def _listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False
