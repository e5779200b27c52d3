"""The use cases of the Knowledge page."""
