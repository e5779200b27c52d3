"""One run: analyse, expand, reason, extract evidence, answer."""
