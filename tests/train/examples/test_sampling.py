"""Finding, synthesising and sampling the training examples that need context."""

import re
from collections import Counter

import pytest

import docnmt
from nmt.errors import InputError
from tests import tiny
from train.corpus import Pair
from train.examples.sampling import examples_in_context, sample_examples
from train.metrics.tagger import TAGGERS
from train.recipe import Examples

tagged = pytest.mark.skipif(bool(TAGGERS["de"].install_hint()), reason="needs spaCy's German model")
PREVIOUS = range(-1, 1)
PASSAGES = [
    [("I bought a lamp.", "Ich habe eine Lampe gekauft."), ("It is bright.", "Sie ist hell.")],
    [("Where is the key?", "Wo ist der Schlüssel?"), ("Please give it to me.", "Bitte geben Sie ihn mir.")],
    [("I read the book.", "Ich lese das Buch."), ("It is long.", "Es ist lang.")],
    [("She lives here.", "Sie wohnt hier."), ("Weber is a good doctor.", "Weber ist eine gute Ärztin.")],
    [("Are you tired?", "Bist du müde?"), ("Can you come?", "Kannst du kommen?")],
    [("He called.", "Er rief an."), ("He is late.", "Er ist spät dran.")],
    [("Good morning.", "Guten Morgen."), ("The sun shines.", "Die Sonne scheint.")],
]


def documents(target_lang="de"):
    order = 1 if target_lang == "de" else -1
    return [[Pair(number, *texts[::order]) for texts in passage] for number, passage in enumerate(PASSAGES)]


def focus_of(example):
    return [example.texts[1][start:end] for start, end in example.focus]


def draw(target_lang="de", **counts):
    return sample_examples(documents(target_lang), [], Examples(**counts), target_lang, PREVIOUS, seed=1)


@tagged
@pytest.mark.parametrize(
    ("target_lang", "expected"),
    [
        ("de", [["Sie"], ["ihn"], ["Es"], ["eine gute Ärztin"], ["Kannst", "du"], [], []]),
        ("en", [["It"], ["it"], [], [], [], ["He"], []]),
    ],
)
def test_the_words_that_need_context_are_found(target_lang, expected):
    examples = examples_in_context(documents(target_lang), Examples(selected=1), target_lang, PREVIOUS)
    assert [focus_of(example) for example in examples[1::2]] == expected
    assert not any(example.focus for example in examples[::2])


@tagged
def test_a_synthetic_pronoun_agrees_with_its_new_context_and_keeps_its_case():
    found = set()
    for example in draw(synthetic=300):
        if example.texts[0].endswith("give it to me."):
            cue = example.texts[1] if "." in example.texts[0][:-1] or "?" in example.texts[0] else example.before[0][1]
            found.add((re.search("Lampe|Schlüssel|Buch|Sie ist|Es ist|ihn", cue)[0], *focus_of(example)))
            assert re.search(r"Bitte geben Sie (ihn|sie|es) mir\.$", example.texts[1])
    nouns = {("Lampe", "sie"), ("Schlüssel", "ihn"), ("Buch", "es")}
    assert nouns <= found <= nouns | {("Sie ist", "sie"), ("Es ist", "es"), ("ihn", "ihn")}


@tagged
def test_a_synthetic_er_is_he_or_it_by_its_context():
    found = {
        (e.before[0][0], e.texts[1]) for e in draw("en", synthetic=200) if e.texts[0] == "Bitte geben Sie ihn mir."
    }
    assert found == {
        ("Wo ist der Schlüssel?", "Please give it to me."),
        ("Er rief an.", "Please give him to me."),
    }


def test_ordinary_examples_use_each_sentence_once_before_any_twice():
    examples = draw(plain=5, empty=5, unrelated=4)
    assert Counter(example.texts for example in examples) == Counter(t for passage in PASSAGES for t in passage)
    assert all([*e.before, e.texts] in [p[:n] for p in PASSAGES for n in (1, 2)] for e in examples[:5])
    assert [len(example.before) for example in examples[5:]] == [0] * 5 + [1] * 4
    assert examples == draw(plain=5, empty=5, unrelated=4)


@tagged
def test_mined_text_gives_only_examples_that_need_context():
    examples = sample_examples(documents()[-1:], documents()[:1], Examples(selected=2, plain=6), "de", PREVIOUS, 1)
    assert [example.texts for example in examples[:2]] == [PASSAGES[0][1]] * 2
    assert {example.texts for example in examples[2:]} == set(PASSAGES[-1])
    with pytest.raises(InputError, match=r"nothing to make examples\.selected from"):
        sample_examples(documents()[-1:], [], Examples(selected=1), "de", PREVIOUS, 1)


@tagged
def test_the_recipe_context_adapts_a_marian_base_and_resumes_exactly(tmp_path):
    tiny.write_marian(tmp_path / "opus")
    (tmp_path / "text.tsv").write_text(
        "en\tde\n" + "\n\n".join("\n".join(map("\t".join, p)) for p in PASSAGES), "utf-8"
    )
    settings = [
        *[f"base.model={tmp_path}/opus", f"data.folder={tmp_path}", "data.train=text.tsv", "data.valid=text.tsv"],
        *["data.mined=[]", "training.schedule=constant", "training.threads=1", "training.tensorboard=false"],
        *[f"examples.{kind}=20" for kind in Examples.model_fields if kind != "hinted"],
        f"data.cache={tmp_path}/cache",
    ]
    for name, steps in [("whole", 4), ("broken", 2), ("broken", 4)]:
        docnmt.train("context", [*settings, f"output={tmp_path / name}", f"training.max_steps={steps}"], resume=True)
    whole, broken = ((tmp_path / name / "last" / "weights.safetensors").read_bytes() for name in ("whole", "broken"))
    assert whole == broken
    pool = docnmt.ModelPool([tmp_path / "whole" / "last"], docnmt.Hardware(runtime="torch", threads=1))
    assert pool.translate(tiny.SOURCES[:2], "de").segments[1].context[0] == tiny.SOURCES[0]
