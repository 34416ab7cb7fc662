"""Serves bqemulator on the port given. Each patch brings it nearer to BigQuery's reference."""

import os
import sys
from pathlib import Path

import duckdb_extension_spatial
from bqemulator.cli import main
from bqemulator.storage.engine import DuckDBEngine

os.environ["BQEMU_ENABLE_FORMAT_EXTENSIONS"] = "false"


def load_spatial(engine):
    """From the wheel, where the emulator would download it."""
    (extension,) = Path(duckdb_extension_spatial.__file__).parent.rglob("*.duckdb_extension")
    engine._connection.load_extension(str(extension))
    engine._connection.execute("set autoinstall_known_extensions = false")


DuckDBEngine._load_spatial = load_spatial
main(["start", "--rest-port", sys.argv[1], "--grpc-port", "0", "--log-level", "error"])
