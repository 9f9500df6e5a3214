"""The numbered words that a model reads in place of hidden spans."""

from collections.abc import Collection

import regex

from nmt.prefilter import Prefiltered


class StandIns:
    def __init__(self, form: str) -> None:
        """`form` is one of the model's habits, with `{}` for the number."""
        self._form = form
        before, after = map(regex.escape, form.split("{}"))
        sign = rf"[0-9](?i:(?<={before}.)|(?<={before} .))"
        # A model may change a stand-in's letter case or put spaces around its number, but only a word of its own is
        # taken for such a one. Group 1 is the number.
        exact = rf"(?<!\p{{Lu}}){before}([0-9]{{1,6}}+){after}"
        loose = rf"(?<![\p{{Latin}}\d])(?i:{before} ?([0-9]{{1,6}}+){f' ?{after}' if after else ''})(?!\p{{Latin}})"
        self.pattern = Prefiltered(f"(?|{exact}|{loose})", sign)
        self._cut = regex.compile(rf"\b{before}([0-9]{{1,6}}+)\p{{Ll}}?\b")
        self._beginning = Prefiltered(rf"(?i){before} ?([0-9]{{1,6}}+)", sign)

    def write(self, number: int) -> str:
        return self._form.format(number)

    def completed(self, output: str, numbers: Collection[int]) -> str:
        """The output with the end put back on each of these stand-ins that it has only without its end."""
        if not numbers:
            return output
        absent = set(numbers) - {int(match[1]) for match in self.pattern.finditer(output)}
        return self._cut.sub(lambda cut: self.write(int(cut[1])) if int(cut[1]) in absent else cut[0], output)

    def taken(self, text: str) -> set[int]:
        """The numbers with which the text's own words, or their translations, could pass for a stand-in."""
        return {int(match[1]) for match in self._beginning.finditer(text)}
