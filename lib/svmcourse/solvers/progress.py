"""A progress bar on stderr, for long fits only."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock

from tqdm import tqdm

DELAY_SECONDS = 10.0

type GapCallback = Callable[[float], None]


@contextmanager
def show_progress() -> Iterator[GapCallback]:
    """Yield a thread-safe callback that takes the relative duality gap after each round."""
    start_time = time.monotonic()
    lock = Lock()
    bar: tqdm | None = None

    def report_gap(gap: float) -> None:
        nonlocal bar
        # Constructing a bar costs as much as a small fit, so tqdm's own delay does not suffice.
        if time.monotonic() - start_time < DELAY_SECONDS:
            return
        with lock:
            if bar is None:
                bar = stack.enter_context(tqdm(desc="Fitting", unit=" rounds", leave=False))
            bar.set_postfix_str(f"duality gap {gap:.1e}", refresh=False)
            bar.update()

    with ExitStack() as stack:
        yield report_gap
