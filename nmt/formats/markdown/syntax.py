"""Sets up the Markdown parser: CommonMark and GitHub's extensions, with inline tokens that record their source."""

import re
from functools import cache

import regex
from markdown_it import MarkdownIt, rules_inline
from markdown_it.parser_inline import RuleFuncInlineType
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from nmt.errors import LimitError
from nmt.formats import notation
from nmt.formats.document import MAX_NESTING
from nmt.formats.markdown.indented import MKDOCS_MARKER, marker_line, mdx_indentation
from nmt.formats.signs import count_signs
from nmt.languages.profile import all_profiles

MAX_TOKENS = 600_000  # of blocks; a paragraph or a cell has three
SPARE_TOKENS, TOKENS_PER_SIGN = 10_000, 4
_TITLE = r"\S(?:.*\S)?"
# Lines inside a paragraph that are instructions to other tools. A named group is a title, which is prose.
_DIRECTIVES = [
    rf"""(?={MKDOCS_MARKER})[^"\n]*+(?:"(?P<quoted>.+)")?.*""",
    r"(?:::: [\w.]++|/{3,}+ .*+)(?:\n(?:[a-z_]++:(?: .*+)?(?:\n- .*+)*+)$)++",  # with options in YAML
    r":{3,}+ *+[\w-]++\[(?P<bracketed>.+)\].*",
    rf"(?::{{3,}}+ *+(?:[\w-]++|\{{\w++\}}) |/{{3,}}+ *+(?!html)[\w-]++ *+\||\[!\w++\][-+]?) *+(?P<rest>{_TITLE}) *+",
    r"\[!\w+\].*|:::.*|/{3,}+ *+(?:[\w-]++ *+(?:\|.*)?)?|\[TOC\] *|\[\[(?:toc|_TOC_)\]\] *|-+8<-+.*|\*\[[^\]\n]++\]:.*",
    r"\$\$\n[^$]*\n\$\$",
]
DIRECTIVE = re.compile(f"^(?:{'|'.join(_DIRECTIVES)})$", re.M)
TASK_BOX = re.compile(r"\[[ xX]\](?:[ \t]+|$)", re.M)
URL_TAIL = re.compile(r"://(?:(?!&#?\w+;)[^\s<>\[\]`*\\$])*(?:[^\W_]|/)")

_MATH_OR_FOOTNOTE = re.compile(
    r"\$\$[^$`]+\$\$|\$`[^`]+`\$|(?<![\w$])\$[^\s$`][^$`]*(?<![\s\\])\$(?![\w$])|\[\^[^\s\[\]]+\]"
)
# Escaped square brackets are common in prose, so they hold a formula only if it has a sign of its own. Some renderers
# need the backslashes of a formula's brackets doubled.
_LATEX = regex.compile(
    rf"(?=\\[(b]|\\\[(?:(?!\\[\[\]])[\s\S]){{0,2000}}?(?:\\[A-Za-z]|[=^]|\w_[\w{{]))(?:{notation.FORMULA})"
    r"|\\\\[(\[](?:(?!\\\\[()\[\]])[\s\S]){1,2000}+\\\\[)\]]"
)
_WORD_SO_FAR = regex.compile(r"(?r)\p{L}{1,60}+")


def _latex(state: StateInline, silent: bool) -> bool:
    match = _LATEX.match(state.src, state.pos, state.posMax) if state.src[state.pos] == "\\" else None
    if not match:
        return False
    if not silent:
        state.push("verbatim", "", 0).content = match[0]
    state.pos = match.end()
    return True


@cache
def _inclusive_form() -> regex.Pattern[str]:
    return regex.compile("|".join(language.writing.inclusive_form for language in all_profiles()))


def _gender_star(state: StateInline, silent: bool) -> bool:
    """Read the star in a word of gender-inclusive spelling as text, so that two such words do not make an emphasis."""
    word = _WORD_SO_FAR.match(state.src, 0, state.pos) if state.src[state.pos] == "*" and not silent else None
    form = word and _inclusive_form().match(state.src, word.start(), state.posMax)
    if not form or form.end() <= state.pos:
        return False
    state.append_pending(state.src[state.pos : form.end()])
    state.pos = form.end()
    return True


def _math_or_footnote(state: StateInline, silent: bool) -> bool:
    match = _MATH_OR_FOOTNOTE.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        state.push("verbatim", "", 0).content = match[0] if match[0][0] == "$" else ""
    state.pos = match.end()
    return True


def _bare_url(state: StateInline, silent: bool) -> bool:
    """Read a bare URL as plain text, as GitHub does, so that its underscores do not start emphasis."""
    match = None if silent else URL_TAIL.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    state.append_pending(match[0])
    state.pos = match.end()
    return True


def _recording(rule: RuleFuncInlineType) -> RuleFuncInlineType:
    """Wrap a rule so that it stores its source on its last token. For a link, that is the part after the text."""

    def record(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        if len(state.tokens) > count:
            token = state.tokens[-1]
            if rule is rules_inline.link:
                label_end = state.md.helpers.parseLinkLabel(state, start, True)
                token.meta["label"] = state.src[start + 1 : label_end].replace("\n", " ")
                start = label_end
            token.meta["source"] = state.src[start : state.pos].replace("\n", " ")
        return True

    return record


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING, "strikethrough_single_tilde": True})
    parser.enable(["table", "strikethrough"])
    parser.use(footnote_plugin, inline=False, move_to_end=False).use(dollarmath_plugin, allow_blank_lines=False)
    # The plugin's rule for inline math would match from a price into a code span: "$5 for `$HOME`".
    parser.disable(["footnote_ref", "math_inline"])
    parser.use(deflist_plugin)
    parser.block.ruler.before("table", "mdx_indentation", mdx_indentation)
    parser.block.ruler.before("table", "marker_line", marker_line, {"alt": ["paragraph", "reference", "blockquote"]})
    rules = parser.inline.ruler
    rules.after("link", "math_or_footnote", _recording(_math_or_footnote))
    rules.before("escape", "latex", _recording(_latex))
    rules.before("emphasis", "gender_star", _gender_star)
    rules.push("bare_url", _bare_url)
    rules.at("backticks", _recording(rules_inline.backtick))
    for name in ("link", "image", "autolink", "html_inline"):
        rules.at(name, _recording(getattr(rules_inline, name)))
    return parser


_PARSER = _parser()


class _BoundedTokens(list[Token]):
    """The parser fills a short table row up with cells, so a few signs could become millions of tokens."""

    def __init__(self, text: str) -> None:
        self._limit = min(MAX_TOKENS, SPARE_TOKENS + TOKENS_PER_SIGN * count_signs(text))

    def append(self, token: Token) -> None:
        if len(self) >= self._limit:
            raise LimitError(
                f"The Markdown has over {self._limit // 3:,} paragraphs, list items and table cells. "
                "Split it up, or write out the empty cells of its tables."
            )
        super().append(token)


def block_tokens(text: str, env: EnvType) -> list[Token]:
    """`env` collects the link definitions."""
    return _PARSER.block.parse(text, _PARSER, env, _BoundedTokens(text)) or []


def inline_tokens(text: str, env: EnvType) -> list[Token]:
    return _PARSER.inline.parse(text, _PARSER, env, [])
