"""Writes unit tests from production data.

model -> analysis: its branches, keys and the columns that it reads
      -> sampling: few production rows that take those branches
      -> masking:  the same rows without production's text
      -> recording: what the macro engine makes of them
      -> writing:  fixtures and a test
"""
