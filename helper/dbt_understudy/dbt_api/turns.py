"""Lets more threads work than may use the warehouse, so that Jinja and SQL run side by side."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def taking_turns[T, R](
    adapter: Any, at_once: int, work: Callable[[T], R]
) -> Iterator[Callable[[T], R]]:
    """Yields `work`, changed to hold one of `at_once` turns from its first statement to its end."""
    turns, thread = threading.Semaphore(at_once), threading.local()
    connection = adapter.connections.get_thread_connection

    # Every adapter asks for the thread's connection before a statement.
    def connection_in_turn() -> Any:
        if getattr(thread, "needs_turn", False):
            turns.acquire()
            thread.needs_turn = False
        return connection()

    def work_in_turn(item: T) -> R:
        thread.needs_turn = True
        try:
            return work(item)
        finally:
            if not thread.needs_turn:
                turns.release()

    adapter.connections.get_thread_connection = connection_in_turn
    try:
        yield work_in_turn
    finally:
        adapter.connections.get_thread_connection = connection
