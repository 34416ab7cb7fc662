"""What the last dbt command built, from its `run_results.json`."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from dbt_understudy.dbt_api import Node, Session
from dbt_understudy.errors import UnderstudyError
from dbt_understudy.options import DbtOptions

TABLE_TYPES = ("model", "seed", "snapshot")

_BUILDING = ("run", "build", "seed", "snapshot", "retry", "clone")
_FIX = "Run `dbt run` first, or name the models with --select."


@dataclass(frozen=True)
class LastRun:
    #: The relation of each node that was built, by unique id.
    built: dict[str, str | None]
    failed: list[str]
    target: str | None
    vars: str | None

    @classmethod
    def read(cls, session: Session) -> Self:
        path = Path(session.config.project_target_path, "run_results.json")
        if not path.is_file():
            raise UnderstudyError(f"There is no {path}. {_FIX}")
        try:
            run = json.loads(path.read_bytes())
            args = run["args"]
            tables = [it for it in run["results"] if it["unique_id"].startswith(TABLE_TYPES)]
            built = {
                it["unique_id"]: it.get("relation_name")
                for it in tables
                if it["status"] == "success"
            }
            command = args.get("which", "run")
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise UnderstudyError(f"{path} is not dbt's run results ({error}). {_FIX}") from error
        if command not in _BUILDING or not built:
            raise UnderstudyError(f"The last command, `dbt {command}`, built no model. {_FIX}")
        failed = [it["unique_id"] for it in tables if it["unique_id"] not in built]
        variables = json.dumps(args["vars"]) if args.get("vars") else None
        return cls(built, failed, args.get("target"), variables)

    def repeat(self, options: DbtOptions) -> DbtOptions:
        """The options with that run's target and vars, where they set none."""
        return replace(
            options, target=options.target or self.target, vars=options.vars or self.vars
        )

    def built_of(self, nodes: list[Node]) -> list[Node]:
        nodes = [node for node in nodes if node.unique_id in self.built]
        for node in nodes:
            if (relation := self.built[node.unique_id]) and relation != node.relation_name:
                raise UnderstudyError(
                    f"The last dbt run built {relation}, but {node.name} is now"
                    f" {node.relation_name}. Use that run's --target, --vars and environment, or"
                    " pass --select."
                )
        return nodes
