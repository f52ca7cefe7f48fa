"""Tables of results, and their text for a terminal, Markdown and LaTeX."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from eventcoref.display import cells

Cell = str | int | float | None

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

    def column(self, name: str) -> list[Cell]:
        return [row[self.header.index(name)] for row in self.rows]

    def beside(self, header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> "Table":
        """The table with more columns on its right."""
        joined = [[*row, *more] for row, more in zip(self.rows, rows, strict=True)]
        return replace(self, header=[*self.header, *header], rows=joined)

    def texts(self) -> list[list[str]]:
        places = [self.decimals.get(name, 1) for name in self.header]
        return [[_text(*pair) for pair in zip(row, places, strict=True)] for row in self.rows]

    def numeric(self) -> list[bool]:
        return [not any(isinstance(cell, str) for cell in self.column(name)) for name in self.header]

    def as_dict(self) -> dict[str, Any]:
        rows = [dict(zip(self.header, row, strict=True)) for row in self.rows]
        return {"title": self.title, "rows": rows, "notes": list(self.notes)}

    def as_text(self) -> str:
        notes = "".join(f"{cells.one_line(note)}\n" for note in self.notes)
        return f"{self.title}\n\n{cells.table(self.header, self.texts())}{notes}"

    def as_markdown(self) -> str:
        lines = [[_markdown(cell) for cell in row] for row in (self.header, *self.texts())]
        lines.insert(1, ["---:" if numeric else "---" for numeric in self.numeric()])
        grid = "".join(f"| {' | '.join(line)} |\n" for line in lines)
        return f"## {_markdown(self.title)}\n\n{grid}" + "".join(f"\n{_markdown(n)}\n" for n in self.notes)

    def as_latex(self) -> str:
        header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in (self.header, *self.texts()))
        columns = "".join("r" if numeric else "l" for numeric in self.numeric())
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


def percent(part: float, whole: float) -> float | None:
    return 100 * part / whole if whole else None


def _text(cell: Cell, places: int) -> str:
    if cell is None:
        return "-"
    return f"{cell:z.{places}f}" if isinstance(cell, float) else cells.one_line(str(cell))


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", cells.one_line(text))


def _latex(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in cells.one_line(text))
