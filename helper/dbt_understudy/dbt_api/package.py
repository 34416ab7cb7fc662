"""Lends the helper's copy of the macros to a project that has not installed the package."""

from typing import Any

from dbt.contracts.graph.manifest import Manifest
from dbt.contracts.graph.nodes import Macro
from dbt.node_types import NodeType
from dbt_common.clients.jinja import extract_toplevel_blocks

from dbt_understudy.bundle import PACKAGE_DIR

PACKAGE = "understudy"
_BLOCKS = {"macro", "materialization", "test"}


def lend_macros(config: Any, manifest: Manifest) -> None:
    """Add the macros to this process's manifest. Nothing on disk changes."""
    if f"macro.{PACKAGE}.unit_test" in manifest.macros:
        return
    config.dependencies[PACKAGE] = config.new_project(str(PACKAGE_DIR))
    macros = manifest.get_macros_by_package()[PACKAGE] = {}
    for file in (PACKAGE_DIR / "macros").rglob("*.sql"):
        path = file.relative_to(PACKAGE_DIR).as_posix()
        code = file.read_text(encoding="utf-8")
        blocks: list[Any] = extract_toplevel_blocks(code, _BLOCKS, collect_raw_data=False)
        for block in (block for block in blocks if block.block_type_name == "macro"):
            unique_id = f"macro.{PACKAGE}.{block.block_name}"
            manifest.macros[unique_id] = macros[block.block_name] = Macro(
                name=block.block_name,
                resource_type=NodeType.Macro,
                package_name=PACKAGE,
                path=path,
                original_file_path=path,
                unique_id=unique_id,
                macro_sql=block.full_block,
            )
