"""The web app's server."""

from .serve import serve

__all__ = ["serve"]
