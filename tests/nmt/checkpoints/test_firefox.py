"""Firefox models at work: the two real ones, and random ones as the base of a training run."""

import pytest

import docnmt
from docnmt import Hardware, ModelPool, Options
from nmt.checkpoints.bundle import open_bundle
from nmt.checkpoints.families.firefox import HABITS
from nmt.decoding.inputs import ModelInput
from nmt.search_options import SearchOptions
from tests import tiny
from tests.firefox_files import write_firefox

GREEDY = SearchOptions(beam_size=1)
SOURCES = [
    "I have a blue car.",
    "We bought a lamp yesterday.",
    "Thank you.",
    "After the long winter, the town council decided to repair the old bridge over the river.",
    "She sent Q1Z to the bank, and nobody has answered her letter yet.",
]


@pytest.fixture(scope="module")
def engine(firefox_models):
    """en-pt as it is served by default: on ONNX Runtime, in int8."""
    return ModelPool([firefox_models / "en-pt"], Hardware(device="cpu", threads=1)).translator().engine


def model_input(engine, text, prefix=""):
    return ModelInput([*engine.subwords.source.encode(text), 0], [], engine.subwords.target.encode(prefix), [])


def search(engine, inputs, options=GREEDY):
    return [future.result() for future in engine.search(inputs, options)]


def test_a_folder_of_mozillas_files_translates(firefox_models):
    pool = ModelPool([firefox_models / "pt-en"], Hardware(device="cpu", runtime="torch", threads=1))
    assert [(row.source_lang, row.target_lang, row.loaded) for row in pool.describe()] == [("pt", "en", False)]
    assert pool.translate("Eu tenho um carro azul.", "en").translation == "I have a blue car."
    assert pool.translator().engine.manifest.search.beam_size == 1


@pytest.mark.parametrize("beam_size", [1, 4])
def test_a_sentences_result_does_not_depend_on_its_batch(engine, beam_size):
    inputs = [model_input(engine, text) for text in SOURCES]
    inputs.append(model_input(engine, "My sister is here, the doctor is tired.", "Minha irmã está aqui,"))
    options = SearchOptions(beam_size=beam_size)
    for together, one in zip(search(engine, inputs, options), inputs, strict=True):
        [alone] = search(engine, [one], options)
        assert (together.tokens, together.alignment) == (alone.tokens, alone.alignment)
        assert together.log_probs == pytest.approx(alone.log_probs, abs=1e-5)


def test_the_alignment_head_follows_words_that_change_places(engine):
    source, subwords = SOURCES[0], engine.subwords
    [found] = search(engine, [model_input(engine, source)])
    output, ranges = subwords.target.decode(found.tokens), subwords.source.spelled_ranges(source)
    pairs = zip(subwords.target.decoded_ranges(found.tokens), found.alignment, strict=True)
    words = [(output[slice(*own)], source[slice(*ranges[place])]) for own, place in pairs]
    assert words[3:5] == [("carro", "car"), ("azul", "blue")]
    [scores] = engine.score([(model_input(engine, source), found.tokens)])
    assert scores.result().alignment[:-1] == found.alignment


def test_a_forced_beginning_steers_the_rest(engine):
    inputs = [model_input(engine, "The doctor is tired.", beginning) for beginning in ("O médico", "A médica")]
    endings = [engine.subwords.target.decode(found.tokens) for found in search(engine, inputs)]
    assert endings == ["está cansado.", "está cansada."]


def test_a_token_outside_the_shortlist_can_be_scored(engine):
    given = model_input(engine, SOURCES[2])
    right, wrong = (engine.subwords.target.encode(text) for text in ("Obrigado.", "Floresta."))
    assert wrong[0] not in engine.goal("translate", given).shortlist
    first, second = (future.result().log_probs[0] for future in engine.score([(given, right), (given, wrong)]))
    assert -30 < second < first - 5


@pytest.mark.parametrize("format", ["onnx", "torchscript"])
def test_a_model_with_two_vocabularies_exports(tmp_path, format):
    folder = write_firefox(tmp_path / "model", separate=True, gzipped=True)
    assert docnmt.export(folder, tmp_path / "out", format=format) < 1e-4
    outputs = [
        ModelPool([model], hardware).translate(tiny.SOURCES, "de", options=Options(safeguards=False)).translation
        for model, hardware in ((folder, Hardware(runtime="torch", device="cpu")), (tmp_path / "out", None))
    ]
    assert outputs[0] == outputs[1]


@pytest.mark.parametrize(
    ("separate", "settings"),
    [
        (False, "model.architecture=sentence context.window= base.adapter_rank=2"),
        (False, "model.architecture=concat"),
        (True, "model.architecture=inside base.adapter_rank=2"),
        (True, "model.architecture=cascade"),
    ],
)
def test_a_firefox_model_is_a_base_for_training(tmp_path, separate, settings):
    base = write_firefox(tmp_path / "base", separate=separate)
    best = docnmt.train(
        "quickstart", [*tiny.BRIEF, f"base.model={base}", f"output={tmp_path / 'run'}", *settings.split()]
    )
    bundle = open_bundle(best)
    assert (bundle.manifest.model.decoder_layer, bundle.manifest.habits) == ("ssru", HABITS)
    assert bundle.manifest.model.alignment_head == ("sentence" in settings)
    assert bundle.manifest.context.joined_by == ("," if "sentence" in settings else None)
    assert bundle.manifest.model.dropout == 0
    assert bundle.subwords.shortlist([5]) is None  # it would hide the words that were learnt
    pool = ModelPool([best], Hardware(runtime="torch", device="cpu", threads=1))
    options = Options(reconstruct="cascade" in settings, safeguards=False)
    assert len(pool.translate(tiny.SOURCES[:2], "de", options=options).segments) == 2
