"""CoNLL files: a line for each token, and an empty line after each sentence."""

from collections import Counter
from dataclasses import dataclass
from operator import itemgetter
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from .. import PerClass
from .entities import count_tags
from .items import Array
from .tags import PREFIXED, Tags

DOCUMENT = "-DOCSTART-"


@dataclass(frozen=True)
class File:
    """The tokens of a file."""

    path: Any
    columns: list[list[str]]
    lines: Array  # the number of each token's line
    starts: Array  # the first token of each sentence
    documents: Array  # the number of each sentence's document

    @property
    def sizes(self) -> Array:
        return np.diff(self.starts, append=len(self.lines))

    def place(self, token: Any) -> str:
        if token >= len(self.lines):
            return f"the end of {self.path}"
        return f"line {self.lines[token]} of {self.path}"

    def tags(self, column: int) -> Tags:
        if not -len(self.columns) <= column < len(self.columns):
            raise ValueError(
                f"{self.path} has {len(self.columns)} columns, so it has no column {column}; "
                "spaces or tabs separate them, and columns= counts from 0, or backwards from -1"
            )
        return Tags.of(
            self.columns[column],
            self.sizes,
            lambda row, token: self.place(self.starts[row] + token),
        )


def count_conll(
    actual_path: str | PathLike[str],
    predicted_path: str | PathLike[str],
    columns: tuple[int, int] = (-1, -1),
    scheme: str = "BIO",
    *,
    labels: Any = None,
) -> PerClass:
    """Count the named entities in CoNLL files, by type.

    Parameters
    ----------
    actual_path, predicted_path : str or path
        Files with a line for each token and an empty line after each sentence. Spaces or tabs
        separate the columns, and the token comes first. If one file holds both sets of tags, give
        its path twice.
    columns : (int, int), optional
        The positions of the actual and the predicted tags, counted from 0 or backwards from -1.
        For a single file in the layout of conlleval, pass ``(-2, -1)``.
    scheme : str, optional
        The tagging scheme, as in :func:`count_entities`.
    labels : list, optional
        Every type, in the order that reports should show them.

    Returns
    -------
    PerClass
        As from :func:`count_spans`. If ``-DOCSTART-`` lines divide the actual file into several
        documents, confidence intervals treat each document as a cluster.

    Examples
    --------
    >>> import tempfile
    >>> from pathlib import Path
    >>> from fourfold.recipes import count_conll
    >>> path = Path(tempfile.mkdtemp()) / "tags.txt"
    >>> lines = ["Ann B-PER B-PER", "left O O", "Rome B-LOC O"]
    >>> with path.open("w") as file:
    ...     for line in lines:
    ...         print(line, file=file)
    >>> count_conll(path, path, columns=(-2, -1)).micro.recall
    0.5
    """
    is_one_file = Path(actual_path).samefile(predicted_path)
    actual = _read_file(actual_path)
    predicted = actual if is_one_file else _read_file(predicted_path)
    truth, found = actual.tags(columns[0]), predicted.tags(columns[1])
    if actual.columns[columns[0]] is predicted.columns[columns[1]]:
        raise ValueError(
            f"columns={columns} would compare a column of {actual_path} with itself; say where the "
            "actual and the predicted tags are, as in columns=(-2, -1)"
        )
    _require_same_tokens(actual, predicted)
    documents = actual.documents
    groups = documents if documents[0] != documents[-1] else None
    return count_tags(truth, found, scheme, groups, labels)


def _read_file(path: str | PathLike[str]) -> File:
    # Only the tags need to be legible, so the tokens of a file in an older encoding do no harm.
    text = Path(path).read_text("utf-8-sig", "surrogateescape")
    if "\0" in text:
        raise ValueError(f"{path} is not plain text in UTF-8; save it in that encoding")
    lines = text.split("\n")
    is_token = np.fromiter(map(bool, map(str.strip, lines)), bool, len(lines))
    marks = [n for n, line in enumerate(lines) if DOCUMENT in line] if DOCUMENT in text else []
    is_token[marks] = False
    sentence = np.cumsum(~is_token)
    if "# " in text:
        is_token[_comments(lines)] = False
    numbers = np.flatnonzero(is_token)
    if not len(numbers):
        raise ValueError(f"{path} has no tokens")
    starts = np.flatnonzero(np.diff(sentence[numbers], prepend=-1))
    columns = _split(path, list(map(lines.__getitem__, numbers.tolist())), numbers + 1)
    return File(path, columns, numbers + 1, starts, np.searchsorted(marks, numbers[starts]))


def _comments(lines: list[str]) -> list[int]:
    """The lines before a sentence that start with "# ", unless they are that token and its tags."""
    tokens = (line for line in lines if line.strip() and not line.startswith(("#", DOCUMENT)))
    width, comments = len(next(tokens, "").split()), [-1]
    for n in [n for n, line in enumerate(lines) if line.startswith("# ")]:
        fields = lines[n].split()
        has_tag = any(field == "O" or PREFIXED.fullmatch(field) for field in fields)
        is_token = has_tag and len(fields) <= width and "=" not in fields
        is_in_sentence = comments[-1] != n - 1 and lines[n - 1].strip()
        if not (is_token or is_in_sentence):
            comments.append(n)
    return comments[1:]


def _split(path: Any, lines: list[str], numbers: Array) -> list[list[str]]:
    """The columns, if every line has the same number of them."""
    # A mark after each line shows whether they are all as wide, with no list made for each one.
    fields = " \0 ".join([*lines, ""]).split()
    step = fields.index("\0") + 1
    if len(fields) == step * len(lines) and set(fields[step - 1 :: step]) == {"\0"}:
        return [fields[column::step] for column in range(step - 1)]
    # Some token or type must hold a space, so look for the narrower separator.
    separator = "\t" if "\t" in lines[0] else " "
    rows = [line.rstrip().split(separator) for line in lines]
    if len(set(map(len, rows))) == 1:
        return [list(map(str.strip, map(itemgetter(i), rows))) for i in range(len(rows[0]))]
    widths = list(map(len, rows if separator == "\t" else map(str.split, lines)))
    [(usual, _)] = Counter(widths).most_common(1)
    odd = next(i for i, width in enumerate(widths) if width != usual)
    raise ValueError(
        f"line {numbers[odd]} of {path} has {widths[odd]} columns, and most have {usual}: "
        f"{lines[odd]!r:.80}. Give every token all its tags, and start any comment with '# '. If a "
        "token holds a space, separate the columns with tabs"
    )


def _require_same_tokens(actual: File, predicted: File) -> None:
    has_tokens = len(actual.columns) > 1 and len(predicted.columns) > 1
    if has_tokens and (truth := actual.columns[0]) != (found := predicted.columns[0]):
        same = [a == b for a, b in zip(truth, found, strict=False)]
        token = [*same, False].index(False)
        raise ValueError(
            f"the tokens differ at {actual.place(token)} and {predicted.place(token)}; give both "
            "files the same tokens, in the same order. If the model only spells some differently, "
            "keep just the column of tags in its file"
        )
    bounds = ({*file.starts.tolist(), len(file.lines)} for file in (actual, predicted))
    if differing := set.symmetric_difference(*bounds):
        token = min(differing)
        raise ValueError(
            f"the sentences differ at {actual.place(token)} and {predicted.place(token)}; give "
            "both files a line for each token, and an empty line after the same tokens"
        )
