"""A standalone figure: its controls, its theme colors, and its agreement with matplotlib."""

import io
from contextlib import ExitStack

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from scipy.ndimage import uniform_filter

from support.reader import (
    DESKTOP,
    DEVICES,
    PHONE,
    drag_pointer,
    get_center,
    get_frame_svg,
    press_key,
)
from svmcourse import RBF, datasets, soft_margin_dual
from svmcourse.figures import Figure, Slider, classifier, plane, plot_classifier, points
from svmcourse.figures.marks import draw_arrow, draw_bars, draw_handle, draw_heat_map
from svmcourse.figures.rendering.palette import COLORS

pytestmark = pytest.mark.xdist_group("figures")


def build_grid_figure(text="x"):
    """Return a figure with a drag handle on a 5 by 3 grid, and its position as the readout."""
    figure = Figure(text, text)
    ax = figure.panel(text)
    plane(ax, limits=(-1, 5, -1, 3))

    def draw_frame(x, y):
        draw_handle(ax, (x, y))
        points(ax, [(x, y)], [text])
        return {text: f"({x}, {y})"}

    return figure.interactive(
        draw_frame, Slider(text, range(5), start=1, steps=True), Slider("y", range(3), start=2)
    )


@pytest.fixture
def show_figures(open_page):
    def show_figures(*figures, device=DESKTOP, **options):
        page = pages.enter_context(open_page(**device, **options))
        page.set_content(
            '<!doctype html><meta name="color-scheme" content="light dark">'
            + '<body style="height:200vh">'
            + "".join(figure._repr_html_() for figure in figures)
        )
        return page

    with ExitStack() as pages:
        yield show_figures


def test_every_frame_is_reachable_by_keyboard(show_figures):
    page = show_figures(build_grid_figure())
    x_slider, y_slider = page.get_by_role("slider").all()
    expect(x_slider).to_be_enabled()
    page.keyboard.press("Tab")
    expect(x_slider).to_be_focused()
    frames = set()
    press_key(y_slider, "Home")
    for y in range(3):
        press_key(x_slider, "Home")
        for x in range(5):
            assert page.get_by_role("status").inner_text() == f"x ({x}, {y})"
            assert x_slider.get_attribute("aria-valuetext") == str(x)
            frames.add(get_frame_svg(page))
            press_key(x_slider, "ArrowRight")
        press_key(y_slider, "ArrowRight")
    assert len(frames) == 15


@pytest.mark.parametrize("device", DEVICES)
def test_drag_selects_the_nearest_frame_without_scrolling(show_figures, device):
    page = show_figures(build_grid_figure(), device=DEVICES[device])
    handle = page.locator(".svm-handle")
    marker = page.locator(".svm-layer circle").first
    expect(handle).to_be_visible()
    assert get_center(handle) == pytest.approx(get_center(marker), abs=1)
    x, y = get_center(handle)
    pixels_per_unit = page.locator(".svm-panel > svg svg").first.evaluate(
        "clip => clip.width.baseVal.value * clip.getScreenCTM().a / 6"
    )
    drag_pointer(page, (x, y), (x + 2.3 * pixels_per_unit, y + 1.8 * pixels_per_unit))
    expect(page.get_by_role("status")).to_have_text("x (3, 0)")
    drag_pointer(page, get_center(handle), (x + 3.4 * pixels_per_unit, y + 0.7 * pixels_per_unit))
    expect(page.get_by_role("status")).to_have_text("x (4, 1)")
    assert [slider.input_value() for slider in page.get_by_role("slider").all()] == ["4", "1"]
    assert page.evaluate("scrollY") == 0
    page.mouse.click(x, y)
    expect(page.get_by_role("status")).to_have_text("x (1, 2)")


@pytest.mark.parametrize("device", DEVICES)
def test_slider_responds_to_mouse_and_touch(show_figures, device):
    page = show_figures(build_grid_figure(), device=DEVICES[device])
    slider = page.get_by_role("slider").last
    press_key(slider, "ArrowLeft")
    x, y = get_center(slider)
    drag_pointer(page, (x, y), (slider.bounding_box()["x"], y))
    expect(page.get_by_role("status")).to_have_text("x (1, 0)")


def test_playback_stops_at_the_end_restarts_and_pauses(show_figures):
    page = show_figures(build_grid_figure())
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    play_button = page.locator("[name=play]")
    status = page.get_by_role("status")
    for first_readout in ("x (2, 2)", "x (0, 2)"):
        play_button.click()
        assert status.inner_text() == first_readout
        page.clock.run_for(10_000)
        assert status.inner_text() == "x (4, 2)"
        assert play_button.inner_text() == "Play"
    play_button.click()
    assert play_button.inner_text() == "Pause"
    play_button.click()
    page.clock.run_for(10_000)
    assert status.inner_text() == "x (0, 2)"


def test_figures_on_one_page_are_independent(show_figures):
    page = show_figures(build_grid_figure(), build_grid_figure())
    press_key(page.get_by_role("slider").last, "Home")
    assert page.get_by_role("status").all_inner_texts() == ["x (1, 2)", "x (1, 0)"]


def test_static_fallback_is_the_initial_frame(show_figures):
    interactive_page = show_figures(build_grid_figure())
    static_page = show_figures(build_grid_figure(), java_script_enabled=False)
    expect(interactive_page.get_by_role("slider").first).to_be_enabled()
    assert get_frame_svg(static_page) == get_frame_svg(interactive_page)
    assert static_page.get_by_role("status").inner_text() == "x (1, 2)"


def test_html_in_text_is_escaped(show_figures):
    text = '"></script><i>a</i> &amp; b'
    page = show_figures(build_grid_figure(text))
    press_key(page.get_by_role("slider").first, "End")
    assert page.locator("i").count() == 0
    assert page.get_by_role("img", name=text).count() == 1
    for selector in ("figcaption", ".svm-legend", ".svm-readout", ".svm-controls", ".svm-panel"):
        assert text in page.locator(selector).text_content()


@pytest.mark.parametrize(
    "device, expected_color", [(DESKTOP, "rgb(0, 0, 0)"), (PHONE, "rgb(255, 255, 255)")]
)
def test_foreground_color_follows_the_theme(show_figures, device, expected_color):
    figure = plot_classifier(*datasets.separable(), ([1, 1], 0), caption="caption", alt="alt")
    page = show_figures(figure, device=device)
    boundary = page.locator(".svm-panel path[style*='width:2.2']")
    expect(page.locator(".svm-panel text").first).to_have_css("fill", expected_color)
    expect(boundary).to_have_css("stroke", expected_color)


def draw_classifier_and_arrow(ax):
    X, y = datasets.rings(40)
    plane(ax, X)
    points(ax, X, y)
    classifier(ax, soft_margin_dual(X, y, 10, RBF(1.0)))
    draw_arrow(ax, (0, 0), (2, 1))


def draw_random_heat_map(ax):
    values = np.random.default_rng(0).random((15, 4))
    draw_heat_map(ax, values, range(4), range(15), label="", fmt=".2f")


def draw_matplotlib_artists(ax):
    x = np.linspace(0, 6, 100)
    ax.set_ylim(-1, 2)
    ax.fill_between(x, np.sin(x), 3 * np.cos(x), alpha=0.5)
    ax.plot(x, np.where(abs(x - 3) < 1, np.nan, np.cos(2 * x)), "--", linewidth=3)
    ax.scatter([1, 2, 5], [1, 0, -0.5], s=[100, 200, 400], c=COLORS[:3])
    draw_bars(ax, [0, 0, 0, 1.5, -0.7])


@pytest.mark.parametrize(
    "draw_panel", [draw_classifier_and_arrow, draw_random_heat_map, draw_matplotlib_artists]
)
def test_svg_matches_matplotlibs_raster_output(show_figures, draw_panel):
    figure = Figure("caption", "alt")
    ax = figure.panel()
    draw_panel(ax)
    page = show_figures(figure, device_scale_factor=4)

    bbox = ax.bbox.padded(-4)
    png = io.BytesIO()
    bbox_inches = bbox.transformed(ax.figure.dpi_scale_trans.inverted())
    ax.figure.savefig(png, dpi=400, bbox_inches=bbox_inches)
    raster = Image.open(png)
    expected = Image.alpha_composite(Image.new("RGBA", raster.size, "white"), raster)

    page.locator(".svm-panel > svg").evaluate(
        """(svg, [x, y, width, height]) => {
            svg.setAttribute("viewBox", `${x} ${-y - height} ${width} ${height}`);
            svg.style.cssText = `position:fixed; left:0; top:0; width:${width}px; overflow:hidden`;
            document.body.replaceChildren(svg);
            document.body.style.setProperty("--svm-paper", "white");
        }""",
        bbox.bounds,
    )
    screenshot = page.screenshot(clip={"x": 0, "y": 0, "width": 340, "height": 260})
    actual = Image.open(io.BytesIO(screenshot)).crop((0, 0, *raster.size))

    difference = np.asarray(actual.convert("L"), float) - np.asarray(expected.convert("L"), float)
    # Edges may be a pixel apart, so compare means over windows the size of a support vector's ring.
    assert np.abs(uniform_filter(difference, 60)).max() < 15
