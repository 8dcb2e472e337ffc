"""The built site in a browser: Chromium, or Firefox if SITE_BROWSER=firefox.

For Firefox, install Playwright 1.62. Version 1.66 sends a command that Firefox 157 does not know.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from dataclasses import dataclass
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import Locator, Page, expect, sync_playwright

ROOT = Path(__file__).parents[2]
SITE = ROOT / "build/html"
PAGES = sorted(
    path.relative_to(ROOT / "docs").with_suffix(".html").as_posix()
    for path in ROOT.glob("docs/**/*.md")
)
LESSONS = "guide/", "recipes/", "exercises/"
BROWSER = os.environ.get("SITE_BROWSER", "chromium")
PROGRAMS = {"chromium": ["chromium", "chromium-browser"], "firefox": ["firefox-esr", "firefox"]}
# Each new window prepares pop-ups for its address bar, which is much of the work of opening a page.
# This list replaces Playwright's own, so after the first line it repeats what that turns off.
UNWANTED = """WebUIOmniboxPopup WebUIOmniboxAimPopup
AvoidUnnecessaryBeforeUnloadCheckSync BoundaryEventDispatchTracksNodeRemoval
DestroyProfileOnBrowserClose DialMediaRouteProvider GlobalMediaControls HttpsUpgrades LensOverlay
MediaRouter OptimizationHints PaintHolding ThirdPartyStoragePartitioning Translate"""
OUTSIDE = re.compile(r"^https?://(?!127\.0\.0\.1:)")
CANCELLED = "status=2152398850"  # how Firefox reports a download that a redirect cut short
PATIENCE = 30_000  # milliseconds, which only a failing test waits out
# The settings that speak of the real pages are left out.
BUILD = """
import sys
from sphinx.application import Sphinx
settings = {"numcheck_files": [], "numcheck_phrases": [], "moved": {}, "released": ""}
app = Sphinx(*sys.argv[1:], settings, status=None)
app.build()
sys.exit(app.statuscode)
"""

expect.set_options(timeout=PATIENCE / 2)


def pytest_configure(config):
    config.addinivalue_line("markers", "chromium: needs PDFs, touches or the DevTools protocol")


def pytest_runtest_setup(item):
    if BROWSER != "chromium" and item.get_closest_marker("chromium"):
        pytest.skip("Playwright can do this only in Chromium")


def pytest_generate_tests(metafunc):
    if "any_page" in metafunc.fixturenames:
        metafunc.parametrize("any_page", [*PAGES, "search.html", "genindex.html", "404.html"])
    if "lesson" in metafunc.fixturenames:
        metafunc.parametrize("lesson", [page for page in PAGES if page.startswith(LESSONS)])


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture(scope="session")
def site():
    return SITE


@pytest.fixture(scope="session")
def markup():
    """A page as it was built, for the checks that need no browser."""
    return cache(lambda page: BeautifulSoup((SITE / page).read_text("utf-8"), "html.parser"))


@pytest.fixture(scope="session")
def build():
    """Build a folder of pages with the site's settings, and with the fonts already cut for it."""

    def run(folder, builder="html", **environment):
        trees = SITE.parent / f"doctrees-{os.getpid()}"
        folders = [folder, ROOT / "conf", folder / "html", trees]
        command = [sys.executable, "-c", BUILD, *folders, builder]
        settings = {"capture_output": True, "encoding": "utf-8", "env": os.environ | environment}
        done = subprocess.run(command, **settings)
        shutil.rmtree(trees, ignore_errors=True)
        return done

    return run


@pytest.fixture(scope="session")
def serve():
    """Serve a folder, and give its address."""
    servers = []

    def start(folder):
        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)))
        threading.Thread(target=servers[-1].serve_forever, daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}/"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="session")
def address(serve):
    """The site under a sub-path, as GitHub Pages serves a project."""
    return serve(SITE.parent) + "html/"


@pytest.fixture(scope="session")
def browser():
    program = next(filter(None, map(shutil.which, PROGRAMS[BROWSER])), None)
    if not program:
        pytest.fail(f"these tests need {BROWSER} on the PATH")
    with sync_playwright() as playwright:
        if BROWSER == "firefox":  # this channel drives an unpatched Firefox, by WebDriver BiDi
            # Playwright never sees a page load that Back takes from the cache.
            no_cache = {"browser.sessionhistory.max_total_viewers": 0}
            yield playwright.firefox.launch(
                channel="moz-firefox", executable_path=program, firefox_user_prefs=no_cache
            )
        else:
            options = ["--disable-quic", f"--disable-features={','.join(UNWANTED.split())}"]
            yield playwright.chromium.launch(executable_path=program, args=options)


@pytest.fixture
def visit(browser, address):
    """Open a page. The test fails on any console error, failed request or outside request."""
    contexts, problems = [], []

    def refuse(route):
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    def overhear(message):
        if message.type == "error" and CANCELLED not in message.text:
            problems.append(message.text)

    def open_page(path, base=address, **options):
        if BROWSER == "chromium":
            options["permissions"] = ["clipboard-read", "clipboard-write"]
        elif options.get("java_script_enabled") is False:
            pytest.skip("Playwright can turn scripts off only in Chromium")
        contexts.append(browser.new_context(**options))
        if BROWSER == "firefox" and "color_scheme" in options:  # it cannot imitate the preference
            choose = f"localStorage.theme = '{options['color_scheme']}'"
            contexts[-1].add_init_script(f"try {{ {choose} }} catch {{}}")  # a blank page has none
        contexts[-1].set_default_timeout(PATIENCE)
        page = contexts[-1].new_page()
        page.route(OUTSIDE, refuse)
        page.on("console", overhear)
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.goto(base + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems


@pytest.fixture(scope="session")
def pages_with():
    """The pages whose HTML holds some text, so that no test depends on which chapter has it."""
    texts = {page: (SITE / page).read_text("utf-8") for page in PAGES}

    def find(*marks):
        found = [page for page, text in texts.items() if all(mark in text for mark in marks)]
        assert found, f"no page holds {marks}"
        return found

    return find


@dataclass
class Picture:
    page: Page
    figure: Locator

    @property
    def data(self):
        return json.loads(self.figure.get_attribute("data-values"))

    def control(self, name):
        return self.figure.locator(f"input[name={name}]")

    def shown(self, *names):
        found = (self.figure.locator(f"[data-shows={name}]").all_text_contents() for name in names)
        return [text for texts in found for text in texts]


@pytest.fixture
def pictures(visit, pages_with):
    """Open each page that has a live picture, wherever it has been put."""

    def open_each(name, query="", **options):
        mark = f'data-widget="{name}"'
        for path in pages_with(mark):
            page = visit(path + query, **options)
            yield Picture(page, page.locator(f"figure[{mark}]").first)

    return open_each


@pytest.fixture
def picture(pictures):
    return lambda name, **options: next(pictures(name, **options))
