"""Builds the project's wheel, and says how to install it beside what some code imports."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from ..charts import generated_file
from ..markup import Block


def build_wheel(app: Sphinx) -> None:
    if app.config.numcheck_project:
        from hatchling.builders.wheel import WheelBuilder

        builder = WheelBuilder(str(Path(app.confdir, app.config.numcheck_project).resolve()))
        wheel = Path(next(builder.build(directory=str(app.doctreedir), versions=["standard"])))
        vars(app.env)["numcheck_wheel"] = generated_file(app.env, wheel.name, wheel.read_bytes())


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
