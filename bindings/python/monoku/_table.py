"""Games as a pandas table."""

import os

from ._monoku import Record, read_games

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    import pandas

COLUMNS = ["game", "size", "event", "date", "black", "white", "opening", "result", "outcome", "moves", "position"]


def table(games: "Iterable[Record] | str | os.PathLike[str]") -> "pandas.DataFrame":
    """A pandas table with a row for each game, from a file's path or from records.

    The columns are the fields of `Record.to_dict`, and `outcome`.
    """
    import pandas

    if isinstance(games, str | os.PathLike):
        games = read_games(games)
    rows = [{**Record.to_dict(game), "outcome": game.outcome} for game in games]
    others = {name: None for row in rows for name in row if name not in COLUMNS and name != "version"}
    return pandas.DataFrame(rows, columns=[*COLUMNS, *others])
