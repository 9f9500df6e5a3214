"""The manual's links lead somewhere, and its commands, variables and paths exist."""

import re
import shlex
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from typer.main import get_command

from app.cli import cli
from app.settings import ServerSettings

ROOT = Path(__file__).parent.parent
MANUAL = sorted(ROOT.glob("docs/*.md"))
each_page = pytest.mark.parametrize("page", [ROOT / "README.md", *MANUAL], ids=lambda page: page.name)


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def inline(page):
    return [child for token in tokens(page) for child in token.children or ()]


def anchors(page):
    """As GitHub makes them."""
    blocks = tokens(page)
    headings = [blocks[index + 1].content for index, token in enumerate(blocks) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    targets = [token.attrs.get("href") or token.attrs.get("src") for token in inline(page)]
    targets += re.findall(r'<img src="(.+?)"', page.read_text(encoding="utf-8"))
    return [target for target in targets if target and "://" not in target]


def code(page):
    spans = [token.content for token in inline(page) if token.type == "code_inline"]
    blocks = [token.content for token in tokens(page) if token.type in ("code_block", "fence")]
    return spans + [line for block in blocks for line in block.replace("\\\n", " ").splitlines()]


@pytest.mark.parametrize("page", [*ROOT.glob("*.md"), *MANUAL], ids=lambda page: page.name)
def test_links_resolve(page):
    def resolves(link):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert [link for link in links(page) if not resolves(link)] == []


def test_the_readme_lists_every_page():
    assert set(MANUAL) <= {ROOT / link for link in links(ROOT / "README.md")}


@each_page
def test_commands_have_the_flags_that_are_shown(page):
    commands = get_command(cli).commands
    for line in code(page):
        if found := re.search(r"(?:^|[|=]\S* |-m )docnmt ([a-z].*)", line):
            name, *words = shlex.split(found[1], comments=True)
            flags = {flag for option in commands[name].params for flag in (*option.opts, *option.secondary_opts)}
            assert {word for word in words if re.match(r"--?[a-z]", word)} <= flags, line


@each_page
def test_variables_are_read(page):
    known = {*ServerSettings.model_fields, "model_registry", "cache_dir"}
    assert {name.lower() for line in code(page) for name in re.findall(r"DOCNMT_([A-Z_]+)", line)} <= known


@each_page
def test_paths_and_benchmarks_exist(page):
    text = "\n".join(code(page))
    paths = re.findall(r"(?<![\w/.])(?:app|benchmarks|deploy|docnmt|nmt|tests|train|\.ci)/[\w/.-]*", text)
    modules = [f"benchmarks/{name}" for name in re.findall(r"-m benchmarks\.(\w+)", text)]
    assert [path for path in paths + modules if not (ROOT / path).exists() and not (ROOT / f"{path}.py").exists()] == []
