"""What dbt knows of production: the manifest of `--state`, and the project's vars."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dbt.clients.jinja import get_rendered
from dbt.context.target import TargetContext
from dbt.contracts.graph.manifest import Manifest
from dbt.contracts.state import PreviousState
from dbt.graph.selector_methods import StateSelectorMethod
from dbt_common.exceptions import DbtBaseException

from dbt_understudy.dbt_api.failures import as_understudy_error, message_of
from dbt_understudy.dbt_api.session import Session
from dbt_understudy.errors import UnderstudyError


def load_state(session: Session, path: Path) -> Manifest:
    """Give an open session its `--state`: a manifest file, or the folder that holds one."""
    places = [
        place / "manifest.json" if place.is_dir() else place
        for place in (path, session.root / path)
    ]
    file = next((place for place in places if place.is_file()), None)
    if not file:
        raise UnderstudyError(
            f"--state: there is no {places[0]}. Give production's manifest.json, or its folder."
        )
    with _as_state_folder(file) as folder:
        try:
            state = PreviousState(folder, Path(session.config.target_path), session.root)
        except (DbtBaseException, ValueError, LookupError, TypeError, AttributeError) as error:
            raise UnderstudyError(
                f"--state: {file} is not a manifest that this dbt reads."
                f" `dbt parse --target prod` writes one.\n{message_of(error)[:300]}"
            ) from error
    assert state.manifest
    session._task.previous_state = state
    return state.manifest


def defer_to(session: Session, production: Manifest) -> None:
    """Give an open session `--defer`."""
    session.manifest.merge_from_artifact(production)
    for flag in ("defer", "DEFER"):
        object.__setattr__(session.config.args, flag, True)


@contextmanager
def _as_state_folder(file: Path) -> Iterator[Path]:
    """dbt wants a folder, in which the file has its usual name."""
    if file.name == "manifest.json":
        yield file.parent.resolve()
        return
    with tempfile.TemporaryDirectory() as folder:
        shutil.copyfile(file, Path(folder, "manifest.json"))
        yield Path(folder)


def modified(session: Session) -> set[str]:
    """The unique ids that `state:modified` selects."""
    method = StateSelectorMethod(session.manifest, session._task.previous_state, [])
    with as_understudy_error():
        return set(method.search(set(session.dag), "modified"))


def render(session: Session, text: str) -> str:
    """The value of a var, which dbt leaves unrendered: it may call `env_var`."""
    if "{" not in text:
        return text
    context = TargetContext(session.config.to_target_dict(), session.config.cli_vars).to_dict()
    with as_understudy_error():
        return str(get_rendered(text, context))
