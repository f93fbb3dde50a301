"""How Sphinx turns the README and these pages into a site. scripts/docs runs it."""

import re
from typing import Any

project = "clfft"
extensions = ["myst_parser"]
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "doc/*.md", "examples/README.md"]
exclude_patterns = ["build"]
myst_heading_anchors = 3
highlight_language = "none"
smartquotes = False  # it would turn the two hyphens of a flag into a dash
html_theme = "furo"
html_theme_options = {"light_css_variables": {"code-font-size": "72%"}}  # for 100 columns
html_title = "clfft"
html_show_copyright = False


def add_sidebar(_app: Any, name: str, source: list[str]) -> None:
    """Lists the pages as the README's last table does, so that it is the only table of contents."""
    if name != root_doc:
        return
    for part, links in re.findall(r"^\| ([\w ]+) \| (\[.*) \|$", source[0], re.MULTILINE):
        pages = "\n".join(re.findall(r"\]\((\S+)\.md\)", links))
        source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {part}\n\n{pages}\n```\n"


def setup(app: Any) -> None:
    app.connect("source-read", add_sidebar)
