"""Builds the project's wheel, and says how to install it beside what some code imports."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from ..charts import generated_file
from ..markup import Block

# A wheel's name changes with its contents, so a saved notebook finds the latest through this page.
LATEST = "_downloads/wheel.html"


def build_wheel(app: Sphinx) -> None:
    if app.config.numcheck_project:
        from hatchling.builders.wheel import WheelBuilder

        builder = WheelBuilder(str(Path(app.confdir, app.config.numcheck_project).resolve()))
        wheel = Path(next(builder.build(directory=str(app.doctreedir), versions=["standard"])))
        vars(app.env)["numcheck_wheel"] = generated_file(app.env, wheel.name, wheel.read_bytes())
        core = builder.metadata.core
        vars(app.env)["numcheck_distribution"] = core.name, list(core.dependencies)


def link_latest(app: Sphinx, error: Exception | None) -> None:
    name = Path(_wheel(app.env)).name
    for _, path in app.env.dlfiles.values():
        if Path(path).name == name and app.builder.format == "html" and not error:
            link = f'<a href="{quote(Path(path).as_posix())}">{name}</a>'
            page = f"<!doctype html>\n<title>The latest wheel</title>\n{link}\n"
            Path(app.outdir, LATEST).write_text(page, "utf-8")


def _wheel(env: BuildEnvironment) -> str:
    return str(vars(env).get("numcheck_wheel", ""))


def link(env: BuildEnvironment, text: str, target: str) -> nodes.Node:
    label = nodes.inline(text, text)
    return addnodes.download_reference("", "", label, reftarget=target, refdoc=env.docname)


def _imports(source: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def packages_for(env: BuildEnvironment, sources: Iterable[str]) -> list[str]:
    """What this code needs installed. A submodule may need more than its package does."""
    known, packages = env.config.numcheck_requirements, set()
    for name in {name for source in sources for name in _imports(source)}:
        top = name.partition(".")[0]
        if top not in sys.stdlib_module_names:
            packages.add(known.get(top, top))
            packages |= {known[module] for module in known if f"{name}.".startswith(f"{module}.")}
    return sorted({word for entry in packages for word in entry.split()})


def install_line(env: BuildEnvironment, packages: list[str]) -> str:
    wheel = [f"./{Path(_wheel(env)).name}"] if _wheel(env) else []
    return " ".join(["pip install", *wheel, *packages])


def notebook_installs(env: BuildEnvironment, packages: list[str]) -> list[str]:
    """The commands for a notebook, which fetches the wheel itself if the site has an address."""
    if not (_wheel(env) and env.config.html_baseurl):
        return [install_line(env, packages)] if _wheel(env) or packages else []
    name, dependencies = vars(env)["numcheck_distribution"]
    latest = f"{env.config.html_baseurl.rstrip('/')}/{LATEST}"
    # With no index, pip cannot take somebody else's package of the same name.
    own = f"pip install --no-index --no-deps --force-reinstall --find-links {latest} {name}"
    others = [*(f'"{needed}"' for needed in dependencies), *packages]
    return [own, " ".join(["pip install", *others])] if others else [own]


def instructions(env: BuildEnvironment, packages: list[str]) -> list[nodes.Node]:
    steps: list[nodes.Node] = []
    if _wheel(env):
        download = link(env, Path(_wheel(env)).name, _wheel(env))
        then = nodes.Text(", then run this in its folder:")
        steps.append(nodes.paragraph("", "To install, download ", download, then))
    if _wheel(env) or packages:
        command = install_line(env, packages)
        steps.append(nodes.literal_block(command, command, language="sh", classes=["install"]))
    return steps


class Wheel(Block):
    """A link to the wheel and the command that installs it, with any packages in the argument."""

    optional_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        return [nodes.container("", *instructions(self.env, self.arguments), generated=True)]
