"""Use cases, the command line and the web app."""
