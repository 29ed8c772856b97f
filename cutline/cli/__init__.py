"""The `cutline` command."""

from cutline.cli.commands import main

__all__ = ["main"]
