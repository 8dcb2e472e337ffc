"""What follows from the site's address, `html_baseurl`: previews, a sitemap and a 404 page.

With no address, every link stays relative, and the site works from any folder or from the disk.
"""

from __future__ import annotations

from pathlib import Path
from urllib.parse import urlsplit

from docutils import nodes
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from sphinx.application import Sphinx
from sphinx.errors import ConfigError
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import ExtensionMetadata

from fourfold_site.look import PALETTE

SUBTITLE = "A guide to precision, recall and F1"
PREVIEW = "_static/preview.png"


class Citation(SphinxDirective):
    """The site as an item of a reference list, and in BibTeX, with its address if it has one."""

    def run(self) -> list[nodes.Node]:
        author, address = self.config.author, self.config.html_baseurl
        title = f"{self.config.project}: {SUBTITLE}"
        year, version = self.config.release_year, self.config.release
        # Classic BibTeX styles print a note, and have no field for a version.
        fields = {"author": f"{{{author}}}", "title": f"{{{title}}}", "year": year}
        fields |= {"note": f"Version {version}", "url": address}
        lines = (f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        bibtex = f"@misc{{{self.config.project.lower()},\n{''.join(lines)}}}"
        ending = nodes.Text(f" (version {version}). {address}".rstrip())
        item = nodes.paragraph("", f"{author} ({year}). ", nodes.emphasis("", title), ending)
        block = nodes.literal_block(bibtex, bibtex, language="bibtex")
        return [nodes.container("", nodes.block_quote("", item), block, generated=True)]


def draw_preview(app: Sphinx, error: Exception | None) -> None:
    """The picture beside a shared link: the name, and a confusion matrix made of dots."""
    if error or app.builder.format != "html":
        return
    colours = {name: light for name, (light, _) in PALETTE.items()}
    figure = Figure((12, 6.3), dpi=100, facecolor=colours["paper"])
    ax = figure.add_axes((0, 0, 1, 1), xlim=(0, 120), ylim=(63, 0), aspect=1)
    ax.set_axis_off()
    cells = {"tp": (0, 0, 13), "fn": (1, 0, 5), "fp": (0, 1, 3), "tn": (1, 1, 16)}
    for cell, (column, row, count) in cells.items():
        colour = colours[f"{cell}-dot"]
        for i in range(count):
            centre = 72 + 23 * column + 5 * (i % 4), 12.5 + 23 * row + 5 * (i // 4)
            ax.add_patch(Circle(centre, 1.8, ec=colour, fc=colour, fill=not row, lw=4))
    font = "Source Sans 3"
    ax.text(8, 28, app.config.project, size=84, weight=600, family=font, color=colours["ink"])
    words = SUBTITLE.replace(", ", ",\n")
    ax.text(8, 34, words, size=40, family=font, va="top", color=colours["muted"])
    figure.savefig(Path(app.outdir, PREVIEW), facecolor=colours["paper"])


def setup(app: Sphinx) -> ExtensionMetadata:
    config = app.config
    app.add_config_value("release_year", 0, "env")
    app.add_directive("citation", Citation)
    app.setup_extension("sphinxext.opengraph")
    config.ogp_social_cards = {"enable": False}
    if not config.html_baseurl:
        config.html_additional_pages = {"404": "404.html"}
        return {"parallel_read_safe": True}
    address = config.html_baseurl.rstrip("/") + "/"
    if urlsplit(address).scheme not in ("http", "https"):
        raise ConfigError(f"the site's address must begin with https://, and {address} does not")
    for extension in ("sphinx_sitemap", "notfound.extension"):
        app.setup_extension(extension)
    config.html_baseurl = config.ogp_site_url = address
    config.ogp_image, config.ogp_image_alt = PREVIEW, f"{config.project}: {SUBTITLE}"
    config.ogp_custom_meta_tags = ['<meta name="twitter:card" content="summary_large_image">']
    config.sitemap_url_scheme = "{link}"
    config.sitemap_excludes = ["404.html", "search.html", "genindex.html", "py-modindex.html"]
    # A server shows the 404 page at any depth, so its links start from the root.
    config.notfound_urls_prefix, config.notfound_template = urlsplit(address).path, "404.html"
    app.connect("build-finished", draw_preview)
    return {"parallel_read_safe": True}
