import json
from random import Random

import pytest

from nmt.errors import InputError, LimitError
from nmt.formats.document import Outcome
from nmt.formats.registry import parse
from tests.nmt.formats.messages.translating import shouted, texts, through
from tests.nmt.formats.scrambling import scrambled


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('{\r\n\t"a b" :"one",\r\n\t"a b": [1.50, 1e400, null, "two"]\r\n}\n',) * 2,
        ('\ufeff"one"',) * 2,
        (r'["one \u00e9 \u003c \/ \" \\"]', r'["ONE \u00c9 \u003c \/ \" \\"]'),
        ('["one é \\n two"]', '["ONE É \\n TWO"]'),
        (
            '{"@@locale": "en", "a": "one", "@a": {"description": "Keep"}}',
            '{"@@locale": "de", "a": "ONE", "@a": {"description": "Keep"}}',
        ),
        ('{"a": {"message": "one $x$", "description": "Keep"}}',) * 2,
        ('{"a": {"message": "one", "description": "two"}, "b": "two"}',) * 2,
        ('{"a": "", "b": {}, "c": "\\ud800 half"}',) * 2,
    ],
)
def test_only_prose_changes(source, expected):
    assert shouted(source, "json") == expected.replace("one", "ONE").replace("two", "TWO")


@pytest.mark.parametrize(
    "member",
    [
        *[("a", value) for value in ["https://a.org/x", "/home/me", "#ffcc00", "me@a.org", "logo.png", "en-US"]],
        *[("a", value) for value in ["userName", "user_name", "MAX_SIZE", "dark-mode", "a1b2c3", "2024-01-05T10:00Z"]],
        *[("a", value) for value in ["rgba(0, 0, 0, 0.5)", "4px 8px", "MMM D, YYYY", "image/png", "^[a-z]+$"]],
        *[("type", "button"), ("iconName_id", "home"), ("className", "btn primary"), ("$schema", "Some words")],
    ],
)
def test_values_for_the_program_stay(member):
    assert texts(json.dumps(dict([member])), "json") == []


@pytest.mark.parametrize(
    "member",
    [
        *[("a", value) for value in ["Save", "or", "Sign-in", "Error: none", "4K-Server", "5件のファイル", "Wait..."]],
        *[("type", "File type"), ("type", "type"), ("color", "Colour"), ("readOnly", "read-only"), ("valid", "yes")],
    ],
)
def test_labels_are_prose(member):
    assert texts(json.dumps(dict([member])), "json") == [member[1]]


def test_plural_keys_that_the_target_needs_are_added():
    source = '{\n  "a_one": "{{count}} cat",\n  "a_other": "{{count}} cats",\n  "b_one": "lone"\n}'
    assert texts(source, "json", "pl") == ["1 cat", "3 cats", "5 cats", "25 cats", "lone"]
    forms = {"a_one": "CAT", "a_few": "CATS", "a_many": "CATS", "a_other": "CATS"}
    expected = {**{key: "{{count}} " + word for key, word in forms.items()}, "b_one": "LONE"}
    assert shouted(source, "json", "pl") == json.dumps(expected, indent=2)
    for target in ("de", "fr", "ja"):
        assert json.loads(shouted(source, "json", target)).keys() == json.loads(source).keys()


@pytest.mark.parametrize(
    ("target", "expected"),
    [("de", "1 CAT |||| %{n} CATS"), ("ja", "%{n} CATS"), ("uk", "%{n} CAT |||| %{n} CATS |||| %{n} CATS")],
)
def test_polyglot_gets_the_targets_forms(target, expected):
    assert json.loads(shouted('["1 cat |||| %{n} cats"]', "json", target)) == [expected]


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ('{\n"a": "b",\n}', InputError, "Line 3"),
        ("", InputError, "malformed"),
        ('["a', InputError, "malformed"),
        ("[" * 100_000, LimitError, "nested"),
        ("[" + "0," * 600_000 + "0]", LimitError, "values"),
        (json.dumps(["a %s " * 5000]), LimitError, "placeholders"),
        (json.dumps(["<b>" * 200 + "a b" + "</b>" * 200]), LimitError, "nests"),
    ],
    ids=range(7),
)
def test_a_damaged_or_oversized_file_is_refused(text, error, message):
    with pytest.raises(error, match=message):
        parse(text, "json", "de")


def random_value(random, depth=0):
    words = ["The cat", "is old.", "{name}", "%s", "<b>new</b>", "\n", '"', "\\", "é", "🎂", "{{count}} cats", "&amp;"]
    if depth > 2 or random.random() < 0.3:
        return random.choice([None, 1.5, *[" ".join(random.choices(words, k=4))] * 4])
    values = [random_value(random, depth + 1) for _ in range(random.randint(0, 3))]
    return random.choice([values, {f"key {number}": value for number, value in enumerate(values)}])


def shape(value):
    if isinstance(value, dict):
        return [(key, shape(member)) for key, member in value.items()]
    if isinstance(value, str):
        return [value.count(code) for code in ("{name}", "%s", "</b>", "{{count}}")]
    return list(map(shape, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("seed", range(4))
def test_any_file_survives(seed):
    random = Random(seed)
    for _ in range(15):
        value = random_value(random)
        text = json.dumps(value, indent=random.choice([None, 2, "\t"]), ensure_ascii=random.random() < 0.5)
        assert through(text, "json")[0] == text
        document = parse(text, "json", "de")
        result = document.render([scrambled(block, random) for block in document.blocks], Outcome())
        assert shape(json.loads(result)) == shape(value)
