import io
import shutil
import subprocess
from random import Random

import pytest
from babel.messages.pofile import read_po

from nmt.errors import InputError, LimitError
from nmt.formats.document import Outcome
from nmt.formats.registry import parse, parse_file, result_suffix
from tests.nmt.formats.messages.translating import shouted, texts, through
from tests.nmt.formats.scrambling import rewritten, scrambled

TEMPLATE = r"""# A comment
#, fuzzy
msgid ""
msgstr ""
"Project-Id-Version: cats\n"
"Language: \n"
"Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"
"""
PLURAL = '\n#, c-format\nmsgid "One cat"\nmsgid_plural "%d cats"\nmsgstr[0] ""\nmsgstr[1] ""\n'
TRANSLATED = """
# Ours
msgid   "The file is open."
msgstr "Die Datei ist geöffnet, und sie kann "
   "deshalb nicht gelöscht werden."

#, fuzzy
#| msgid "Old"
msgid "New"
msgstr "Alt"

#, c-format
#~ msgid "Gone"
#~ msgstr ""
"""


def header(language):
    fields = ["MIME-Version: 1.0", "Content-Type: text/plain; charset=UTF-8", "Content-Transfer-Encoding: 8bit"]
    fields += [f"Language: {language}", "Plural-Forms: nplurals=2; plural=n != 1;"]
    return 'msgid ""\nmsgstr ""\n' + "".join(f'"{field}\\n"\n' for field in fields)


def catalog(text):
    return read_po(io.StringIO(text), abort_invalid=True)


def check_with_msgfmt(text):
    if shutil.which("msgfmt"):
        command = ["msgfmt", "--check", "--use-fuzzy", "-o", "/dev/null", "-"]
        done = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
        assert done.returncode == 0, done.stderr.decode() + text


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_entries_without_a_translation_change(newline):
    source = '\n#: a.c:1\n#| msgid "Cats"\nmsgctxt "menu"\nmsgid "A \\"cat\\"\\t"\n"here\\n"\nmsgstr ""\n'
    expected = source.replace("#|", "#, fuzzy\n#|").replace('msgstr ""', 'msgstr "A \\"CAT\\"\\tHERE\\n"')
    before = header("de_AT") + TRANSLATED
    assert shouted((before + source).replace("\n", newline), "po") == (before + expected).replace("\n", newline)


@pytest.mark.parametrize(
    ("target", "read", "forms"),
    [
        ("de", ["One cat", "5 cats"], ("ONE CAT", "%d CATS")),
        ("ja", ["5 cats"], ("%d CATS",)),
        ("pl", ["One cat", "3 cats", "5 cats"], ("ONE CAT", "%d CATS", "%d CATS")),
        ("uk", ["21 cats", "3 cats", "5 cats"], ("%d CATS",) * 3),
    ],
)
@pytest.mark.parametrize("before", [TEMPLATE, header("fr"), ""], ids=["template", "another", "none"])
def test_the_header_and_the_plural_forms_are_the_targets(before, target, read, forms):
    assert texts(before + PLURAL, "po", target) == read
    result = catalog(text := shouted(before + PLURAL, "po", target))
    assert (str(result.locale), result.num_plurals, result.charset.lower()) == (target, len(forms), "utf-8")
    assert (result["One cat"].string, result["One cat"].fuzzy, text.count("fuzzy")) == (forms, True, 1)
    check_with_msgfmt(text)


def test_the_files_own_plural_rule_is_followed():
    own = header("lv").replace("2; plural=n != 1", "3; plural=n%10==1 && n%100!=11 ? 0 : n != 0 ? 1 : 2")
    assert texts(own + PLURAL, "po", "lv") == ["21 cats", "5 cats", "0 cats"]


def test_a_region_is_declared_and_a_template_becomes_a_po_file():
    assert "Language: en_GB" in shouted(TEMPLATE + PLURAL, "po", "en", tag="en-GB")
    assert result_suffix("cats.pot", "po") == ".po"


@pytest.mark.parametrize("language", ["de", ""])
def test_translations_into_another_language_are_never_mixed_with_ours(language):
    with pytest.raises(InputError, match="already has translations into German"):
        parse(header(language) + TRANSLATED + PLURAL, "po", "fr")
    assert texts(header(language) + TRANSLATED + PLURAL, "po", "de")


def test_a_warning_becomes_a_comment():
    result = shouted(header("de") + '\n#: a.c\nmsgid "Cat"\nmsgstr ""', "po", warnings={0: ["Check\nthis."]})
    assert result.endswith('\n# docnmt: Check this.\n#: a.c\n#, fuzzy\nmsgid "Cat"\nmsgstr "CAT"')


@pytest.mark.parametrize(
    ("flag", "source", "expected"),
    [
        ("c-format", "Move %s into %.2f.", "Into %2$.2f goes %1$s."),
        ("python-brace-format", "Move {} into {}.", "Into {1} goes {0}."),
        ("python-format", "Move %s into %.2f.", "Into %s goes %.2f."),
    ],
)
def test_placeholders_that_move_are_numbered_where_the_language_allows(flag, source, expected):
    text, _ = through(f'#, {flag}\nmsgid "{source}"\nmsgstr ""\n', "po", lambda _: "Into Q2Z goes Q1Z.")
    assert catalog(text)[source].string == expected
    check_with_msgfmt(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "ISO-8859-1"])
def test_another_encoding_gives_the_same_file(encoding):
    text = header("de") + TRANSLATED + PLURAL
    document = parse_file(
        text.replace("UTF-8", encoding.removesuffix("-sig").upper()).encode(encoding), "po", None, "de"
    )
    assert document.render([rewritten(b, str.upper) for b in document.blocks], Outcome()).decode() == shouted(
        text, "po"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('msgid "a"\nmsgstr "b\n', "Line 2"),
        ('msgid "a"\n\nmsgid "b"\nmsgstr ""', "Line 3"),
        ('msgid "a"\nmsgstr[0] ""', "Line 2"),
        ('msgid "a"\n', "no msgstr"),
        ("Some words", "Line 1"),
        ("# nothing", "no entries"),
    ],
)
def test_a_damaged_file_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse(text, "po", "de")


def test_too_many_entries_are_refused(monkeypatch):
    monkeypatch.setattr("nmt.formats.po.entries.MAX_ENTRIES", 10)
    with pytest.raises(LimitError):
        parse('msgid "a"\nmsgstr ""\n' * 11, "po", "de")


def random_entry(random, number):
    flag, codes = random.choice(
        [
            ("c-format", ["%s", "%5d", "%%", "% d"]),
            ("python-format", ["%(a)s", "%(b)d"]),
            ("python-brace-format", ["{a}"]),
        ]
    )
    words = ["The cat", "is old.", "<b>new</b>", "\\n", '\\"', "\\\\", "é", "a long run of words", *codes]
    text = " ".join([f"Entry {number}", *random.choices(words, k=6)]) + random.choice(["", "\\n"])
    plural = f'msgid_plural "All {text}"\nmsgstr[0] ""\nmsgstr[1] ""' if random.random() < 0.3 else 'msgstr ""'
    return f'\n#, {flag}\nmsgid "{text}"\n{plural}\n'


@pytest.mark.parametrize("seed", range(3))
def test_any_file_survives(seed):
    random = Random(seed)
    text = TEMPLATE + "".join(random_entry(random, number) for number in range(40))
    assert all(message.string == message.id for message in catalog(through(text, "po")[0]) if message.id)
    document = parse(text, "po", "pl")
    blocks = [
        rewritten(scrambled(block, random), lambda text: text.replace("{\\an8}", "%")) for block in document.blocks
    ]
    check_with_msgfmt(document.render(blocks, Outcome()))
