"""Device profiles and user input for the browser tests."""

from playwright.sync_api import expect

# The devices have different color schemes, so two loads of a page cover both themes.
DESKTOP = {"viewport": {"width": 1280, "height": 800}, "color_scheme": "light"}
PHONE = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark", "has_touch": True}
DEVICES = {"desktop": DESKTOP, "phone": PHONE}


def get_frame_svg(container):
    """Return the SVG of the current frame in `container`, a page or a figure's locator."""
    layers = container.locator(".svm-layer")
    return layers.evaluate_all("layers => layers.map(layer => layer.innerHTML).join()")


def get_center(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def press_key(slider, key):
    """Press `key` on `slider` once the figure's script has enabled it."""
    expect(slider).to_be_enabled()
    slider.press(key)


def drag_pointer(page, start, end):
    """Drag from `start` to `end`, by touch if the device supports it and otherwise by mouse."""
    if not page.evaluate("navigator.maxTouchPoints"):
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end, steps=2)
        page.mouse.up()
        return
    cdp = page.context.new_cdp_session(page)
    midpoint = [(a + b) / 2 for a, b in zip(start, end, strict=True)]
    for event_type, (x, y) in [("touchStart", start), ("touchMove", midpoint), ("touchMove", end)]:
        event = {"type": event_type, "touchPoints": [{"x": x, "y": y}]}
        cdp.send("Input.dispatchTouchEvent", event)
    cdp.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    cdp.detach()
