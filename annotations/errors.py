class HoplensError(Exception):
    """A problem that the user can put right. The message gives the place, the value and the remedy."""
