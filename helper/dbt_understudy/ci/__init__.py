"""Tests a branch in schemas of its own: unit tests, a build, data tests and a diff."""
