"""Placeholders, tags and escapes come back exactly, and the model reads only words."""

import json

import pytest

from nmt.formats.messages.form import LEFT, REORDERED
from nmt.formats.registry import parse
from nmt.results import Options
from tests.copier import copier
from tests.nmt.formats.messages.translating import shouted, texts, through

PLACEHOLDERS = [
    *["%s", "%1$s", "%(name)s", "%-8.2f", "%@", "%2$@", "%#@files@", "%1", "%L2", "%name%", "%<user>s", "%{user}"],
    *["{}", "{0}", "{0:n2}", "{name}", "{when, date, short}", "'{name}'", "{{user}}", "{{- html}}", "${user.name}"],
    *["$t(common.app)", "$user$", "$1", "$home", "@:app.name", ":attribute", "__user__", "{% now %}", "<%= user %>"],
    *["<0></0>", "<icon/>", "<code>rm -r {dir}</code>", "<file>", "%d.%m.%Y"],
]


def translated(message, rewrite):
    content, warnings = through(json.dumps([message]), "json", rewrite)
    return json.loads(content)[0], warnings


@pytest.mark.parametrize("placeholder", PLACEHOLDERS)
def test_a_placeholder_is_one_hidden_word(placeholder):
    asked = []
    result, _ = translated(
        f"The cat {placeholder} is a cat.", lambda text: asked.append(text) or text.replace("cat", "dog")
    )
    assert (result, asked[0]) == (f"The dog {placeholder} is a dog.", "The cat Q1Z is a cat.")


@pytest.mark.parametrize(
    ("message", "read", "written"),
    [
        ('See <a href="/x?a=1&b=2">the page</a>.', "See the page.", 'SEE <a href="/x?a=1&b=2">THE PAGE</a>.'),
        ("See [the page](/x_(y)) **now**", "See the page now", "SEE [THE PAGE](/x_(y)) **NOW**"),
        ("<p>One</p><p>Two<br/>three</p>", "\tOne\t\tTwo\nthree\t", "<p>ONE</p><p>TWO<br/>THREE</p>"),
        ("Save &amp; go &lt;back", "Save & go <back", "SAVE &amp; GO &lt;BACK"),
        ("Save 20%% on %s", "Save 20% on %s", "SAVE 20%% ON %s"),
        ("It''s {0}", "It's {0}", "IT''S {0}"),
        ("It's {0}", "It's {0}", "IT’S {0}"),
        ("100% done", "100% done", "100% DONE"),
        ("\n  Two\n  lines\n", "Two\nlines", "\n  TWO\n  LINES\n"),
        ("no cats | one cat", "no cats\tone cat", "NO CATS | ONE CAT"),
        ("Save _As & E&xit ~Now", "Save _As & E&xit ~Now", "SAVE _AS & E&XIT ~NOW"),
        ("Su_bscribe now…", "Su&bscribe now…", "SU_BSCRIBE NOW…"),
        ("Set max_size", "Set max_size", "SET MAX_SIZE"),
        ("Deleted <b>%d</b> files in %d", "Deleted 25 files in %2$d", "DELETED <b>%d</b> FILES IN %d"),
        ("{{count}} files of {{account}}", "25 files of {{account}}", "{{count}} FILES OF {{account}}"),
    ],
)
def test_what_is_read_and_written(message, read, written):
    assert texts(json.dumps([message]), "json") == [read]
    assert json.loads(shouted(json.dumps([message]), "json")) == [written]


def swapped(text):
    return "Into Q2Z goes Q1Z." if "Q2Z" in text else text


def test_named_placeholders_may_change_places():
    assert translated("Move {a} into {b}.", swapped)[0] == "Into {b} goes {a}."


def test_unnamed_placeholders_keep_their_order_with_a_warning():
    result, warnings = translated("Move %s into %r.", swapped)
    assert (result, REORDERED in warnings) == ("Into %s goes %r.", True)


def test_a_message_is_left_if_a_placeholder_within_a_tag_would_move():
    message = '<a href="%s">Anna</a> wrote to %s today.'
    result, warnings = translated(message, lambda _: "To Q1Z wrote Anna today.")
    assert (result, LEFT in warnings) == (message, True)


def test_a_new_per_cent_sign_is_escaped():
    assert translated("Ten percent of %s", lambda _: "10% von Q1Z")[0] == "10%% von %s"


def test_messages_are_no_context_for_each_other_and_a_repeat_is_translated_once():
    document = parse('["The lamp is old. It is red.", "It is new.", "It is new."]', "json", "de")
    _, result = copier(joined_by="").translate_parsed(document, Options())
    assert [(segment.source, segment.context[:1]) for segment in result.segments] == [
        ("The lamp is old.", []),
        ("It is red.", ["The lamp is old."]),
        ("It is new.", []),
    ]
