"""Sample rows, in the table that the unit tests' reports use."""

import textwrap

from dbt_understudy.dbt_api import Session
from dbt_understudy.diff.results import ModelDiff


def samples_table(session: Session, diff: ModelDiff, *, colors: bool = False) -> str:
    if not diff.samples:
        return ""
    entries = [
        {"mark": it.mark, "cells": list(it.cells), "copies": it.copies}
        | ({"was": list(it.was)} if it.was else {})
        for it in diff.samples
    ]
    return textwrap.dedent(session.macro("rows_table", list(diff.compared), entries, colors))
