"""Tables of results, and their text for a terminal, Markdown and LaTeX."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from eventcoref.display import cells

Cell = str | int | float | None

LONG_TEXT = 60  # characters; LaTeX wraps a column that has a longer cell

_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "±": r"$\pm$",
    "≤": r"$\leq$",
}


@dataclass(frozen=True)
class Table:
    """Rows of figures. The first column names the row, and None is a figure that does not exist."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    plotted: Sequence[str] = ()  # the columns that the report draws
    decimals: dict[str, int] = field(default_factory=dict)  # by column; the others have one
    p_values: Sequence[str] = ()  # the columns that have three decimals, and never round to zero

    def column(self, name: str) -> list[Cell]:
        return [row[self.header.index(name)] for row in self.rows]

    def beside(self, header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> "Table":
        """The table with more columns on its right."""
        joined = [[*row, *more] for row, more in zip(self.rows, rows, strict=True)]
        return replace(self, header=[*self.header, *header], rows=joined)

    def texts(self) -> list[list[str]]:
        return [[self._text(*pair) for pair in zip(row, self.header, strict=True)] for row in self.rows]

    def numeric(self) -> list[bool]:
        return [not any(isinstance(cell, str) for cell in self.column(name)) for name in self.header]

    def as_dict(self) -> dict[str, Any]:
        rows = [dict(zip(self.header, row, strict=True)) for row in self.rows]
        return {"title": self.title, "rows": rows, "notes": list(self.notes)}

    def as_text(self) -> str:
        notes = "".join(f"{cells.one_line(note)}\n" for note in self.notes)
        rows = self.texts()
        for place in map(self.header.index, self.p_values):  # "<0.001" would be set flush left, as a word
            width = max(map(len, [self.header[place], *(row[place] for row in rows)]))
            for row in rows:
                row[place] = row[place].rjust(width)
        return f"{self.title}\n\n{cells.table(self.header, rows)}{notes}"

    def as_markdown(self) -> str:
        lines = [[markdown_text(cell) for cell in row] for row in (self.header, *self.texts())]
        lines.insert(1, ["---:" if numeric else "---" for numeric in self.numeric()])
        grid = "".join(f"| {' | '.join(line)} |\n" for line in lines)
        return f"## {markdown_text(self.title)}\n\n{grid}" + "".join(
            f"\n{markdown_text(n)}\n" for n in self.notes
        )

    def as_latex(self) -> str:
        header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in (self.header, *self.texts()))
        columns = "".join(
            "r" if numeric else r"p{.5\textwidth}" if max(map(cells.width_of, texts)) > LONG_TEXT else "l"
            for numeric, *texts in zip(self.numeric(), self.header, *self.texts(), strict=True)
        )
        lines = [
            r"\begin{table*}",
            r"\centering\small",
            rf"\begin{{tabular}}{{{columns}}}",
            r"\hline",
            header,
        ]
        lines += [r"\hline", *rows, r"\hline", r"\end{tabular}"]
        caption = " ".join([f"{self.title}.", *self.notes])
        return "\n".join([*lines, rf"\caption{{{_latex(caption)}}}", r"\end{table*}", ""])

    def _text(self, cell: Cell, column: str) -> str:
        if cell is None:
            return "-"
        if not isinstance(cell, float):
            return cells.one_line(str(cell))
        if column in self.p_values:
            return "<0.001" if cell < 0.001 else f"{cell:.3f}"
        return f"{cell:z.{self.decimals.get(column, 1)}f}"


def percent(part: float, whole: float) -> float | None:
    return 100 * part / whole if whole else None


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", cells.one_line(text))


def _latex(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in cells.one_line(text))
