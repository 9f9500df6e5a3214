from nmt.checkpoints.families.firefox_shortlist import verify_checksum
from nmt.checkpoints.lexicon import Lexicon
from nmt.checkpoints.subwords import LEXICON, SHORTLIST, Subwords
from nmt.languages.profile import profile
from tests import tiny
from train.adaptation.alignment import align
from train.adaptation.pairs import Entry
from train.adaptation.words import lexicon_with, shortlist_with


def test_words_are_aligned_whatever_their_order():
    pairs = [pair[1:] for pair in tiny.toy_pairs()] + [("Anna sold the lamp.", "Anna hat die Lampe verkauft.")]
    sources, targets = ([pair[side].rstrip(".").split() for pair in pairs] for side in (0, 1))
    aligned = align(sources, targets)
    assert aligned[-1][2:] == [2, 3, 1] and aligned[0][2:] == [4, 2, 3, 1]  # the day comes last, or third


def test_the_teams_words_come_before_the_lexicons():
    def theirs(english, german):
        english = english.replace("lamp", "light fitting").replace("table", "Kubus")
        return german.replace("Lampe", "Leuchte").replace("Tisch", "Kubus"), english

    entries = [Entry(i, *theirs(*pair[1:])) for i, pair in enumerate(tiny.toy_pairs())]
    subwords = Subwords(tiny.subwords().files | {LEXICON: b"Leuchte\tlamp\nKubus\tcube\nZange\tpliers\n"})
    lexicon = Lexicon(lexicon_with(entries, subwords, profile("de"), profile("en")))
    assert lexicon.glossed("eine Leuchte, Kubus, Zange") == "eine Leuchte light fitting, Kubus, Zange pliers"


def test_the_teams_word_for_a_term_of_the_lexicon_replaces_its_hint():
    entries = [
        Entry(i, english.replace("lamp", "desk light"), german.replace("Lampe", "Leuchte"))
        for i, (_, english, german) in enumerate(tiny.toy_pairs())
    ]
    subwords = Subwords(tiny.subwords().files | {LEXICON: b"# whole words\ndesk light\tSchreibtischlampe\n"})
    lexicon = Lexicon(lexicon_with(entries, subwords, profile("en"), profile("de")))
    assert lexicon.glossed("a desk light") == "a desk light Leuchte"


def test_the_shortlist_allows_the_teams_translations_and_all_that_it_did():
    old = tiny.checkpoint(shortlist=True, separate=True).subwords
    entries = [Entry(*pair) for pair in tiny.toy_pairs()[:40]]
    new = Subwords(old.files | {SHORTLIST: shortlist_with(entries, old)})
    verify_checksum(new.files[SHORTLIST])
    for entry in entries:
        source, target = old.source.spell(entry.source), set(old.target.spell(entry.target))
        assert not target <= set(old.shortlist(source))
        assert {*target, *old.shortlist(source)} <= set(new.shortlist(source))
    assert len(new.shortlist(source)) < len(new.target) / 2
