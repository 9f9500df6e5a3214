"""Parses a formula far enough to see its references and the function that each one is given to."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from nmt.formats.xlsx.areas import ADDRESS

MAX_LENGTH, MAX_DEPTH = 2**15, 100  # Excel allows 8,192 characters and 64 levels

_NAME = r"[\w\\][\w.\\?]*+"
_COLUMN_NAME = r"(?:'.|[^][\'])*+"
_QUOTED = "'(?:[^']|'')++'"
_SHEETS = rf"{_QUOTED}(?::{_QUOTED})?|(?![A-Za-z]{{1,3}}[0-9]+:)(?:\[[0-9]+\])?[\w.]*+(?::[\w.]++)?"
_TOKEN = re.compile(
    rf"""\s*+(?:
      (?P<text>"(?:[^"]|"")*+")
    | (?P<open>(?:{_NAME})?\(|\{{)
    | (?:(?P<sheets>{_SHEETS})!)?(?:
        (?P<error>\#[\w/]+[!?]?)
      | (?P<address>{ADDRESS})(?![\w.\[(!])
      | (?P<number>[0-9]*\.?[0-9]++(?:[Ee][+-]?[0-9]+)?)
      | (?P<table>(?:{_NAME})?\[(?:'.|[^][']|\[{_COLUMN_NAME}\])*+\])
      | (?P<name>{_NAME}))
    | (?P<sign><>|<=|>=|\S))""",
    re.VERBOSE | re.DOTALL,
)
_INNERMOST = re.compile(rf"\[(@?)({_COLUMN_NAME})\]", re.DOTALL)


class UnreadableError(Exception):
    """What a formula reads cannot be told, so it may be anything."""


class Term(NamedTuple):
    kind: str  # "call", or the name of a group in `_TOKEN`
    value: str  # for a call, the function's name; "" for brackets and for an array
    sheets: str = ""
    arguments: "tuple[list[Term], ...]" = ()


def parse_formula(formula: str) -> list[Term]:
    if len(formula) > MAX_LENGTH:
        raise UnreadableError
    calls: list[tuple[str, list[list[Term]]]] = [("", [[]])]  # the open ones, each with its arguments so far
    for token in _TOKEN.finditer(formula.rstrip()):
        kind = token.lastgroup or ""
        value, arguments = token[kind], calls[-1][1]
        if kind == "open":
            calls.append((value[:-1].upper().rpartition("_XLFN.")[2], [[]]))
        elif value in (",", ";"):
            arguments.append([])
        elif value in (")", "}") and len(calls) > 1:
            name = calls.pop()[0]
            calls[-1][1][-1].append(Term("call", name, arguments=tuple(arguments)))
        elif kind == "text":
            arguments[-1].append(Term(kind, value[1:-1].replace('""', '"')))
        else:
            arguments[-1].append(Term(kind, value, _sheets(token)))
        if len(calls) > MAX_DEPTH or (kind, value) == ("sign", "'"):
            raise UnreadableError
    if len(calls) > 1:
        raise UnreadableError
    arguments = calls[0][1]
    return arguments[0] if len(arguments) == 1 else [Term("call", "", arguments=tuple(arguments))]


def table_parts(reference: str) -> tuple[str, set[str], list[str]]:
    """The table, the items such as #Headers, and the columns of a structured reference, each case-folded."""
    names = [match[2] for match in _INNERMOST.finditer(reference)]
    items = {name.casefold() for name in names if name.startswith("#")}
    return reference.partition("[")[0].casefold(), items, [_key(name) for name in names if name[:1] not in "#"]


def with_columns_renamed(formula: str, names: Mapping[str, str]) -> str:
    """`names` holds the new names by the old ones, which are case-folded."""

    def column(match: re.Match[str]) -> str:
        if match[2].startswith("#") or _key(match[2]) not in names:
            return match[0]
        name = re.sub(r"[][#'@]", r"'\g<0>", names[_key(match[2])])
        is_alone = match.string.count("[", 0, match.start()) == 0
        needs_brackets = is_alone and not re.fullmatch(r"\w+" if match[1] else r"\w+( \w+)*", name)
        return f"[{match[1]}[{name}]]" if needs_brackets else f"[{match[1]}{name}]"

    def token(match: re.Match[str]) -> str:
        if not match["table"] or "[" in _sheets(match):  # another workbook's table keeps its names
            return match[0]
        return match[0].removesuffix(match["table"]) + _INNERMOST.sub(column, match["table"])

    return _TOKEN.sub(token, formula) if "[" in formula and len(formula) <= MAX_LENGTH else formula


def _sheets(token: re.Match[str]) -> str:
    """The sheets that a reference names, unquoted. A number in brackets is another workbook, but 0 is this one."""
    return re.sub("'('?)", r"\1", token["sheets"]).removeprefix("[0]") if token["sheets"] else ""


def _key(written: str) -> str:
    return re.sub("'(.)", r"\1", written, flags=re.DOTALL).casefold()
