"""The web app's server."""

from .address import Address
from .serve import serve

__all__ = ["Address", "serve"]
