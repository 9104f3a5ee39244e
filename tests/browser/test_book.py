"""The built book: every page on each device, then links, navigation and downloads."""

import re
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import unquote, urldefrag, urljoin

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from nbclient import NotebookClient
from playwright.sync_api import Page, expect

from support.reader import (
    DESKTOP,
    DEVICES,
    PHONE,
    drag_pointer,
    get_center,
    get_frame_svg,
    press_key,
)

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["index"] + [
    f"{directory}/{source.stem}"
    for directory in ("chapters", "exercises", "docs")
    for source in sorted((ROOT / directory).glob("*"))
    if source.suffix in (".md", ".ipynb")
]
CHAPTERS = [name for name in PAGES if re.match(r"chapters/\d", name)]
NOTEBOOKS = [name for name in PAGES if (ROOT / f"{name}.ipynb").exists()]
INTERACTIVE_FIGURE_SELECTOR = "figure.svm-figure:has(svm-frames)"


@dataclass
class LoadedPage:
    page: Page
    errors: list[str]


@pytest.fixture(
    scope="module", params=[(name, device) for name in PAGES for device in DEVICES], ids="-".join
)
def loaded_page(request, open_page, built_book):
    """A page loaded offline on one device, with math typeset and every section expanded."""
    name, device = request.param
    errors = []

    def block_request(route):
        errors.append(f"network request: {route.request.url}")
        route.abort()

    with open_page(**DEVICES[device]) as page:
        page.route(re.compile("^https?:"), block_request)
        page.on("requestfailed", lambda failed: errors.append(f"failed request: {failed.url}"))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto((built_book / f"{name}.html").as_uri())
        page.evaluate("""async () => {
            await window.MathJax?.startup?.promise;
            for (const e of document.querySelectorAll(".toggle-hidden")) {
                e.classList.remove("toggle-hidden");
            }
            for (const e of document.querySelectorAll("article details")) e.open = true;
            await document.fonts.ready;
            for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
        }""")
        yield LoadedPage(page, errors)


@pytest.fixture
def page(loaded_page):
    return loaded_page.page


def find_elements(page, selector, condition="true"):
    """Return a text prefix of each article element `e` that matches `selector` and `condition`."""
    return page.evaluate(
        f"""selector => [...document.querySelectorAll(`article.bd-article :is(${{selector}})`)]
            .filter(e => {condition}).map(e => e.textContent.slice(0, 80))""",
        selector,
    )


class TestEveryPage:
    def test_loads_offline_without_script_errors(self, loaded_page):
        assert loaded_page.errors == []

    def test_all_math_is_typeset(self, page):
        assert find_elements(page, ".math", "!e.querySelector('mjx-container')") == []
        # MathJax renders an undefined command in red.
        assert find_elements(page, "mjx-merror, [mathcolor=red]") == []

    def test_prose_has_no_unrendered_markup(self, page):
        prose = page.evaluate("""() => {
            const article = document.querySelector("article.bd-article").cloneNode(true);
            article.querySelectorAll("pre, code, script, style, .math").forEach(e => e.remove());
            return article.textContent;
        }""")
        markup = r"\$[^\s\d]|\\[a-zA-Z(]|:::|\{(?:eq|ref|doc|prf:\w+)\}|\]\(|\*\*|\(\w+-[\w-]+\)="
        assert re.findall(f".{{0,30}}(?:{markup}).{{0,30}}", prose) == []
        assert find_elements(page, ".problematic, .system-message, .xref.myst") == []

    def test_has_no_horizontal_overflow(self, page):
        assert page.evaluate("document.documentElement.scrollWidth - innerWidth") <= 0
        # The theme clips the article's overflow, so content without a scroll bar is unreachable.
        is_clipped = """e.scrollWidth > e.clientWidth + 2 && e.clientWidth > 0
            && !["auto", "scroll"].includes(getComputedStyle(e).overflowX)"""
        assert find_elements(page, "p, li, dt, h1, h2, h3, .admonition, .cell", is_clipped) == []

    def test_figure_text_is_legible_and_unclipped(self, page):
        is_too_small = """e.getAttribute('font-size')
            * Math.hypot(e.getScreenCTM().a, e.getScreenCTM().b) < 8.5"""
        assert find_elements(page, ".svm-panel text", is_too_small) == []
        is_clipped = """
            ((text, figure) => text.left < figure.left - 1 || text.right > figure.right + 1)(
                e.getBoundingClientRect(), e.closest("figure").getBoundingClientRect())"""
        assert find_elements(page, ".svm-panel text", is_clipped) == []

    def test_each_control_changes_the_frame(self, page):
        for figure in page.locator(INTERACTIVE_FIGURE_SELECTOR).all():
            check_sliders(figure)
            check_buttons(figure)
            if figure.locator(".svm-handle").is_visible():
                check_handle(figure)

    def test_axe_reports_no_serious_violation(self, page):
        # Must run last, because it prunes the shared DOM to halve axe's run time. It removes the
        # glyphs and paths that screen readers skip, and all but one code span of each color.
        page.evaluate("""() => {
            const graphics = [...document.querySelectorAll("mjx-math, math, .svm-panel > svg")];
            for (const [e, width] of graphics.map(e => [e, e.clientWidth])) {
                e.style.minWidth = `${width}px`;
                e.replaceChildren();
            }
            const seenClasses = new Set();
            for (const e of document.querySelectorAll(".highlight span")) {
                if (seenClasses.has(e.className)) e.replaceWith(e.textContent);
                seenClasses.add(e.className);
            }
            document.body.normalize();
        }""")
        violations = Axe().run(page, "article.bd-article").response["violations"]
        assert [
            (rule["id"], node["html"][:100], node["failureSummary"])
            for rule in violations
            for node in rule["nodes"][:3]
            if rule["impact"] in ("serious", "critical")
        ] == []


def check_sliders(figure):
    for slider in figure.locator("input").all():
        initial_value = slider.input_value()
        frames = {get_frame_svg(figure)}
        for key in ("Home", "End"):
            press_key(slider, key)
            frames.add(get_frame_svg(figure))
        assert len(frames) > 1, f"Slider {slider.get_attribute('aria-label')!r} has no effect"
        slider.fill(initial_value)


def check_buttons(figure):
    for control in figure.locator(".svm-slider:has(button)").all():
        slider = control.locator("input")
        press_key(slider, "Home")
        first_frame = get_frame_svg(figure)
        control.locator("[name=next]").click()
        assert get_frame_svg(figure) != first_frame
        control.locator("[name=back]").click()
        assert get_frame_svg(figure) == first_frame
        control.locator("[name=play]").click()
        expect(slider).not_to_have_value("0")
        press_key(slider, "Home")


def set_sliders(figure, fraction):
    """Set each slider of `figure` to `fraction` of its range."""
    for slider in figure.locator("input").all():
        slider.fill(str(round(fraction * int(slider.get_attribute("max")))))


def check_handle(figure):
    """Check that the handle can be dragged to a position that the sliders can select."""
    handle = figure.locator(".svm-handle")
    set_sliders(figure, 0.9)
    target_style = handle.evaluate("e => e.style.cssText")
    set_sliders(figure, 0.2)
    handle.evaluate("e => e.parentNode.scrollIntoView({block: 'center', behavior: 'instant'})")
    target_center = handle.evaluate(
        """(e, targetStyle) => {
            const currentStyle = e.style.cssText;
            e.style.cssText = targetStyle;
            const box = e.getBoundingClientRect();
            e.style.cssText = currentStyle;
            return [box.x + box.width / 2, box.y + box.height / 2];
        }""",
        target_style,
    )
    previous_frame = get_frame_svg(figure)
    drag_pointer(figure.page, get_center(handle), target_center)
    assert get_frame_svg(figure) != previous_frame
    assert handle.evaluate("e => e.style.cssText") == target_style


class LinkParser(HTMLParser):
    """Collects the element ids and the link targets of the HTML file at `path`."""

    def __init__(self, path):
        super().__init__()
        # A link without a fragment is always valid.
        self.ids = {""}
        self.targets = set()
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.ids.update(value for name, value in attrs if name == "id")
        self.targets.update(value for name, value in attrs if name in ("href", "src"))


def test_internal_links_resolve(built_book):
    parsers = {path.as_uri(): LinkParser(path) for path in built_book.rglob("*.html")}
    file_urls = {unquote(path.as_uri()) for path in built_book.rglob("*")}
    broken_links = []
    for name in PAGES:
        page_url = (built_book / f"{name}.html").as_uri()
        for target in parsers[page_url].targets:
            url, fragment = urldefrag(urljoin(page_url, target))
            is_missing = url.startswith("file:") and unquote(url.split("?")[0]) not in file_urls
            if is_missing or (url in parsers and unquote(fragment) not in parsers[url].ids):
                broken_links.append((name, target))
    assert broken_links == []


def test_page_list_matches_the_build(built_book):
    built_pages = {
        path.relative_to(built_book).with_suffix("").as_posix()
        for path in built_book.glob("[!_]*/**/*.html")
    }
    assert built_pages | {"index"} == set(PAGES)


@pytest.mark.parametrize("name", PAGES)
def test_page_size_is_under_1500_kilobytes(built_book, name):
    assert (built_book / f"{name}.html").stat().st_size < 1_500_000


@pytest.fixture(scope="module")
def interactive_chapters(built_book):
    paths = [built_book / f"{name}.html" for name in CHAPTERS]
    return [path for path in paths if "<svm-frames" in path.read_text(encoding="utf-8")]


def test_at_least_ten_chapters_have_an_interactive_figure(interactive_chapters):
    assert len(interactive_chapters) >= 10


def test_interactive_figures_have_a_static_fallback(open_page, interactive_chapters):
    with open_page(**DESKTOP, java_script_enabled=False) as page:
        for path in interactive_chapters:
            page.goto(path.as_uri())
            for figure in page.locator(INTERACTIVE_FIGURE_SELECTOR).all():
                assert figure.locator(".svm-layer :is(path, circle):visible").count(), path.name
                assert figure.locator(":is(input, button):visible").count() == 0


def test_search_finds_complementary_slackness(open_page, built_book):
    with open_page(**DESKTOP) as page:
        page.goto((built_book / "index.html").as_uri())
        page.locator(".search-button__button:visible").first.click()
        page.locator("input[type=search]:visible").fill("complementary slackness")
        page.keyboard.press("Enter")
        page.locator("ul.search a[href*='05-duality.html']").first.click()
        expect(page.locator("article.bd-article")).to_contain_text("complementary slackness")


def test_phone_menu_navigates_to_a_chapter(open_page, built_book):
    with open_page(**PHONE) as page:
        page.goto((built_book / "index.html").as_uri())
        link = page.locator(f".bd-links a[href='{CHAPTERS[0]}.html']")
        expect(link).not_to_be_in_viewport()
        page.locator(".primary-toggle:visible").tap()
        expect(link).to_be_in_viewport()
        link.tap()
        page.wait_for_url(f"**/{CHAPTERS[0]}.html")


def read_code_cells(path):
    cells = nbformat.read(path, as_version=4).cells
    return [cell.source for cell in cells if cell.cell_type == "code"]


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_linked_notebook_matches_the_source_notebook(built_book, name):
    assert f"../_sources/{name}.ipynb" in LinkParser(built_book / f"{name}.html").targets
    linked_cells = read_code_cells(built_book / f"_sources/{name}.ipynb")
    assert linked_cells == read_code_cells(ROOT / f"{name}.ipynb")


@contextmanager
def serve_directory(directory):
    handler = partial(SimpleHTTPRequestHandler, directory=directory)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def test_downloaded_notebook_runs_in_an_empty_directory(open_page, built_book, tmp_path):
    # Browsers ignore the download attribute on file: URLs, so the book is served over HTTP.
    with open_page(**DESKTOP) as page, serve_directory(built_book) as base_url:
        page.goto(f"{base_url}/{CHAPTERS[0]}.html")
        page.get_by_label("Download this page").click()
        with page.expect_download() as download:
            page.locator(".btn-download-source-button").click()
        download.value.save_as(tmp_path / "chapter.ipynb")
    notebook = nbformat.read(tmp_path / "chapter.ipynb", as_version=4)
    NotebookClient(notebook).execute(cwd=tmp_path)
    assert "svm-figure" in nbformat.writes(notebook)
