"""The ``results-index`` directive, which restates every labelled result, chapter by chapter.

Depends on undocumented attributes: `proof_list`, `realtype` and `countertype` of sphinx-proof 0.4,
and `toc_fignumbers` of Sphinx 7.
"""

from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_refnode


class Placeholder(nodes.General, nodes.Element):
    """Marks the position of the index until every chapter has been read."""


class ResultsIndexDirective(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        # A change to any chapter invalidates the index.
        self.env.note_reread()
        return [Placeholder()]


class ResultsIndexTransform(SphinxPostTransform):
    default_priority = 5  # before reference resolution, since statements contain references

    def run(self, **kwargs: Any) -> None:
        for placeholder in list(self.document.findall(Placeholder)):
            results = self.env.proof_list.values()  # type: ignore[attr-defined]
            docnames = sorted({result["docname"] for result in results})
            placeholder.replace_self(
                [node for docname in docnames for node in self._build_chapter_index(docname)]
            )

    def _build_chapter_index(self, docname: str) -> Iterator[nodes.Element]:
        yield nodes.rubric("", self.env.titles[docname].astext())
        entries = nodes.definition_list()
        for result in self.env.get_doctree(docname).findall(nodes.Element):
            if "realtype" in result:
                heading = self._build_heading(docname, result)
                statement = nodes.definition("", *self._copy_statement(result))
                entries += nodes.definition_list_item("", heading, statement)
        yield entries

    def _build_heading(self, docname: str, result: nodes.Element) -> nodes.term:
        label = result["label"]
        number = ".".join(map(str, self.env.toc_fignumbers[docname][result["countertype"]][label]))
        text = nodes.inline("", f"{result['realtype'].title()} {number}")
        text += result[0].deepcopy().children
        link = make_refnode(self.app.builder, self.env.docname, docname, label, text)
        return nodes.term("", "", link)

    def _copy_statement(self, result: nodes.Element) -> list[nodes.Node]:
        """Copy the body of `result` without anchors and equation numbers, which must be unique."""
        statement = result.children[1].deepcopy()
        for node in statement.findall(nodes.Element):
            node["ids"] = []
            if isinstance(node, nodes.math_block):
                node["label"] = node["number"] = None
            elif isinstance(node, addnodes.pending_xref):
                node["refdoc"] = self.env.docname
            elif isinstance(node, nodes.target):
                node.attributes.pop("refid", None)
        return list(statement.children)


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_directive("results-index", ResultsIndexDirective)
    app.add_post_transform(ResultsIndexTransform)
    return {"parallel_read_safe": True}
