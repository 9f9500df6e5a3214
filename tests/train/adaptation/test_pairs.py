import pytest

from docnmt import InputError
from train.adaptation.pairs import split_corpus
from train.corpus import Corpus
from train.preparation import SHIPPED_TEXT

PAIRS = [pair[1:] for pair in Corpus(str(SHIPPED_TEXT / "reports-6.tsv"), "en", "de")][:300]


@pytest.fixture
def split(tmp_path):
    def read(pairs, languages=("en", "de"), max_pairs=1000):
        (tmp_path / "memory.tsv").write_text("".join("\t".join(row) + "\n" for row in [languages, *pairs]), "utf-8")
        return split_corpus(Corpus(str(tmp_path / "memory.tsv"), *languages), languages, max_pairs)

    return read


def sources(entries):
    return {entry.source for entry in entries}


def test_nothing_like_a_held_out_pair_is_trained_on(split):
    variants = [(f"{source.upper()}!", target) for source, target in PAIRS[:100]]
    variants += [(f"Well, {source}", f"Nun, {target}") for source, target in PAIRS[100:200]]
    variants += [(f"{source} Put in other words, this is much longer.", target) for source, target in PAIRS[200:]]
    found = split([*PAIRS, *variants])
    assert len(found.held_out) == 50 and found.skipped["repeated"] == 100
    trained = {entry.target.removeprefix("Nun, ") for entry in found.training}
    assert len(trained) > 200 and not trained & {entry.target.removeprefix("Nun, ") for entry in found.held_out}


def test_the_latest_translation_of_a_sentence_counts(split):
    found = split([*PAIRS, ("Page 1 is missing.", "Seite 1 ist weg."), ("Page 22 is missing.", "Seite 22 fehlt.")])
    assert [e.target for e in (*found.training, *found.held_out) if "is missing" in e.source] == ["Seite 22 fehlt."]


def test_a_large_memory_is_sampled_and_its_order_does_not_choose_what_is_held_out(split):
    found = split(PAIRS, max_pairs=150)
    assert (len(found.training), found.unsampled) == (120, 150)
    assert sources(found.held_out) == sources(split(PAIRS[::-1]).held_out)


def test_pairs_that_would_teach_faults_are_skipped(split):
    faulty = [("Same text.", "Same text."), ("Yes.", PAIRS[0][1]), ("word " * 300, "Wort " * 300), PAIRS[1][::-1]]
    assert split([*PAIRS, *faulty]).skipped == {"untranslated": 1, "misaligned": 1, "too long": 1, "swapped": 1}


@pytest.mark.parametrize(
    ("pairs", "languages", "message"),
    [
        (PAIRS[:60] * 2, ("en", "de"), r"has 60 usable pairs \(skipped: 60 repeated\).*at least 100.*--memory"),
        (PAIRS, ("de", "en"), "wrong way round: the sources are in English"),
        (PAIRS, ("en", "fr"), "translations in .* are in German, not in French. Check --to"),
        (PAIRS, ("pt", "de"), "sources in .* are in English, not in Portuguese. Check --from"),
        ([(f"{PAIRS[0][0]} {word[:9]}", PAIRS[0][1]) for word, _ in PAIRS], ("en", "de"), "too much alike"),
    ],
)
def test_refusals(split, pairs, languages, message):
    with pytest.raises(InputError, match=message):
        split(pairs, languages)
