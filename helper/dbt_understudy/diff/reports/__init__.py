"""A diff's results for a terminal, a program, a pull request and a browser."""
