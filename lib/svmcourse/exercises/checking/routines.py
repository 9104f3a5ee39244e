"""Identification of a routine by its stack frame, which is independent of its import name."""

import inspect
from collections.abc import Iterable
from types import FrameType
from typing import Any


class RoutineSet:
    """Functions, classes and module names. `frame in routines` tests whether a frame runs one."""

    def __init__(self, routines: Iterable[Any]) -> None:
        routines = list(routines)
        self.module_prefixes = tuple(f"{name}." for name in routines if isinstance(name, str))
        self.classes = tuple(filter(inspect.isclass, routines))
        self.functions = [
            function
            for routine in routines
            for function in (routine, inspect.unwrap(routine))
            if hasattr(function, "__code__")
        ]
        # The module alone excludes most frames, which keeps tracing cheap.
        self.candidate_prefixes = (
            *self.module_prefixes,
            *(f"{function.__globals__.get('__name__')}." for function in self.functions),
            *(f"{base.__module__}." for cls in self.classes for base in cls.__mro__),
        )

    def __contains__(self, frame: FrameType) -> bool:
        if get_module_prefix(frame).startswith(self.module_prefixes):
            return True
        if any(_is_frame_of(frame, function) for function in self.functions):
            return True
        is_method = frame.f_code.co_varnames[:1] == ("self",)
        return is_method and isinstance(frame.f_locals.get("self"), self.classes)


def get_module_prefix(frame: FrameType) -> str:
    """Return the module name of `frame` and a dot, so that `startswith` matches whole names."""
    return f"{frame.f_globals.get('__name__')}."


def _is_frame_of(frame: FrameType, function: Any) -> bool:
    # Wrappers from one decorator share a code object, and differ only in their closures.
    closure = zip(frame.f_code.co_freevars, function.__closure__ or (), strict=False)
    return function.__code__ is frame.f_code and all(
        frame.f_locals.get(name) is cell.cell_contents for name, cell in closure
    )
