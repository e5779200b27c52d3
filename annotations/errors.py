UNEXPECTED = "Something went wrong. The server's terminal has the details."


class HoplensError(Exception):
    """A problem that the user can put right. The message gives the place, the value and the remedy."""
