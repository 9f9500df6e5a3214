"""Whether a number kept its value, however the target language writes it."""

from functools import lru_cache

import regex

from nmt.text.protected import Found, Kept

NUMBER = regex.compile(r"[0-9]{1,3}(?: [0-9]{3})++(?![0-9])(?:[.,][0-9]++)?|[0-9]++(?:[.,:'’][0-9]++)*+")
CURRENCY_CODE = regex.compile(r"\b(?:AUD|BRL|CAD|CHF|CNY|CZK|DKK|EUR|GBP|HKD|HUF|INR|JPY|NOK|NZD|PLN|SEK|USD)\b")
DECIMAL_MARK = {"en": ".", **dict.fromkeys(["de", "es", "fr", "it", "nl", "pt", "ro"], ",")}
# How the words for 0 to 12 begin, as counts and as ordinals
WORDS = {
    "en": "zero|nil one|a\\b|an\\b|first|once two|second|twice|both three|third four five|fifth six seven eight "
    "nine|ninth ten eleven twelve|twelfth|dozen|noon",
    "de": "null ein|erst zwei|beide drei|dritt vier fünf sechs sieb acht neun zehn elf zwölf|dutzend|mittag",
}
_CLOCK = regex.compile(r"(?i)\b(?:uhr|o'clock)\b|(?<![a-z])[ap]\.?m\b")


def find_numbers(text: str, source_lang: str, target_lang: str) -> Found:
    for match in NUMBER.finditer(text):
        local = localised(match[0], source_lang, target_lang)
        # Copied as it was, it would read as another value.
        copy = rf"(?<!\d[.,]?){regex.escape(match[0])}(?![.,]?\d)" if local != match[0] else ""
        yield *match.span(), Kept(local, match[0], copy, "by value")


def localised(number: str, source_lang: str, target_lang: str) -> str:
    """1.500,25 in German is 1,500.25 in English. What may be a date, a time or a version stays as it is."""
    mark, theirs = DECIMAL_MARK.get(source_lang), DECIMAL_MARK.get(target_lang)
    if not mark or not theirs or mark == theirs:
        return number
    plain = r"\d+,\d+" if mark == "," else r"\d+\.\d{3}"
    grouped = r"[1-9]\d{0,2}(?:[%s ]\d{3})+(?:[%s]\d+)?" % (theirs, mark)  # noqa: UP031
    return number.translate(str.maketrans(".,", ",.")) if regex.fullmatch(f"{plain}|{grouped}", number) else number


def holds_value(output: str, number: str, source: str, target_lang: str) -> bool:
    """`number` is localised. A small one may become a word, an hour may change clocks, and a date its form."""
    written = NUMBER.findall(output)
    if _value(number, target_lang) in [_value(other, target_lang) for other in written]:
        return True
    parts = [part.lstrip("0") for part in regex.split(r"\D", number)]
    ungrouped = [other for other in written if not regex.search(r"\D\d{3}(?!\d)", other)]
    present = {part.lstrip("0") for other in ungrouped for part in regex.split(r"\D", other)}
    if _CLOCK.search(source) or _CLOCK.search(output):
        present |= {str(hour + shift) for hour in range(25) if str(hour) in present for shift in (12, -12)}
        if all(part in present for part in parts if part):
            return True
    if len(parts) == 1:
        return _spelled_out(parts[0] or "0", output, target_lang) or parts[0] in present
    if regex.fullmatch(r"\d\d?\.\d\d?\.(\d\d)?\d\d", number) or regex.search(rf"{regex.escape(number)}\.\s", source):
        del parts[1]  # the month may be named
        return all(part in present for part in parts)
    return [part.lstrip("0") for part in regex.findall(r"\d+", number)] in [
        [part.lstrip("0") for part in regex.findall(r"\d+", other)] for other in written if ":" in number + other
    ]


@lru_cache(maxsize=4096)
def _value(number: str, language: str) -> tuple[str, str]:
    """The whole part and the fraction. A mark before three digits groups them, unless it is the decimal mark."""
    grouping = " '’" + ".,".replace(DECIMAL_MARK.get(language, ""), "")
    whole, _, fraction = regex.sub(rf"[{grouping}](?=\d{{3}}(?!\d))", "", number).replace(",", ".").partition(".")
    return whole.lstrip("0"), fraction.rstrip("0")


def _spelled_out(digits: str, output: str, language: str) -> bool:
    if len(digits) > 2 or int(digits) > 12:
        return False
    return language not in WORDS or bool(regex.search(rf"(?i)\b(?:{WORDS[language].split()[int(digits)]})", output))
