"""Compares the tables that a change built with production's, inside the warehouse."""
