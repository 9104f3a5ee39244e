import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

# Long enough that a heavily loaded machine does not cause a failure.
TIMEOUT_MS = 60_000
CHROMIUM_COMMANDS = ["chromium", "chromium-browser", "google-chrome"]


# Module scope, because Playwright's event loop must stop before another test starts its own.
@pytest.fixture(scope="module")
def browser():
    executable = next(filter(None, map(shutil.which, CHROMIUM_COMMANDS)), None)
    if executable is None:
        abort_test = pytest.fail if os.environ.get("CI") else pytest.skip
        abort_test(f"None of {CHROMIUM_COMMANDS} is on PATH. Install Chromium.")
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def open_page(browser):
    def open_page(**options):
        page = browser.new_page(reduced_motion="reduce", **options)
        page.set_default_timeout(TIMEOUT_MS)
        return page

    return open_page
