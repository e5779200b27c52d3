"""The encoder, its heads, and the run that answers a question."""
