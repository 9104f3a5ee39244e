"""Real text that needs no download: the documentation of two installed libraries."""

import inspect
import re
from collections.abc import Iterable, Iterator
from importlib import import_module

import numpy as np
from numpy.typing import NDArray

_MODULES = {
    "matplotlib": "axes axis cm collections colors dates figure image lines patches text ticker",
    "scipy": "integrate interpolate linalg ndimage optimize sparse sparse.linalg spatial stats",
}
_MIN_WORD_COUNT = 5
_MAX_WORD_COUNT = 40


def docstring_corpus() -> tuple[list[str], NDArray[np.int64]]:
    """Return short texts from Matplotlib's docstrings (-1) and SciPy's (+1), with their labels.

    A text is the opening of one public docstring, in lower case and without the libraries'
    names. No text occurs twice. The exact texts depend on the installed versions.

    >>> texts, y = docstring_corpus()
    >>> len(texts) == len(y) > 500
    True
    """
    negative, positive = (
        set(_iterate_texts(f"{library}.{module}" for module in modules.split()))
        for library, modules in _MODULES.items()
    )
    negative, positive = negative - positive, positive - negative
    labels = np.repeat([-1, 1], [len(negative), len(positive)])
    return sorted(negative) + sorted(positive), labels


def _iterate_texts(module_names: Iterable[str]) -> Iterator[str]:
    for module_name in module_names:
        library = module_name.partition(".")[0]
        for item in _iterate_public_members(import_module(module_name), library):
            words = _extract_leading_words(item.__doc__ or "")
            if len(words) >= _MIN_WORD_COUNT:
                yield " ".join(words)


def _iterate_public_members(namespace: object, library: str) -> Iterator[object]:
    """Yield the functions, classes and methods that the library itself defines there."""
    for name, item in list(vars(namespace).items()):
        is_definition = inspect.isfunction(item) or inspect.isclass(item)
        if is_definition and not name.startswith("_") and item.__module__.startswith(library):
            yield item
            if inspect.isclass(item) and inspect.ismodule(namespace):
                yield from _iterate_public_members(item, library)


def _extract_leading_words(docstring: str) -> list[str]:
    # Headings, directives and mark-up would leak the label.
    prose = re.split(r"\n[^\n]*\n\s*-{3,}|\n\s*\.\. ", docstring)[0]
    prose = re.sub(r"(:\w+:)?`+[^`]*`+", " ", prose)
    words = re.findall(r"[a-z]{2,}", prose.lower())
    return [word for word in words if word not in _MODULES][:_MAX_WORD_COUNT]
