"""A table, which is a list in Discord and a grid in the manual."""

from typing import NamedTuple


class Table(NamedTuple):
    """Cells are Markdown. The first column names the row, and a cell may be empty."""

    heading: tuple[str, ...]
    rows: list[tuple[str, ...]]

    def as_list(self) -> list[str]:
        """Discord has no tables. With more than two columns, each cell is labelled."""
        labels = [f"{label.lower()} " * (len(self.heading) > 2) for label in self.heading[1:]]
        return [
            f"- **{name}**: " + " · ".join(label + cell for label, cell in zip(labels, cells, strict=True) if cell)
            for name, *cells in self.rows
        ]

    def as_grid(self) -> list[str]:
        head, *body = (f"| {' | '.join(row)} |" for row in (self.heading, *self.rows))
        return [head, "|---" * len(self.heading) + "|", *body]
