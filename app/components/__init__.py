"""Browser components: ES modules and style sheets, served as they are."""

from .mount import FOLDER, api_url, component_url, mount, pyvis_url, static_routes

__all__ = ["FOLDER", "api_url", "component_url", "mount", "pyvis_url", "static_routes"]
