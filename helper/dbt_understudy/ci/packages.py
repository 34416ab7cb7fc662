"""The dbt packages of the base's copy, which git does not hold."""

from pathlib import Path

from dbt_understudy.init.yaml_text import load

_LISTS = ("packages.yml", "dependencies.yml")


def lend_packages(project: Path, copy: Path, repository: Path, tree: Path) -> bool:
    """Link the project's installed packages into its `copy`, which lies in a copied `tree`.

    False where the two list different packages: only `dbt deps` can then install the right ones.
    """
    if not any((copy / name).is_file() for name in _LISTS):
        return True
    lock = ("package-lock.yml",) if (copy / "package-lock.yml").is_file() else ()
    if any(_read(project / name) != _read(copy / name) for name in _LISTS + lock):
        return False
    settings = load(_read(copy / "dbt_project.yml") or "")
    folder = str(settings.get("packages-install-path") or "dbt_packages")
    if "{" in folder or not (copy / folder).resolve().is_relative_to(tree.resolve()):
        return "{" not in folder and Path(folder).is_absolute()
    (copy / folder).mkdir(parents=True, exist_ok=True)
    for package in (project / folder).glob("*/"):
        source, link = package.resolve(), copy / folder / package.name
        # A local package in the same repository has a version of its own in the base.
        if source.is_relative_to(repository):
            old = tree / source.relative_to(repository)
            source = old if (old / "dbt_project.yml").is_file() else source
        if not link.exists(follow_symlinks=False):
            link.symlink_to(source, target_is_directory=True)
    return True


def _read(path: Path) -> str | None:
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else None
