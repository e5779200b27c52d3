UNEXPECTED = "Something went wrong. The server's terminal has the details."
READ_ONLY = "The project is open for reading only, so nothing in it can be changed."


class HoplensError(Exception):
    """A problem that the user can put right. The message gives the place, the value and the remedy."""


class EndpointError(HoplensError):
    """It is no question's own fault, so a run over many questions stops."""
