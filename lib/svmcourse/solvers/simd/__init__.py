"""The only subpackage that imports Numba or llvmlite.

It uses undocumented parts of both, which is why pyproject.toml bounds their versions from above.
"""
