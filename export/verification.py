"""Checking an exported bundle against the model that it came from."""

from statistics import fmean

import torch

from nmt.bundle import Bundle
from nmt.checkpoint import Checkpoint
from nmt.engine import Engine, exported_engine
from nmt.errors import ModelError
from nmt.manifest import Precision, Task
from nmt.model.architectures import Tokens
from nmt.runtime.placement import Hardware, place
from nmt.search import SearchOptions, beam_search
from nmt.text.context import Context, ModelInput

# The mean difference in a token's log-probability. A faulty graph is off by several nats.
TOLERANCES: dict[Precision, float] = {"fp32": 1e-3, "fp16": 0.03, "int8": 0.25}
MAX_STEPS = 24
SAMPLES = {
    "en": [
        "We bought a lamp yesterday.",
        "It is very bright.",
        "After the long winter, the town council decided to repair the old bridge.",
        "Thank you.",
    ],
    "de": [
        "Wir haben gestern eine Lampe gekauft.",
        "Sie ist sehr hell.",
        "Nach dem langen Winter beschloss der Stadtrat, die alte Brücke zu reparieren.",
        "Vielen Dank.",
    ],
}


def verify(bundle: Bundle, original: Checkpoint) -> float:
    """The exported graphs search, in a padded batch and with their cache. The original then scores each
    result alone and in one pass. Returns the mean difference in a token's log-probability."""
    engine = exported_engine(bundle, place(Hardware(device="cpu", threads=torch.get_num_threads()), bundle.manifest))
    inputs = _sample_inputs(engine)
    difference = max(_difference(engine, original, task, inputs) for task in bundle.manifest.tasks)
    tolerance = TOLERANCES[bundle.manifest.precision]
    if not difference <= tolerance:  # also when it is not a number
        raise ModelError(
            f"The {bundle.manifest.precision} export differs from the model by {difference:.3g} in a token's "
            f"log-probability, where {tolerance} is allowed, so it was not kept. "
            "Use a higher --precision, or --runtime torch."
        )
    return difference


def _sample_inputs(engine: Engine) -> list[ModelInput]:
    direction = engine.manifest.directions[0]
    builder = engine.manifest.builder(engine.subwords, direction)
    languages = {"source": direction.source_lang, "target": direction.target_lang}
    texts = {side: SAMPLES.get(language, SAMPLES["en"]) for side, language in languages.items()}
    document = range(len(texts["source"]))
    contexts = [builder.gather(i, document, lambda side, j: builder.sentence(side, texts[side][j])) for i in document]
    sources = [engine.subwords.source.encode(text)[: builder.max_tokens - 1] for text in texts["source"]]
    return [*map(builder.build, sources, contexts), builder.build(sources[0], Context(None))]


@torch.no_grad()
def _difference(engine: Engine, original: Checkpoint, task: Task, inputs: list[ModelInput]) -> float:
    decoding, beginnings, eos = engine.begin(task, inputs)
    limits = [min(MAX_STEPS, engine.output_limit(task, given)) for given in inputs]
    hypotheses = beam_search(decoding, beginnings, limits, eos, SearchOptions(beam_size=2, length_penalty=0))
    vocabulary = engine.subwords.target if task == "translate" else engine.subwords.source
    differences = []
    for given, hypothesis in zip(inputs, hypotheses, strict=True):
        written = [*hypothesis.tokens, eos]
        source, context, target = given.source, given.context, given.prefix + written
        if task == "reconstruct":
            of_context = engine.manifest.model.variant == "re-context"
            source, context = (source, written) if of_context else (written, context)
        logits = original.model(_tokens(source), _tokens(context), _tokens(target))[task == "reconstruct"].logits()[0]
        logits[:, vocabulary.unwritable(logits.shape[1])] = -torch.inf
        expected = logits.log_softmax(-1)[-len(written) :].gather(1, torch.tensor(written)[:, None]).sum()
        differences.append(abs(float(expected) - hypothesis.score) / len(written))
    return fmean(differences)


def _tokens(ids: list[int]) -> Tokens:
    return Tokens(torch.tensor([ids or [0]]), torch.tensor([len(ids)]))
