"""Learning from corrections: training, versions, what to label next, and likely mistakes."""
