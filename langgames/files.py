"""Reading and writing. Paths are checked before a run starts, and no table is overwritten."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from learning import ParameterError

_FIGURE_FORMATS = (".png", ".pdf", ".svg", ".eps", ".jpg", ".tiff")


def claim(folder: str | Path, names: Iterable[str] = ()) -> Path:
    """Make `folder`, and check that `names` are free to be written there."""
    folder = Path(folder).expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise ParameterError(
            f"Cannot write into {folder}: {error.strerror}. Choose another folder."
        ) from None
    for name in names:
        if (folder / name).exists():
            raise ParameterError(
                f"{folder / name} exists already: choose another folder, or delete those results."
            )
    return folder


def figure_path(path: str | Path, formats: tuple[str, ...] = _FIGURE_FORMATS) -> Path:
    path = Path(path)
    if path.suffix.lower() not in formats:
        raise ParameterError(f"Cannot save a figure as {path}: end it in {', '.join(formats)}.")
    return claim(path.parent) / path.name


def read_text(path: str | os.PathLike, what: str, largest: int) -> str:
    """A user's text file of at most `largest` characters."""
    try:
        with Path(path).expanduser().open(encoding="utf-8-sig") as file:
            if len(text := file.read(largest + 1)) <= largest:
                return text
        cause = f"it is longer than the limit of {largest:,} characters"
    except ValueError:
        cause = "it is not UTF-8 text: save it as UTF-8"
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
    raise ParameterError(f"Cannot read the {what} {os.fspath(path):.200}: {cause}.")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Text that a spreadsheet would run as a formula is written after an apostrophe."""
    texts = {name: table[name].map(_as_text) for name in table if table[name].dtype.kind == "O"}
    table.assign(**texts).rename(columns=_as_text).to_csv(path, index=False)


def _as_text(cell: Any) -> Any:
    is_formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if is_formula else cell
