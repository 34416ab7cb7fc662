"""Replaces production's text and personal values, and keeps what a model can tell of them.

No replacement is computed from its value: each is a serial number in some dress, and the table
from value to number is never stored. So there is no key or hash to reverse.
"""
