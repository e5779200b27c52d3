"""Browser components: ES modules and style sheets, served as they are."""

from .mount import FOLDER, component_url, mount, pyvis_url, static_routes

__all__ = ["FOLDER", "component_url", "mount", "pyvis_url", "static_routes"]
