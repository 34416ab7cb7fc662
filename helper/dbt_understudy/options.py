"""The options that the helper shares with dbt."""

from dataclasses import dataclass, fields
from pathlib import Path


@dataclass(frozen=True)
class DbtOptions:
    """dbt's flags, as the user gave them. Where one is unset, dbt reads its own variable."""

    project_dir: Path | None = None
    profiles_dir: Path | None = None
    profile: str | None = None
    target: str | None = None
    target_path: Path | None = None
    vars: str | None = None
    threads: int | None = None
    state: Path | None = None
    defer: bool | None = None
    select: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    selector: str | None = None

    def to_args(self) -> list[str]:
        """The same options as dbt's command-line arguments."""
        args: list[str] = []
        for field in fields(self):
            flag, value = field.name.replace("_", "-"), getattr(self, field.name)
            match value:
                case None | ():
                    pass
                case bool():
                    args.append(f"--{flag}" if value else f"--no-{flag}")
                case tuple():
                    args += [f"--{flag}", *value]
                case _:
                    args.append(f"--{flag}={value}")
        return args
