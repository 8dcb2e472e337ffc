"""What a checked site offers its readers: offline math, questions, and code to take home."""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from . import mathml, questions, take_home, wheel


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("numcheck")
    app.add_html_math_renderer("mathml", (mathml.inline, None), (mathml.block, None))
    app.add_directive("question", questions.Question)
    app.add_directive("answer", questions.Answer)
    app.add_directive("wheel", wheel.Wheel)
    app.add_config_value("numcheck_math_classes", {}, "html")
    app.add_config_value("numcheck_project", "", "env")
    app.add_config_value("numcheck_download_pages", [], "env")
    app.add_config_value("numcheck_install_first", [], "env")
    app.add_config_value("numcheck_credits", {}, "env")
    app.add_config_value("numcheck_requirements", {}, "env")
    app.connect("builder-inited", wheel.build_wheel)
    app.connect("build-finished", wheel.link_latest)
    app.connect("numcheck-checked", take_home.offer)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
