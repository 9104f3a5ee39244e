"""Runs inside the kernel, and prevents the learner's cells from disabling the checks.

It shares a process with those cells, so it is not a security boundary.
"""

import ast
import importlib
import os
import sys
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.core.inputtransformer2 import TransformerManager

from ...exercises import expect
from ...exercises.checking.seeding import SEED_VARIABLE

# Entries are (namespace, name, value).
_original_bindings: list[tuple[dict[str, Any], str, Any]] = []


def install_guard(check_modules: list[str]) -> None:
    """Import `check_modules` and snapshot svmcourse's modules, before any learner code runs."""
    for module_name in check_modules:
        importlib.import_module(module_name)
    for module_name, module in list(sys.modules.items()):
        if module_name.partition(".")[0] == "svmcourse":
            namespace = vars(module)
            _original_bindings.append((sys.modules, module_name, module))
            _original_bindings.extend((namespace, name, value) for name, value in namespace.items())
    # In ipykernel 7, exit() calls this undocumented hook, which would stop the kernel
    # asynchronously, during a later cell.
    shell: Any = get_ipython()
    shell.ask_exit = sys.exit


def run_check(source: str, seed: int, completion_token: str) -> object:
    """Run a check cell, display `completion_token` if it completes, and return its last value."""
    shell: Any = get_ipython()
    for namespace, name, value in _original_bindings:
        namespace[name] = value
    os.environ[SEED_VARIABLE] = str(seed)
    tree = ast.parse(TransformerManager().transform_cell(source))
    last_expression = ast.Expression(ast.Constant(None, lineno=1, col_offset=0))
    if tree.body and isinstance(last_statement := tree.body[-1], ast.Expr):
        last_expression.body = last_statement.value
        tree.body.pop()
    exec(compile(tree, "<check>", "exec"), shell.user_ns)
    result = eval(compile(last_expression, "<check>", "eval"), shell.user_ns)
    expect(
        all(namespace.get(name) is value for namespace, name, value in _original_bindings),
        "Your code changes the course's own code while it is being checked.",
    )
    shell.display_pub.publish({"text/plain": completion_token})
    return result
