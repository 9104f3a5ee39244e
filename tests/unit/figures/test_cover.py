"""The README's image."""

from xml.etree import ElementTree

from svmcourse.figures.cover import render_cover


def list_elements(svg):
    """Return each element's tag, text and style. Coordinates vary by platform and are omitted."""
    return [(node.tag, node.text, node.get("style")) for node in ElementTree.XML(svg).iter()]


def test_committed_cover_is_up_to_date(pytestconfig):
    committed_svg = (pytestconfig.rootpath / "_static" / "margin.svg").read_text(encoding="utf-8")
    assert list_elements(committed_svg) == list_elements(render_cover())
