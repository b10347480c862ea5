"""The two ways in which work on a node can go wrong."""

from __future__ import annotations

from typing import Any


class ClusterError(Exception):
    """A failure that is final. The message is for the operator, and `details` join the task's result."""

    def __init__(self, message: str, **details: Any) -> None:
        super().__init__(message)
        self.details = details


class NotYetError(ClusterError):
    """A failure that waiting may cure."""
