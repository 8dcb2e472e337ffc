from pathlib import Path

project = "Fourfold"
author = copyright = "The Fourfold developers"

extensions = [
    "myst_parser",
    "numcheck",
    "numcheck.publish",
    "sphinx.ext.autodoc",
    "sphinx_copybutton",
]
myst_enable_extensions = ["colon_fence", "deflist", "dollarmath"]
myst_heading_anchors = 3
autodoc_member_order = "bysource"
autodoc_typehints = "none"
add_module_names = False
toc_object_entries_show_parents = "hide"
trim_doctest_flags = False

numcheck_files = ["../README.md"]
numcheck_chart_setup = "from fourfold import plot"
numcheck_chart_styles = {
    "only-light": ["figures.mplstyle"],
    "only-dark": ["figures.mplstyle", "dark.mplstyle"],
}
numcheck_project = ".."
numcheck_download_pages = ["guide/*", "recipes/*"]
numcheck_requirements = {
    "fourfold": "",  # the wheel
    "sklearn": "scikit-learn",
    "dask": '"dask[dataframe,distributed]"',
}

html_theme = "furo"
html_title = "Fourfold"
html_favicon = "favicon.svg"
html_math_renderer = "mathml"
html_static_path = ["static"]
templates_path = ["templates"]
html_css_files = ["guide.css", "widgets.css"]
html_js_files = [
    (name, {"defer": "defer"})
    for name in ("page.js", "metrics.js", "widgets.js", "explorer.js", "calculator.js")
]
html_search_scorer = str(Path(__file__).with_name("search-scorer.js"))
html_copy_source = False
html_show_sphinx = False
html_theme_options = {
    "light_css_variables": {"color-brand-visited": "var(--color-brand-content)"},
    "dark_css_variables": {"color-brand-visited": "var(--color-brand-content)"},
}
pygments_style = "xcode"
pygments_dark_style = "github-dark"
copybutton_exclude = ".linenos, .gp, .go"
copybutton_selector = "div:not(.highlight-text) > div.highlight > pre"
