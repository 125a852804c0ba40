"""How a table, a report or a derivation shows itself in a terminal and in a notebook."""


class Rendered:
    """The displays that follow from `render`."""

    __slots__ = ()

    def render(self, format: str = "text") -> str:
        raise NotImplementedError

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    __repr__ = __str__

    def _repr_markdown_(self) -> str:
        return self.render("markdown")
