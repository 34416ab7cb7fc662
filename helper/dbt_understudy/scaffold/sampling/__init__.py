"""Chooses production rows. All selection happens in the warehouse."""
