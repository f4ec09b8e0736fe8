"""Edge lists as people publish them, and as spreadsheets and Gephi save them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

_HEAD = 50  # lines in which a title and a header may stand

_SOURCE = re.compile(r"(source|src|from|origin|speaker|sender|ego|start)(node)?(id|name)?")
_TARGET = re.compile(
    r"(target|tgt|dst|dest|destination|to|hearer|receiver|alter|end)(node)?(id|name)?"
)
_NUMBERED = re.compile(r"([a-z]{2,})1 \1[2]|([a-z]{2,})a \2b|([a-z]*)u \3v|([a-z]*)i \4j")
_NUMBER = re.compile(r"[-+]?\d[\d.,]*([eE][-+]?\d+)?")
_WHOLE = re.compile(r"(-?\d+)([.,]0+)?")
_COMMENT = re.compile(r"(^|\s)[#%](\s.*|$)|^\s*[#%].*")


class Row(NamedTuple):
    line: int
    cells: list[str]


def parse_edge_list(text: str) -> tuple[list[tuple], list[str]]:
    """The edges, and notices of what was left unused. Raises ValueError where it is ambiguous."""
    rows = list(_rows(text))
    notices = []
    if header := _find_header(rows):
        at, source, target = header
        rows = [row for row in rows[at + 1 :] if row.cells != rows[at].cells]
    else:
        at = _count_headings(rows)
        notices += [f"Took line {row.line} as a heading, not an edge." for row in rows[:at]]
        rows = rows[at:]
        source, target = _unnamed_columns(rows)
    if not rows:
        raise ValueError("it has no edges")
    for line, cells in rows:
        if len(cells) <= max(source, target) or not (cells[source] and cells[target]):
            raise ValueError(f"line {line} does not name two nodes: complete or delete it")
    if any(len(cells) > max(source, target) + 1 or min(source, target) for _, cells in rows):
        notices.append("Only the two nodes of each edge are used, not weights or directions.")
    node = _node_names(rows, source, target)
    return [(node[cells[source]], node[cells[target]]) for _, cells in rows], notices


def _rows(text: str) -> Iterator[Row]:
    lines = [
        (number, line)
        for number, line in enumerate(map(_without_remarks, re.split(r"\r\n?|\n", text)), 1)
        if line.strip(' \t,;|"') and not line.startswith("sep=")
    ]
    separator = _separator([line for _, line in lines[:: len(lines) // 200 + 1]])
    texts = (line.expandtabs(1).strip() if separator == " " else line for _, line in lines)
    reader = csv.reader(texts, delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Row(lines[reader.line_num - 1][0], cells)
    except csv.Error as error:
        raise ValueError(f"a quotation mark is never closed ({error})") from None


def _without_remarks(line: str) -> str:
    """Without comments, or the dictionary of attributes that networkx writes after an edge."""
    if "#" in line or "%" in line:
        line = _COMMENT.sub("", line) if '"' not in line or line.lstrip()[0] in "#%" else line
    return re.sub(r"\{('.*)?\}\s*$", "", line) if "{" in line else line


def _separator(sample: list[str]) -> str:
    """The first mark that splits most lines. Later ones also occur inside names and numbers."""
    unquoted = [re.sub(r'"[^"]*"', "x", line).strip() for line in sample]
    for mark in "\t;|,":
        if 2 * sum(mark in line for line in unquoted) > len(unquoted):
            has_decimal_comma = mark == "," and all(
                re.fullmatch(r"[^, ]+ +[^, ]+ +[\d.,]+", line) for line in unquoted[1:] or unquoted
            )
            return " " if has_decimal_comma else mark
    return " "


def _find_header(rows: list[Row]) -> tuple[int, int, int] | None:
    """The row that names the columns, and the two columns that hold nodes."""
    for at, (_, cells) in enumerate(rows[:_HEAD]):
        names = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]
        sources = [i for i, name in enumerate(names) if _SOURCE.fullmatch(name)]
        targets = [i for i, name in enumerate(names) if _TARGET.fullmatch(name)]
        columns = [(s, t) for s in sources for t in targets] + [
            (i, i + 1)
            for i in range(len(names) - 1)
            if _NUMBERED.fullmatch(" ".join(names[i : i + 2]))
        ]
        if columns:
            # "Start" and "End" may be dates beside a "Source" and a "Target".
            source, target = min(
                columns, key=lambda c: (names[c[0]] == "start") + (names[c[1]] == "end")
            )
            labels = {cells[source], cells[target]}
            others = (row.cells for row in rows if row.cells != cells)
            if not any(labels.intersection(other) for other in others):  # else they are nodes
                return at, source, target
    return None


def _count_headings(rows: list[Row]) -> int:
    """How many rows are a title or an unfamiliar header: text above a column of numbers."""
    for column in range(3):
        numeric = [len(c) > column and bool(_NUMBER.fullmatch(c[column])) for _, c in rows]
        first = numeric.index(True) if True in numeric else 0
        if 0 < first <= _HEAD and all(numeric[first:]):
            nodes = {cell for _, cells in rows[first:] for cell in cells[:2]}
            if not any(nodes.intersection(cells[:2]) for _, cells in rows[:first]):
                return first
    return 0


def _unnamed_columns(rows: list[Row]) -> tuple[int, int]:
    """The first two columns in use, unless the table is something other than edges."""
    if not rows:
        return 0, 1
    mend = "give one edge a line, under a header that names the columns source and target"
    left = min(next(i for i, cell in enumerate(cells) if cell) for _, cells in rows)
    width = Counter(len(cells) - left for _, cells in rows).most_common(1)[0][0]
    if width > 3 and abs(width - len(rows)) <= 1 and not _is_edge_column(rows, left):
        raise ValueError(f"it looks like an adjacency matrix: {mend}")
    for line, cells in rows:
        if len(cells) - left >= 2 and len(cells) - left != width:
            raise ValueError(
                f"line {line} has {len(cells) - left} columns, and most have {width}: {mend}"
            )
    if width > 2:
        ids, ends = {c[left] for _, c in rows}, [c[left + 1 : left + 3] for _, c in rows]
        if (
            [c[left] for _, c in rows] in ([str(i + k) for i in range(len(rows))] for k in (0, 1))
            and len(rows) > 3
            and len(ids) > len({n for e in ends for n in e})
        ):
            raise ValueError(f"the first column seems to number the rows: {mend}")
    return left, left + 1


def _is_edge_column(rows: list[Row], left: int) -> bool:
    return not all(cells[left + 1] in ("0", "1", "0.0", "1.0") for _, cells in rows[1:])


def _node_names(rows: list[Row], source: int, target: int) -> dict[str, int | str]:
    """Each spelling's node. Where all are whole numbers, 7 and 7.0 are one node."""
    spellings = {cells[column]: line for line, cells in rows for column in (source, target)}
    wholes = {name: match[1] for name in spellings if (match := _WHOLE.fullmatch(name))}
    if len(wholes) == len(spellings):
        return {name: int(digits) for name, digits in wholes.items()}
    return {name: name for name in spellings}
