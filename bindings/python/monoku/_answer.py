"""What an engine or a book answers."""

# Importing `typing` would take longer than all the rest of monoku.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Answer(dict[str, "Any"]):
    """The object that the shell prints with `--json`, as a dict whose keys are attributes too.

    A field that the shell leaves out, such as `winrate` in Othello, is missing here too: use `get`.
    """

    __module__ = "monoku"
    __slots__ = ()

    def __getattr__(self, name: str) -> "Any":  # noqa: ANN401
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"this answer has no {name!r}; it has {', '.join(self)}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]
