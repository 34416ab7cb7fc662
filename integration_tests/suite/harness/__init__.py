"""Drives real dbt and real databases for the tests and benchmarks."""

from harness.project import REPO, Project

__all__ = ["REPO", "Project"]
