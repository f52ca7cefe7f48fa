"""The result of an analysis, and the files in which it is kept."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from io import StringIO
from pathlib import Path
from typing import Any

from eventcoref.atomic import write_file
from eventcoref.display.cells import one_line
from eventcoref.experiments.tables import Table, markdown_text

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{ report.title }}</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 76rem;
  margin: 2rem auto; padding: 0 1rem }
section { overflow-x: auto; margin-bottom: 2rem }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .6rem; text-align: left; border-bottom: 1px solid #d8dde5 }
.number { text-align: right }
svg { max-width: 100%; height: auto }
p, pre { color: #4a5565; white-space: pre-wrap }
</style>
<h1>{{ report.title }}</h1>
{% if report.setup %}<p>{{ report.setup }}</p>{% endif %}
{% for table in report.tables %}
<section>
<h2>{{ table.title }}</h2>
<table>
{% set numeric = table.numeric() %}
{% for row in [table.header] + table.texts() %}
{% set tag = "th" if loop.first else "td" %}
<tr>{% for cell in row %}
<{{ tag }}{% if numeric[loop.index0] %} class="number"{% endif %}>{{ cell }}</{{ tag }}>
{%- endfor %}</tr>
{% endfor %}
</table>
{% for note in table.notes %}<p>{{ note }}</p>{% endfor %}
{% if table.plotted and plot %}{{ plot(table) | safe }}{% endif %}
</section>
{% endfor %}
{% if not plot %}<p>For plots, install the extra 'plots' and run the command again.</p>{% endif %}
<details><summary>Settings</summary><pre>{{ settings }}</pre></details>
</html>
"""


@dataclass(frozen=True)
class Report:
    title: str
    tables: Sequence[Table]
    details: dict[str, Any] = field(default_factory=dict)  # what only the JSON has room for
    setup: str = ""  # how the figures were made, for the files that have no room for the settings

    def as_dict(self, settings: dict[str, Any]) -> dict[str, Any]:
        tables = [table.as_dict() for table in self.tables]
        return {"title": self.title, "settings": settings, "tables": tables, **self.details}

    def as_html(self, settings: dict[str, Any]) -> str:
        from jinja2 import Template

        page = Template(_PAGE, autoescape=True, trim_blocks=True)
        plot = _bar_chart if find_spec("matplotlib") else None
        return page.render(
            report=self, plot=plot, settings=json.dumps(settings, ensure_ascii=False, indent=1)
        )

    def save(self, folder: Path, name: str, settings: dict[str, Any]) -> None:
        """Write NAME.json, NAME.html, NAME.md and NAME.tex."""
        write_file(
            folder / f"{name}.json", json.dumps(self.as_dict(settings), ensure_ascii=False, indent=1) + "\n"
        )
        markdown = [table.as_markdown() for table in self.tables]
        latex = [table.as_latex() for table in self.tables]
        if self.setup:
            markdown.insert(0, f"{markdown_text(self.setup)}\n")
            latex.insert(0, f"% {one_line(self.setup)}\n")
        write_file(folder / f"{name}.md", "\n".join(markdown))
        write_file(folder / f"{name}.tex", "\n".join(latex))
        write_file(folder / f"{name}.html", self.as_html(settings))


def _bar_chart(table: Table) -> str:
    """A table's plotted columns, as SVG to put in a page."""
    import warnings

    from matplotlib import rc_context
    from matplotlib.figure import Figure

    count, rows = len(table.plotted), range(len(table.rows))
    style = {"svg.fonttype": "none", "svg.hashsalt": table.title, "text.parse_math": False}
    # The browser draws the text, so it doesn't matter that matplotlib's font lacks Chinese.
    with rc_context(style), warnings.catch_warnings(action="ignore", category=UserWarning):
        figure = Figure(figsize=(9, 0.9 + len(rows) * (0.14 + 0.17 * count)), layout="constrained")
        axes = figure.subplots()
        for offset, name in enumerate(table.plotted):
            values = table.column(name)
            places = [row + 0.8 * (offset + 0.5) / count - 0.4 for row in rows]
            bars = axes.barh(places, [value or 0 for value in values], 0.8 / count, label=name)
            axes.bar_label(bars, [row[table.header.index(name)] for row in table.texts()], padding=3, size=8)
        axes.set_yticks(rows, [row[0] for row in table.texts()])
        axes.invert_yaxis()
        axes.margins(x=0.08)
        axes.spines[["top", "right"]].set_visible(False)
        figure.legend(loc="outside upper center", ncols=count, frameon=False)
        svg = StringIO()
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return svg.getvalue()[svg.getvalue().index("<svg") :]
