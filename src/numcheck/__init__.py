"""A Sphinx extension that runs each page, and fails the build on a wrong or unchecked number."""

from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.typing import ExtensionMetadata

from . import build, markup


def _resolve_styles(app: Sphinx, config: Config) -> None:
    """Pages run in their own folders, so fix the style sheets' paths first."""
    config.numcheck_chart_styles = {
        css_class: [str(Path(app.confdir, sheet)) for sheet in sheets]
        for css_class, sheets in config.numcheck_chart_styles.items()
    }


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_config_value("numcheck_files", [], "")
    app.add_config_value("numcheck_list_literals", False, "")
    app.add_config_value("numcheck_list_inputs", False, "")
    app.add_config_value("numcheck_reuse_unless_changed", [], "")
    app.add_config_value("numcheck_chart_setup", "", "env")
    app.add_config_value("numcheck_chart_styles", {"": []}, "env")
    app.add_config_value("numcheck_marked_only", [], "env")
    app.add_config_value("numcheck_phrases", [], "env")
    app.add_config_value("numcheck_counted", [], "env")
    app.add_config_value("numcheck_terms", {}, "env")
    app.add_config_value("numcheck_lower_is_better", [], "env")
    app.add_config_value("numcheck_examples", "", "env")
    app.add_event("numcheck-checked")
    app.add_event("numcheck-evaluated")
    markup.register(app)
    app.add_transform(build.CheckPage)
    app.connect("config-inited", _resolve_styles)
    app.connect("env-get-outdated", build.outdated)
    app.connect("env-purge-doc", build.forget)
    app.connect("env-merge-info", build.merge)
    app.connect("build-finished", build.report)
    return {"env_version": 4, "parallel_read_safe": True, "parallel_write_safe": True}
