"""Views of knowledge. Each satisfies the `Knowledge` protocol, and changes one thing about the knowledge under it."""
