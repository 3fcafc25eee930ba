"""Reads the pages of the manual: their blocks of code, their tables and their links."""

import re
from dataclasses import dataclass

from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("docs/formats/*"))]
FENCE = re.compile(r"^ *```([^\n]*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


@dataclass
class Block:
    language: str
    remark: str  # What follows the language on the fence's line.
    text: str


def name_of(page):
    return str(page.relative_to(ROOT))


def blocks_of(page):
    fences = FENCE.findall(page.read_text(encoding="utf-8"))
    return [Block(*(info.split() + ["", ""])[:2], text) for info, text in fences]


def prose_of(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def sections_of(page):
    """From each heading to the text under it."""
    _, *parts = re.split(r"^#+ (.*)$", prose_of(page), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2]))


def table_rows(text):
    """Each row of each table, as a dict by the table's headings."""
    for table in re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE):
        cells = [re.split(r"(?<!\\)\|", line)[1:-1] for line in table.splitlines()]
        for row in cells[2:]:
            yield {heading.strip(): cell.strip() for heading, cell in zip(cells[0], row)}


def names_in(cell):
    return re.findall(r"`([^`]+)`", cell)
