"""From the scores of the analysis heads to labelled sentences."""
