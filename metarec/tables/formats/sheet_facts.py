"""What a look through a workbook's own bytes shows, and the reader of its values does not.

The reader fills in every cell up to the farthest one, and cannot be stopped, so a sheet's size has
to be known first. Patterns are used because a parser in Python would take ten times as long as
the reading itself.
"""

import html
import posixpath
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from zipfile import ZipFile

Corner = tuple[int, int]  # row and column, from 0

_PIECE = 2**22
_FILLED = re.compile(rb' r="([A-Z]{1,3})([0-9]+)"[^>/]*+>(?!</)')
_FORMULA = re.compile(
    rb"<(?:\w+:)?c ([^>/]*+)>\s*<(?:\w+:)?f\b[^>]*?(?:/>|>[^<]*+</[\w:]+>)\s*"
    rb"(?:<(?:\w+:)?v>([^<]*+))?"
)
_HIDDEN = re.compile(rb'<(?:\w+:)?(row|col) ([^>]*\bhidden="(?:1|true)"[^>]*+)>')
_SHARED = re.compile(rb't="s"[^>]*+>\s*<(?:\w+:)?v>([0-9]+)')
_XLS_DIMENSIONS = re.compile(rb"(?s)\x00\x02\x0e\x00(..\0\0..[\0\1]\0.\0.[\0\1])\0\0")
_ODS_TABLE = re.compile(rb"<table:table(\s[^>]*?)?(/?)>")
_ODS_PART = re.compile(
    rb"<table:(table-row|table-column|table-cell|covered-table-cell)(\s[^>]*?)?(?:/>|>)"
)


@dataclass
class SheetFacts:
    """Rows and columns count from 0. ``text_bytes`` counts text that the file holds only once."""

    filled: int = 0
    corner: Corner = (-1, -1)
    text_bytes: int = 0
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    unsaved_columns: set[int] = field(default_factory=set)
    merges: list[tuple[Corner, Corner]] = field(default_factory=list)
    ask_for_merges: bool = True  # of the reader, which knows them except in an ods file

    @property
    def area(self) -> int:
        """The cells from the first to the farthest."""
        return (self.corner[0] + 1) * (self.corner[1] + 1)

    def reach(self, row: int, column: int) -> None:
        """Note a cell with something in it."""
        self.corner = max(self.corner[0], row), max(self.corner[1], column)


def _attribute(name: bytes, tag: bytes | None, default: bytes = b"") -> bytes:
    found = tag and name in tag and re.search(rb"\b" + name + rb"""\s*=\s*(["'])(.*?)\1""", tag)
    return found[2] if found else default


def _column(letters: bytes) -> int:
    return int(sum((letter - 64) * 26**i for i, letter in enumerate(letters[::-1]))) - 1


def xlsx_facts(archive: ZipFile, names: list[str]) -> dict[str, SheetFacts]:
    """Look through the named sheets of an xlsx file."""
    book = archive.read("xl/workbook.xml")
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): posixpath.join("/xl", link.get("Target", "")) for link in links}
    spelled = {name.lower(): name for name in archive.namelist()}
    shared = spelled.get("xl/sharedstrings.xml")
    lengths = [len(text) for text in archive.read(shared).split(b"si>")[1::2]] if shared else []
    found = {}
    for sheet in ElementTree.fromstring(book).iterfind(".//{*}sheet"):
        if sheet.get("name") in names:
            link = next(value for key, value in sheet.items() if key.endswith("id"))
            pieces = _pieces(archive, spelled[posixpath.normpath(parts[link])[1:].lower()])
            found[sheet.attrib["name"]] = _xlsx_sheet(pieces, lengths, b"fullCalcOnLoad" in book)
    return found


def _pieces(archive: ZipFile, name: str) -> Iterator[bytes]:
    with archive.open(name) as part:
        rest = b""
        while piece := part.read(_PIECE):
            whole, end, rest = (rest + piece).rpartition(b"c>")
            yield whole + end
        yield rest


def _xlsx_sheet(pieces: Iterator[bytes], lengths: list[int], to_be_computed: bool) -> SheetFacts:
    facts, results, of_formulas = SheetFacts(), set[bytes](), set[bytes]()
    long_texts = max(lengths, default=0) > 100
    for piece in pieces:
        if cells := _FILLED.findall(piece):
            columns, rows = {cell[0] for cell in cells}, {cell[1] for cell in cells}
            facts.reach(max(map(int, rows)) - 1, max(map(_column, columns)))
        facts.filled += len(cells) or piece.count(b"c>")
        if long_texts:
            facts.text_bytes += sum(lengths[int(i)] for i in _SHARED.findall(piece))
        for kind, tag in _HIDDEN.findall(piece) if b'hidden="' in piece else []:
            first, last = (b"r", b"r") if kind == b"row" else (b"min", b"max")
            hidden = range(int(_attribute(first, tag, b"0")) - 1, int(_attribute(last, tag, b"0")))
            (facts.hidden_rows if kind == b"row" else facts.hidden_columns).append(hidden)
        for tag, result in _FORMULA.findall(piece) if b"f>" in piece or b"f t=" in piece else []:
            letters = _attribute(b"r", tag).rstrip(b"0123456789")
            of_formulas.add(letters)
            if len(results) < 2:
                results.add(result)
            if not result and b't="str"' not in tag:
                facts.unsaved_columns.add(_column(letters))
    if to_be_computed and results == {b"0"}:  # some programs write 0 for every formula
        facts.unsaved_columns |= set(map(_column, of_formulas))
    return facts


def xls_cells(content: bytes) -> int:
    """Add up the sizes that the sheets of an xls file state, since all of them are read at once."""
    ranges = (struct.unpack("<IIHH", found) for found in _XLS_DIMENSIONS.findall(content))
    return sum(max(bottom - top, 0) * max(right - left, 0) for top, bottom, left, right in ranges)


def ods_tables(xml: bytes) -> Iterator[tuple[str, int, int]]:
    """Yield each sheet's name, and where its rows start and end in an ods file's content."""
    for table in _ODS_TABLE.finditer(xml):
        end = table.end() if table[2] else xml.index(b"</table:table>", table.end())
        yield html.unescape(_attribute(b"table:name", table[1]).decode()), table.end(), end


def ods_facts(xml: bytes, start: int, end: int) -> SheetFacts:
    """Look through one sheet of an ods file, in which any row or cell may stand for many."""
    facts, row, height, column, declared = SheetFacts(ask_for_merges=False), 0, 0, 0, 0
    for part in _ODS_PART.finditer(xml, start, end):
        kind, tag = part.groups(b"")
        hidden = b"visibility" in tag and _attribute(b"visibility", tag) != b"visible"
        if kind == b"table-row":
            row, column = row + height, 0
            height = int(_attribute(b"rows-repeated", tag, b"1"))
            facts.hidden_rows += [range(row, row + height)] * hidden
            continue
        width = int(_attribute(b"columns-repeated", tag, b"1"))
        if kind == b"table-column":
            facts.hidden_columns += [range(declared, declared + width)] * hidden
            declared += width
            continue
        if b"office:" in tag:
            facts.filled += width * height
            facts.reach(row + height - 1, column + width - 1)
            if width * height > 1:
                closes = (
                    part.end() if part[0].endswith(b"/>") else xml.find(b"</table:", part.end())
                )
                facts.text_bytes += width * height * _text_bytes(xml, part.start(), closes)
        elif b"formula" in tag:
            facts.reach(row + height - 1, column + width - 1)
            if part[0].endswith(b"/>") or xml.startswith(b"</", part.end()):
                facts.unsaved_columns.add(column)
        if b"spanned" in tag:
            down, across = (
                int(_attribute(n + b"-spanned", tag, b"1")) for n in (b"rows", b"columns")
            )
            facts.merges.append(((row, column), (row + down - 1, column + across - 1)))
        column += width
    facts.text_bytes += _text_bytes(xml, start, end) - (end - start)
    return facts


def _text_bytes(xml: bytes, start: int, end: int) -> int:
    spaces = re.compile(rb"""text:c\s*=\s*["']([0-9]+)""").findall(xml, start, end)
    return end - start + sum(map(int, spaces))
