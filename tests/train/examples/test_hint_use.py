import pytest

from nmt.checkpoints.lexicon import Lexicon
from train.corpus import Pair
from train.examples.hint_use import focus, follows_hints
from train.examples.sampling import sample_examples
from train.recipe import Examples

LEXICON = Lexicon(
    "tighten\tfestziehen\nhose\tSchlauch\nhoses\tSchlauch\nnut\tMutter/Nuss\nswitch ... off\tausschalten\n"
)


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("We sell the hoses here too.", "Wir verkaufen die Schläuche auch hier.", ["die Schläuche auch"]),
        ("Tighten the lid well.", "Ziehen Sie den Deckel gut fest.", ["Ziehen Sie", "gut fest"]),
        ("A nut", "Eine Nuss", ["Eine Nuss"]),
        ("They hose the yard down.", "Sie spritzen den Hof ab.", []),
    ],
)
def test_the_focus_is_on_a_followed_hint_and_its_neighbours(source, target, expected):
    assert [target[start:end] for start, end in focus(source, target, LEXICON)] == expected
    assert follows_hints(source, target, LEXICON) == bool(expected)


def test_hinted_examples_are_sentences_that_follow_their_hints_and_entries():
    texts = [
        ("The hose leaks.", "Der Schlauch leckt."),
        ("They hose it.", "Sie spritzen."),
        ("It rains.", "Es regnet."),
    ]
    documents = [[Pair(0, *pair) for pair in texts]]
    examples = sample_examples(documents, [], Examples(hinted=100), "de", range(-1, 1), 1, LEXICON)
    entries = {("Tighten", "Festziehen"), ("Hose", "Schlauch"), ("Hoses", "Schlauch")}
    assert {example.texts for example in examples} == {texts[0], *entries}
    assert all(example.focus and not example.before for example in examples)
