"""Training data, read from a folder of public sets or generated."""
