"""Former addresses still lead to their content, and one setting readies the site to publish."""

import json
import re
import tomllib
from pathlib import Path
from posixpath import dirname, join, normpath

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

import fourfold
from fourfold_site.addresses import released

CONF = Path(__file__).parents[2] / "conf"
RELEASED = released.read(CONF / "released.toml")
MOVES = tomllib.loads((CONF / "moved.toml").read_text("utf-8"))
# Whether a target has come to rest in the upper part of the screen, or as near as the page allows.
LANDED = """anchor => {
    const { top } = document.getElementById(anchor)?.getBoundingClientRect() ?? {};
    const atFoot = scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
    const [before, header] = [window.lastTop, document.querySelector(".mobile-header")];
    window.lastTop = top;
    const isClear = top >= (header?.offsetHeight ?? 0) - 1 || scrollY === 0;
    return top === before && isClear && top < (atFoot ? innerHeight : innerHeight / 3);
}"""
MOVED = {
    "index": {"renamed": "#kept", "departed": "deep/new#arrived"},
    "deep/gone": {"": "deep/new#arrived", "its-part": "index#kept"},
}


def destination(site, page, anchor):
    """Where a browser ends up, read from the tables in the built pages."""
    text = (site / page).read_text("utf-8")
    tables = re.search(r"Object\.entries\((\{.*\})\)", text)
    moved, default = json.loads(tables[1]) if tables else {}, None
    if refresh := re.search(r'http-equiv="refresh" content="0; url=([^"]*)"', text):
        moved, default = dict(moved[page.removesuffix(".html")]), refresh[1]
    path, _, anchor = moved.get(anchor, default or f"#{anchor}").partition("#")
    return normpath(join(dirname(page), path)) if path else page, anchor


@pytest.mark.parametrize("name", RELEASED)
def test_every_released_address_leads_somewhere(site, name):
    def is_lost(anchor):
        page, anchor = destination(site, f"{name}.html", anchor)
        text = (site / page).read_text("utf-8")
        has_content = re.search("<article|<main", text)  # the sample report has no theme
        return not has_content or (anchor and f' id="{anchor}"' not in text)

    assert not [anchor for anchor in ["", *RELEASED[name]] if is_lost(anchor)]


def assert_lands(page, address, path, anchor):
    page.goto("about:blank")  # so that the page loads afresh, as from a link on another site
    page.goto(address, wait_until="commit")
    page.wait_for_url(re.compile(re.escape(path)))
    page.wait_for_function(LANDED, arg=anchor, polling=100)


@pytest.mark.parametrize(
    "name", ["reference/methods", "reference/different", "guide/pr-curve", "changelog"]
)
def test_a_former_address_scrolls_to_its_content(visit, address, name):
    """One move within the page and one away from it, on a phone, where pages are longest."""
    page = visit("", base="about:blank", viewport={"width": 360, "height": 640})
    moves = {new.startswith("#"): (old, new) for old, new in MOVES[name].items() if "#" in new}
    for old, new in moves.values():
        path, _, anchor = new.partition("#")
        assert_lands(page, f"{address}{name}.html#{old}", f"{path or name}.html", anchor)


def build_with(moved, folder, released=""):
    filler = "Words.\n\n" * 100
    home = f"# Home\n\n{filler}## Kept\n\n{filler}```{{toctree}}\ndeep/new\n```\n"
    (folder / "deep").mkdir(exist_ok=True)
    (folder / "index.md").write_text(home, "utf-8")
    (folder / "deep/new.md").write_text(f"# New\n\n{filler}## Arrived\n\n{filler}", "utf-8")
    extensions = ["myst_parser", "fourfold_site.addresses.released"]
    (folder / "conf.py").write_text(f"{extensions = }\n{moved = }\n{released = }\n", "utf-8")
    with (folder / "log").open("w", encoding="utf-8") as log, docutils_namespace():
        Sphinx(
            folder, folder, folder / "html", folder / "trees", "html", status=None, warning=log
        ).build()
    return [
        line for line in (folder / "log").read_text("utf-8").splitlines() if "moved.toml" in line
    ]


def test_a_browser_follows_each_kind_of_move(visit, tmp_path):
    assert not build_with(MOVED, tmp_path)
    base = f"{tmp_path.as_uri()}/html/"
    page = visit("index.html", base=base)
    for old, new in {
        "index.html#renamed": "index.html#kept",
        "index.html#departed": "deep/new.html#arrived",
        "deep/gone.html#its-part": "index.html#kept",
        "deep/gone.html#its-title": "deep/new.html#arrived",
        "deep/gone.html": "deep/new.html#arrived",
    }.items():
        assert_lands(page, base + old, *new.split("#"))


def test_a_released_address_that_is_lost_fails_the_build(tmp_path):
    listing = tmp_path / "released.toml"
    listing.write_text('index = "renamed departed lost"\n"deep/gone" = "x"\nold = ""', "utf-8")
    build_with(MOVED, tmp_path)
    released.add(tmp_path / "html", listing)
    assert released.read(listing)["index"] == {"home", "kept", "renamed", "departed", "lost"}
    warnings = "\n".join(build_with(MOVED, tmp_path, listing.name))
    assert re.findall(r"(\S+) was released", warnings) == ["index#lost", "old"]


def test_a_target_that_does_not_exist_fails_the_build(tmp_path):
    moved = {"index": {"a": "#lost", "b": "nowhere", "kept": "#home"}, "typo": {"c": "index"}}
    warnings = "\n".join(build_with(moved, tmp_path))
    for problem in ("leads to #lost", "leads to nowhere", "#kept still exists", "no page typo"):
        assert problem in warnings


def test_an_entry_of_the_reference_is_found_from_its_former_address(visit):
    page = visit("reference/api.html#fourfold.Sweep.for_precision")
    expect(page.locator("dt:target")).to_contain_text("for_precision")


def test_an_address_gives_canonical_links_a_sitemap_a_preview_and_a_404_page(build, tmp_path):
    (tmp_path / "index.md").write_text(
        "# Home\n\n```pycon\n>>> 1\n1\n```\n\n```{citation}\n```\n", "utf-8"
    )
    done = build(tmp_path, SITE_ADDRESS="https://example.org/guide")
    assert done.returncode == 0, done.stderr
    out, home = tmp_path / "html", "https://example.org/guide/"
    page = BeautifulSoup((out / "index.html").read_text("utf-8"), "html.parser")
    assert page.select_one("link[rel=canonical]")["href"] == f"{home}index.html"
    assert f"url = {{{home}}}" in page.text
    assert re.search(rf"\(20\d\d\)\. .* \(version {fourfold.__version__}\)", page.text)
    assert re.search(rf"year = \{{20\d\d\}},\s+note = .Version {fourfold.__version__}", page.text)
    image = page.select_one("meta[property='og:image']")["content"]
    assert (out / image.removeprefix(home)).read_bytes().startswith(b"\x89PNG")
    listed = re.findall("<loc>(.*?)</loc>", (out / "sitemap.xml").read_text("utf-8"))
    assert listed == [f"{home}index.html"]
    lost = BeautifulSoup((out / "404.html").read_text("utf-8"), "html.parser")
    links = [x["href"] for x in lost.select("article a, link[rel=stylesheet]")]
    assert links
    assert all(link.startswith("/guide/") for link in links)
