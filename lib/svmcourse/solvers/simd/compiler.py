"""The JIT decorator, with a disk cache that is keyed on every source file of the solvers.

Numba's own key covers only the file that defines a function. Machine code also contains callees
and constants from other files, so it would go stale after an edit or an upgrade.
"""

import functools
import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache, IndexDataCacheFile

from .target import LANES

SOLVERS_DIRECTORY = Path(__file__).resolve().parents[1]


def jit(
    function: Callable[..., Any] | None = None,
    *,
    allocates: bool = False,
    nogil: bool = True,
    reassociate: bool = False,
) -> Any:
    """Compile ``function`` on its first call, and cache the machine code on disk.

    Parameters
    ----------
    allocates : bool
        Whether it creates arrays. If not, it skips the atomic reference counts of its arguments.
    nogil : bool
        Whether it releases the GIL. Use False if it is quicker than reacquiring the GIL.
    reassociate : bool
        Whether sums may be reordered, which vectorises them. Infinity keeps its meaning.
    """
    if function is None:
        return functools.partial(jit, allocates=allocates, nogil=nogil, reassociate=reassociate)
    dispatcher = njit(  # type: ignore[call-overload]
        nogil=nogil,
        fastmath={"reassoc", "contract"} if reassociate else False,
        error_model="numpy",
        no_cfunc_wrapper=True,
        _nrt=allocates,
    )(function)
    with suppress(RuntimeError):  # no directory is writable, so every process compiles
        dispatcher._cache = _SolverCache(function)
    return dispatcher


class _SolverCache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = _hash_sources(), LANES
        self._cache_file = _VerifiedCacheFile(self._cache_path, self._impl.filename_base, stamp)


class _VerifiedCacheFile(IndexDataCacheFile):
    """Treats a corrupt, stale or mismatched entry as a cache miss.

    Numba writes the index before the data file. After an interrupted or concurrent write, the
    index can name data of another version or signature, so the data records both itself.
    """

    def save(self, key: Any, data: Any) -> None:
        super().save(key, ((self._source_stamp, key), data))

    def load(self, key: Any) -> Any:
        try:
            identity, data = super().load(key) or (None, None)
        except Exception:  # unpickling a damaged file can raise any exception
            self.flush()
            return None
        return data if identity == (self._source_stamp, key) else None


@functools.cache
def _hash_sources() -> str:
    digest = hashlib.sha256()
    for path in sorted(SOLVERS_DIRECTORY.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()
