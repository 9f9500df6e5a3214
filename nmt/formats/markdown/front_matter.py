"""The titles and descriptions in a page's front matter, which is YAML or TOML."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from nmt.errors import LimitError
from nmt.formats.document import Block, plain_text
from nmt.formats.markdown.regions import Region
from nmt.formats.messages.prose import is_prose

MAX_CHARACTERS = 200_000
FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*(?:\r\n?|\n)((?:[^\r\n]*+(?:\r\n?|\n))*?)(?:\1|\.\.\.)[ \t]*(?![^\r\n])")
_PROSE_KEY = re.compile(r"(?:\w*?[-_]?)(?:title|description)|summary|excerpt|tagline|lead|caption|alt|\w+_label", re.I)
_TOML_STRING = r'"""(?:[^\\]|\\.)*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:[^"\\\n]|\\.)*+"|\'[^\'\n]*+\''
_TOML_VALUE = re.compile(rf"(?:(?<![\w-])([\w-]++)[ \t]*+=[ \t]*+)?({_TOML_STRING})|#[^\n]*+", re.S)


def front_matter_regions(match: re.Match[str]) -> Iterator[Region]:
    """Front matter that is not valid has none."""
    if len(match[2]) > MAX_CHARACTERS:
        raise LimitError(f"The front matter has over {MAX_CHARACTERS:,} characters. Move its data to another file.")
    newline = "\r\n" if "\r\n" in match[0] else "\n"
    for start, end, text, write in (_toml_values if match[1] == "+++" else _yaml_values)(match[2]):
        if is_prose(text, "") and any(map(str.isalpha, text)):
            yield Region(match.start(2) + start, match.start(2) + end, [(text,)], partial(_written, write), newline)


_Value = tuple[int, int, str, Callable[[str], str]]  # its range, its text, and what writes another text in its style


def _written(write: Callable[[str], str], blocks: Sequence[Block]) -> str:
    return write(plain_text(blocks[0]))


def _double_quoted(text: str) -> str:
    """JSON's strings are also YAML's and TOML's, once the characters that those forbid are escaped."""
    quoted = json.dumps(text, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028\u2029\ufffe\uffff]", lambda match: f"\\u{ord(match[0]):04x}", quoted)


def _toml_values(source: str) -> Iterator[_Value]:
    for match in _TOML_VALUE.finditer(source):
        if match[1] and _PROSE_KEY.fullmatch(match[1]):
            try:
                text = tomllib.loads(f"value = {match[2]}")["value"]
            except tomllib.TOMLDecodeError:
                continue
            yield *match.span(2), text, partial(_toml_string, match[2][0])


def _toml_string(quote: str, text: str) -> str:
    return f"'{text}'" if quote == "'" and "'" not in text and text.isprintable() else _double_quoted(text)


def _yaml_values(source: str) -> Iterator[_Value]:
    import yaml

    try:
        root = yaml.compose(source, yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError):
        return
    waiting, seen, found = [root], set(), {}
    while waiting:  # an alias repeats a node
        if id(node := waiting.pop()) in seen:
            continue
        seen.add(id(node))
        waiting += node.value if isinstance(node, yaml.SequenceNode) else []
        for key, value in node.value if isinstance(node, yaml.MappingNode) else []:
            waiting.append(value)
            is_text = value.tag.endswith(":str") and not source.startswith(("&", "!"), value.start_mark.index)
            if is_text and _PROSE_KEY.fullmatch(str(key.value)):
                found[value.start_mark.index] = value, isinstance(node, yaml.MappingNode) and bool(node.flow_style)
    for start, (value, in_flow) in sorted(found.items()):
        written = source[start : value.end_mark.index].rstrip()
        yield start, start + len(written), value.value.strip(), partial(_yaml_scalar, written, in_flow)


def _yaml_scalar(source: str, in_flow: bool, text: str) -> str:
    """In the source's style, if YAML reads that as this text."""
    import yaml

    if block := re.match(r"([|>][^\r\n]*)\s*?\n( +)(?=\S)", source):
        lines = text.replace("\n", "\n\n" if source[0] == ">" else "\n").split("\n")
        styled = "\n".join([block[1], *(block[2] * bool(line) + line for line in lines)])
    else:
        styled = {'"': _double_quoted(text), "'": "'" + text.replace("'", "''") + "'"}.get(source[0], text)
    try:
        read = yaml.safe_load(f"{{key: {styled}}}" if in_flow else f"key: {styled}")
    except (yaml.YAMLError, ValueError, RecursionError):
        read = None
    return styled if read == {"key": text} and (block or "\n" not in styled) else _double_quoted(text)
