"""Reads the rendered SQL of a model: what it reads, joins and branches on."""
