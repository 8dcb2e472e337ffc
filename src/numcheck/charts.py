"""Draws a chart's code into image files."""

from __future__ import annotations

import hashlib
import io
import os
from pathlib import Path

from docutils import nodes
from sphinx.environment import BuildEnvironment

from .namespace import Namespace
from .numbers import CheckError


def generated_file(env: BuildEnvironment, name: str, content: bytes) -> str:
    """Save a file outside the source, and return the path by which a page can refer to it."""
    path = Path(env.doctreedir, "numcheck", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.read_bytes() != content:  # or its pages would count as changed
        path.write_bytes(content)
    if path.drive != env.srcdir.drive:  # on Windows, no relative path leads to another drive
        return path.as_posix()
    return "/" + Path(os.path.relpath(path, env.srcdir)).as_posix()


def draw(env: BuildEnvironment, namespace: Namespace, code: str, alt: str) -> list[nodes.image]:
    """One image for each configured style."""
    from matplotlib import style
    from matplotlib.figure import Figure

    images = []
    for css_class, sheets in env.config.numcheck_chart_styles.items():
        with style.context([*sheets, {"svg.hashsalt": "numcheck"}]):
            figure = Figure(layout="constrained")
            scope = {**namespace.scope(), "ax": figure.subplots()}
            namespace.run(env.config.numcheck_chart_setup, scope=scope)
            namespace.run(code, scope=scope)
            if not any(ax.has_data() for ax in figure.axes):
                raise CheckError("this chart is empty; draw on ax")
            figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None})
        # Named by content, so that neither the build nor a browser keeps an old picture.
        digest = hashlib.sha256(svg.getvalue()).hexdigest()[:10]
        name = f"{env.docname.rpartition('/')[2]}-{digest}.svg"
        uri = generated_file(env, name, svg.getvalue())
        # Lazy, so that a style which is hidden is not fetched. The size keeps its place meanwhile.
        width, height = (str(round(96 * inches)) for inches in figure.get_size_inches())
        options = {"loading": "lazy", "width": width, "height": height}
        classes = [*css_class.split(), "no-scaled-link"]
        images.append(nodes.image(uri=uri, alt=alt, classes=classes, **options))
    return images
