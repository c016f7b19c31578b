import shutil

import pytest

from synth.render.report import report

QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET.split())


@pytest.fixture
def view(browser, tmp_path):
    """Opens a page, and fails the test if it meets an error or asks for anything."""
    page, troubles, path = browser.new_page(), [], tmp_path / "report.html"
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("console", lambda message: troubles.append(message.text))
    page.on("request", lambda request: request.url == path.as_uri() or troubles.append(request.url))

    def open_page(html, width=1280):
        path.write_bytes(html)
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert troubles == []


@pytest.fixture
def visit(view):
    def open_report(game, folder, other=None, given=None, width=1280):
        return view(report(game, str(folder), given or {}, other)[1], width)

    return open_report
