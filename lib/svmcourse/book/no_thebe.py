"""Remove the scripts of Thebe, the live-kernel client that Jupyter Book always loads.

The book does not use it, and its settings are declared twice, a JavaScript error on every page.
Depends on the undocumented `filename` and `attributes` of Sphinx 7's script objects.
"""

from typing import Any

from sphinx.application import Sphinx


def remove_thebe_scripts(
    app: Sphinx, page_name: str, template_name: str, context: dict[str, Any], doctree: Any
) -> None:
    scripts = context["script_files"]
    scripts[:] = [
        script for script in scripts if "thebe" not in f"{script.filename} {script.attributes}"
    ]


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("html-page-context", remove_thebe_scripts)
    return {"parallel_read_safe": True}
