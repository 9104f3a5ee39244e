"""Execution of a learner's function under a tracer that rejects calls to forbidden routines."""

import inspect
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from types import FrameType
from typing import Any

import numpy as np

from .hints import UNWRITTEN, Hint, NotAnswered, expect
from .routines import RoutineSet, get_module_prefix

FORBIDDEN_MODULES = (
    "svmcourse.problems",
    "svmcourse.literal",
    "svmcourse.solvers",
    "svmcourse.estimators",
    "svmcourse.exercises",
    "sklearn.svm",
    "sklearn.discriminant_analysis",
    "sklearn.linear_model",
    "sklearn.calibration",
    "sklearn.multiclass",
)
# The value of `forbid` for a task that is to implement an optimization algorithm.
OPTIMIZER_MODULES = ("cvxpy", "scipy.optimize")


def call(
    function: Any,
    /,
    *args: Any,
    allow: Iterable[Any] = (),
    forbid: Iterable[Any] = (),
    **kwargs: Any,
) -> Any:
    """Return the learner's `function(*args, **kwargs)`, converting any failure to a `Hint`.

    The course's and scikit-learn's solvers and classifiers are forbidden. `forbid` adds to them
    and `allow` exempts, each taking functions, classes and module names. Functions and models
    among the arguments are allowed. Arrays and data frames are passed as copies.
    """
    expect(callable(function), "The answer should be a function. Has its name been reused?")
    tracer = _CallTracer(
        forbidden=RoutineSet([*FORBIDDEN_MODULES, *forbid]),
        allowed=RoutineSet([*allow, *_find_routines([*args, *kwargs.values()])]),
    )
    args = tuple(map(_copy_argument, args))
    kwargs = {name: _copy_argument(value) for name, value in kwargs.items()}
    try:
        result = tracer.run_function(function, args, kwargs)
    except NotImplementedError:
        raise NotAnswered(UNWRITTEN) from None
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        if not tracer.forbidden_call:
            raise Hint(str(error) if isinstance(error, Hint) else _format_error(error)) from error
    if tracer.forbidden_call:
        raise Hint(f"Your code calls {tracer.forbidden_call}, which does the task for you.")
    expect(
        not tracer.was_replaced, "Your code switches off tracing. Remove the debugger or settrace."
    )
    return result


class _CallTracer:
    """Aborts a call when it first enters a forbidden routine, and records that routine's name."""

    def __init__(self, forbidden: RoutineSet, allowed: RoutineSet) -> None:
        self.forbidden = forbidden
        self.allowed = allowed
        self.thread_id = threading.get_ident()
        self.root_frame: FrameType | None = None
        self.forbidden_call = ""
        self.was_replaced = False

    def run_function(self, function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
        previous_trace = sys.gettrace()
        previous_thread_trace = threading.gettrace()
        self.root_frame = inspect.currentframe()
        trace = self._trace_call
        threading.settrace(trace)
        sys.settrace(trace)
        try:
            return function(*args, **kwargs)
        finally:
            self.was_replaced = sys.gettrace() is not trace
            sys.settrace(previous_trace)
            threading.settrace(previous_thread_trace)
            # Pool threads outlive the call and keep the trace function, so disable it.
            self.root_frame = None

    def _trace_call(self, frame: FrameType, event: str, arg: object) -> None:
        # `get_module_prefix` is inlined, because this line runs on every Python call.
        module_prefix = f"{frame.f_globals.get('__name__')}."
        is_candidate = module_prefix.startswith(self.forbidden.candidate_prefixes)
        if not (is_candidate and self.root_frame and frame in self.forbidden):
            return
        # An allowed routine may delegate to other threads.
        if not (self._is_exempt(frame) or self._is_exempt(sys._current_frames()[self.thread_id])):
            self.forbidden_call = self.forbidden_call or _format_routine_name(frame)
            raise Hint

    def _is_exempt(self, innermost_frame: FrameType) -> bool:
        """Return whether the stack of `innermost_frame` has an allowed routine or an import."""
        frames = (frame for frame, _ in traceback.walk_stack(innermost_frame))
        return any(
            frame in self.allowed or get_module_prefix(frame) == "importlib._bootstrap."
            for frame in takewhile(lambda frame: frame is not self.root_frame, frames)
        )


def _find_routines(arguments: list[Any]) -> Iterator[Any]:
    """Yield the functions and classes in `arguments`, and the class of each model or kernel."""
    for argument in arguments:
        if inspect.isroutine(argument) or inspect.isclass(argument):
            yield argument
        elif type(argument).__module__.startswith(("svmcourse", "sklearn")):
            yield type(argument)


def _copy_argument(value: Any) -> Any:
    return value.copy() if isinstance(value, np.ndarray) or hasattr(value, "iloc") else value


def _format_routine_name(frame: FrameType) -> str:
    package = get_module_prefix(frame).partition(".")[0]
    if "self" in frame.f_locals:
        return f"{type(frame.f_locals['self']).__name__} from {package}"
    closure_values = [frame.f_locals.get(name) for name in frame.f_code.co_freevars]
    wrapped_names = (function.__name__ for function in filter(inspect.isfunction, closure_values))
    return f"{next(wrapped_names, frame.f_code.co_name)} from {package}"


def _format_error(error: BaseException) -> str:
    """Describe `error`, quoting the innermost line of its traceback that the learner wrote."""
    learner_frames = [
        (frame, line_number)
        for frame, line_number in traceback.walk_tb(error.__traceback__)
        if get_module_prefix(frame) == "__main__."
    ]
    line = traceback.StackSummary.extract(iter(learner_frames))[-1].line if learner_frames else ""
    location = f" at `{line}`" if line else ""
    return f"Your code raised {type(error).__name__}{location}: {error}"
