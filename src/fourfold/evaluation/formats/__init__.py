"""Lays a document out as text, Markdown, LaTeX or HTML, in each of which names stay text."""
