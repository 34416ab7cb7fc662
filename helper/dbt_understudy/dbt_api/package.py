"""Lends the helper's copy of the macros to a project that has not installed the package."""

import re
from typing import Any

from dbt.contracts.graph.manifest import Manifest
from dbt.contracts.graph.nodes import Macro
from dbt.node_types import NodeType

from dbt_understudy.bundle import PACKAGE_DIR

PACKAGE = "understudy"

_MACRO = re.compile(r"\{% macro (\w+)\(.*?\{%-? endmacro %\}", re.DOTALL)


def lend_macros(config: Any, manifest: Manifest) -> None:
    """Add the macros to this process's manifest. Nothing on disk changes."""
    if f"macro.{PACKAGE}.unit_test" in manifest.macros:
        return
    config.dependencies[PACKAGE] = config.new_project(str(PACKAGE_DIR))
    macros = manifest.get_macros_by_package()[PACKAGE] = {}
    for file in (PACKAGE_DIR / "macros").rglob("*.sql"):
        path = file.relative_to(PACKAGE_DIR).as_posix()
        for found in _MACRO.finditer(file.read_text(encoding="utf-8")):
            unique_id = f"macro.{PACKAGE}.{found[1]}"
            manifest.macros[unique_id] = macros[found[1]] = Macro(
                name=found[1],
                resource_type=NodeType.Macro,
                package_name=PACKAGE,
                path=path,
                original_file_path=path,
                unique_id=unique_id,
                macro_sql=found[0],
            )
