"""How the engine says no."""


class Refusal(ValueError):
    """An error whose one sentence says all that there is to say."""

    def _render_traceback_(self) -> list[str]:
        """A notebook shows the sentence alone: the engine's own frames would only bury it."""
        return [f"{type(self).__name__}: {self}"]


class OutOfReach(Refusal):
    """The engine cannot take this step, for the reason given."""
