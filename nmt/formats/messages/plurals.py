"""The cases that a choice needs in the target language, each with the source's wording and a sample number.

A model can only inflect `files` for `few` if it reads a number of that category, so it reads `3 files`.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple, TypeVar

from nmt.formats.messages.codes import Code
from nmt.formats.messages.icu import Choice, Part, walk
from nmt.languages import cldr

CATEGORIES = ("zero", "one", "two", "few", "many", "other")
# The numbers that are tried, the best samples first. A model tends to write a small ordinal as a word.
_CARDINALS = (5, 6, 7, 8, 9, 3, 4, 2, 1, *range(10, 202), 0)
_ORDINALS = (25, 26, 27, *range(21, 25), *range(1, 21), *range(28, 202))
_FRACTION = "2.75"  # it cannot be read as a date or a time

Key = TypeVar("Key", bound=Hashable)


class Case(NamedTuple):
    key: str  # in the translation
    source_keys: tuple[str, ...]  # the first of these that the source has gives the wording
    samples: tuple[str, ...] = ()  # numbers that take this case, the best first
    needs_count: bool = False  # a `1` in the wording stands for the count, since other numbers take the case too

    def wording(self, choice: Choice) -> list[Part]:
        key = next((key for key in (*self.source_keys, "other") if key in choice.branches), list(choice.branches)[-1])
        return _with_count(choice, key) if self.needs_count else choice.branches[key]


def numbers_by(rule: Callable[[int], Key], numbers: Iterable[int] = _CARDINALS) -> dict[Key, list[int]]:
    grouped: dict[Key, list[int]] = {}
    for number in numbers:
        grouped.setdefault(rule(number), []).append(number)
    return grouped


@cache
def categories(language: str, kind: str = "plural") -> dict[str, list[int]]:
    """In CLDR's order, each with its small whole numbers. One for fractions or millions has none."""
    if not (locale := cldr.locale(language) if language else None):
        return {}
    rule = locale.plural_form if kind == "plural" else locale.ordinal_form
    numbers = numbers_by(rule, _CARDINALS if kind == "plural" else _ORDINALS)
    return {key: numbers.get(key, []) for key in CATEGORIES if key in rule.tags or key == "other"}


def icu_cases(choices: Sequence[Choice], language: str) -> list[Case]:
    """The cases for choices that have the same head. If CLDR lacks the language, they are the source's."""
    choice, keys = choices[0], list(dict.fromkeys(key for choice in choices for key in choice.branches))
    if choice.kind == "select":
        return [Case(key, (key,)) for key in sorted(keys, key=lambda key: key == "other")]
    wanted = categories(language, choice.kind) if "other" in keys else {}
    # Some libraries choose `zero` for 0 in any language.
    kept = [key for key in keys if not wanted or key[0] == "=" or (key == "zero" and key not in wanted)]
    exact = {key: int(key[1:]) - choice.offset for key in kept if re.fullmatch(r"=\d{1,6}", key)}
    cases = [Case(key, (key,), (str(exact[key]),) if exact.get(key, -1) >= 0 else ()) for key in kept]
    for key, all_numbers in wanted.items():
        numbers = [number for number in all_numbers if number not in exact.values()]
        if numbers[:1] == [1] and len(numbers) > 1 and any(map(_is_worded, choices)):
            cases.insert(len(kept), Case(f"={1 + choice.offset}", ("one",)))
            numbers = numbers[1:]
        if numbers:
            cases.append(case_for(key, numbers, choice))
        elif not all_numbers or key == "other":
            is_fraction = bool(locale := cldr.locale(language)) and locale and locale.plural_form(2.75) == key
            cases.append(Case(key, ("other",), (_FRACTION,)) if is_fraction else case_for(key, _CARDINALS[:5], choice))
    return cases


def case_for(key: str, numbers: Sequence[int], choice: Choice) -> Case:
    """The case that these numbers take. The source's language is not known, so its usual categories are assumed."""
    if choice.kind == "selectordinal":
        last = 0 if 10 < numbers[0] % 100 < 20 else numbers[0] % 10
        source_keys = {1: ("one",), 2: ("two",), 3: ("few",)}.get(last, ())
        return Case(key, source_keys, tuple(str(n) for n in numbers if n % 10 == numbers[0] % 10))
    if numbers[0] == 1 and (max(numbers) == 1 or not _is_worded(choice)):
        return Case(key, ("one",), ("1",), needs_count=len(numbers) > 1)
    plural = [number for number in numbers if number != 1]
    by_number = {0: ("zero",) * (len(numbers) == 1), 2: ("two", "few"), 3: ("few",), 4: ("few",)}
    return Case(key, by_number.get(plural[0], ()), tuple(map(str, plural[:5])))


def with_count_named(choice: Choice) -> Choice:
    """If no placeholder is known to show the choice's number, the likeliest one gets the choice's name."""
    plural = choice.branches.get("other", [])
    if choice.kind != "plural" or choice.offset or any(map(choice.is_count, walk(plural))):
        return choice
    singular = _tokens(choice.branches.get("one") or choice.branches.get("=1") or plural)
    tokens, evidence = _tokens(plural), {}
    for index, token in enumerate(tokens):
        if isinstance(token, Code):
            precedes_plural = any(isinstance(word, str) and word not in singular for word in tokens[index + 1 :][:1])
            evidence[index] = 3 * (token not in singular) + 2 * token.is_numeric + precedes_plural
    if not any(evidence.values()):
        return choice
    count = tokens[best := max(evidence, key=evidence.__getitem__)]
    earlier = tokens[:best].count(count)  # there may be several `%s`

    def named(parts: list[Part]) -> list[Part]:
        places = [place for place, part in enumerate(parts) if part == count][earlier : earlier + 1]
        return [replace(p, name=choice.name) if isinstance(p, Code) and i in places else p for i, p in enumerate(parts)]

    return replace(choice, branches={key: named(parts) for key, parts in choice.branches.items()})


def _tokens(parts: Sequence[Part]) -> list[Part]:
    """Words and placeholders."""
    tokens: list[Part] = []
    for part in parts:
        if isinstance(part, str):
            tokens += re.findall(r"\w+", part)
        elif isinstance(part, Code) and part.role == "word":
            tokens.append(part)
    return tokens


def _with_count(choice: Choice, key: str) -> list[Part]:
    """The branch, with the plural's count in place of a written `1` if it has no count of its own."""
    parts, count = choice.branches[key], next(filter(choice.is_count, walk(choice.branches.get("other", []))), None)
    for place, part in enumerate(parts if count and not any(map(choice.is_count, walk(parts))) else ()):
        if count and isinstance(part, str) and (one := re.search(r"(?<![\w.,])1(?!\w|[.,]\d)", part)):
            return [*parts[:place], part[: one.start()], count, part[one.end() :], *parts[place + 1 :]]
    return parts


def _is_worded(choice: Choice) -> bool:
    """Whether the singular is true of 1 alone, like `one file` beside `# files`."""
    if "one" not in choice.branches or not any(map(choice.is_count, walk(choice.branches.get("other", [])))):
        return False
    return not any(map(choice.is_count, walk(_with_count(choice, "one"))))
