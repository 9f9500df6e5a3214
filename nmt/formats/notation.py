"""Notations that are written into running text in any format: LaTeX, format strings and terminal colour codes.

The patterns are for the `regex` module. Every repeat is bounded or possessive, so a search takes linear time.
"""

from nmt.prefilter import Prefiltered

MATH_SIGN = r"[\\^_={}<>]"
_MATH_ENVIRONMENTS = "equation|align|alignat|gather|multline|eqnarray|displaymath|math|cases|array|[pbvBV]?matrix"
_NO_BLANK_LINE = r"(?!\n\s?\n)"
# Between single dollar signs, a formula differs from two prices by a sign of its own or by its lack of words.
_BETWEEN_DOLLARS = (
    rf"(?<![\w$\\])\$(?![\s$({{]|[A-Z_]{{3}})(?=[^$\n]{{0,300}}?{MATH_SIGN}|(?![\d.,]++\s)(?![^$\n]{{0,300}}?\p{{L}}{{3}}))"
    r"[^$\n]{1,300}+(?<![\s\\])\$(?![\w${(])"
)
FORMULA = "|".join(
    [
        rf"(?<!\w:|\w\\\w++)\\\((?:(?!\\[()]){_NO_BLANK_LINE}[\s\S]){{1,2000}}+\\\)",
        rf"(?<!\\)\\\[(?:(?!(?<!\\)\\[\[\]]){_NO_BLANK_LINE}[\s\S]){{1,2000}}+\\\]",
        rf"(?<![\w$])\$\$(?:{_NO_BLANK_LINE}[^$]){{1,2000}}+\$\$(?!\$)",
        rf"\\begin\{{(?P<environment>(?:{_MATH_ENVIRONMENTS})\*?)\}}"
        r"(?:(?!\\(?:begin|end)\{(?P=environment)\})[\s\S]){0,2000}+\\end\{(?P=environment)\}",
        _BETWEEN_DOLLARS,
    ]
)
ARGUMENT = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,200}+\}){0,200}+\}){0,500}+"  # what stands between a command's braces
COMMAND = rf"~?\\[A-Za-z]++\*?(?:\[[^\[\]]{{0,100}}+\]){{0,2}}+(?:\{{{ARGUMENT}\}})++|(?<!\\)\\[%&$#_]"
# The argument of these commands is prose.
TEXT_COMMAND = (
    r"\\(?:emph|text(?:bf|it|sl|sc|sf|rm)|underline|enquote|title|caption|footnote|chapter|(?:sub){0,2}section"
    r"|(?:sub)?paragraph)\*?\{"
)

FOOTNOTE = rf"\\footnote\{{{ARGUMENT}\}}"

_PRINTF = (
    r"%(?:\d++\$|\(\w++\)|<\w++>)?[-+#0']{0,3}+(?:\d++|\*)?(?:\.(?:\d++|\*))?(?:hh?|ll?|[Ljzt])?[diouxXeEfFgGaAcspqrv@]"
)
_STRFTIME = r"%[-_0^#:]?[EO]?\d?[A-Za-z%]"
# A letter may follow a directive only as a unit, or between a date and its time. After a number, `%` is per cent.
DIRECTIVE = rf"(?:{_PRINTF}|{_STRFTIME})(?:(?<!\d ?%\w)(?:[TZxsh]|[mµn]s|px|[kKMG]i?B))?(?!\p{{L}})"
_DATE_FIELD = r"(?:yyyy|yy|MM{1,3}|dd|HH|hh|mm|ss|SSS)"
DATE_FORMAT_SIGN = "|".join(f"{letter}{letter}(?<![A-Za-z]..)" for letter in "yMdHhmsS")
FORMAT_STRING = (
    rf"(?<!\d)(?:{DIRECTIVE}|{_STRFTIME}(?=%))(?:[-/.:,_]?+ ?{DIRECTIVE})*+"
    rf"|(?<!\w){_DATE_FIELD}(?:(?:[-/.: ]|'T')?+{_DATE_FIELD}){{2,}}+(?!\w)"
)

# The escape character itself, or the ways in which programs spell it
_ESCAPE = r"(?:\x1b|\\(?:033|e|x1[bB]|u001[bB]))"
TERMINAL_CODE = (
    rf"{_ESCAPE}(?:\[[0-?]{{0,60}}+[@-~]|\(B|\]\d++;[^\x07\x1b\s]{{0,2000}}+(?:\x07|\x1b\\))"  # the last is a link
)

_UNBREAKABLE = Prefiltered(f"{FORMULA}|{COMMAND}|{FORMAT_STRING}", sign=rf"\\|\$|%|{DATE_FORMAT_SIGN}")


def as_words(text: str) -> str:
    """The text at the same length, with a word in place of each formula, command and format string, so none is cut."""
    return _UNBREAKABLE.sub(lambda match: "X".ljust(len(match[0]), "x"), text)
