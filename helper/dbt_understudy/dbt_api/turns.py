"""Lets more threads work than may use the warehouse, so that Jinja and SQL run side by side."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def taking_turns[T, R](
    adapter: Any, at_once: int, work: Callable[[T], R]
) -> Iterator[Callable[[T], R]]:
    """Yields `work`, changed to hold one of `at_once` turns while it uses the warehouse."""
    turns, thread = threading.Semaphore(at_once), threading.local()
    connection, add_query = (
        adapter.connections.get_thread_connection,
        getattr(adapter, "add_query", None),
    )

    def give_way() -> None:
        if not getattr(thread, "needs_turn", True):
            thread.needs_turn = True
            turns.release()

    # Every adapter asks for the thread's connection before a statement.
    def connection_in_turn() -> Any:
        if getattr(thread, "needs_turn", False):
            turns.acquire()
            thread.needs_turn = False
        return connection()

    def query_in_turn(*args: Any, **kwargs: Any) -> Any:
        assert add_query
        used, cursor = add_query(*args, **kwargs)
        # An open transaction keeps its turn: the next thread might wait for one of its locks.
        if not used.transaction_open:
            give_way()
        return used, cursor

    def work_in_turn(item: T) -> R:
        thread.needs_turn = True
        try:
            return work(item)
        finally:
            give_way()

    adapter.add_query = query_in_turn
    adapter.connections.get_thread_connection = connection_in_turn
    try:
        yield work_in_turn
    finally:
        adapter.connections.get_thread_connection = connection
        del adapter.add_query
