"""Tuning trained weights on a project's confirmed labels, answers and evidence."""
