"""Where the helper's own copy of the dbt package lies."""

from pathlib import Path

_HERE = Path(__file__).parent

#: Holds `dbt_project.yml` and `macros/`: the root of a checkout, or the copy inside the wheel.
PACKAGE_DIR = _HERE / "package" if (_HERE / "package").is_dir() else _HERE.parents[1]
