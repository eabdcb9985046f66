"""The one kind of error that users are meant to see."""


class Refused(Exception):
    """Something cannot be done as asked. The message names the cause and the cure."""
