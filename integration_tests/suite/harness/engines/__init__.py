"""Engines that run outside `make test`, each in an environment of its own.

Each module has a context manager `started()`, which starts the engine on the loopback address and
yields a function from a project's folder to an empty warehouse, as in `harness.warehouses`.
"""
