import pytest

from tests.app.web import browsing


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running, which other modules' tests must not meet."""
    with browsing.chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def server(serve_for_module):
    return serve_for_module(max_upload_bytes=1_000_000)


@pytest.fixture
def blank(browser, server):
    with browsing.tab(browser, server.url) as page:
        yield page


@pytest.fixture
def page(blank):
    blank.goto("/")
    return blank
