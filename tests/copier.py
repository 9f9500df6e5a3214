"""A translator whose model is a function of text."""

from concurrent.futures import Future
from functools import cache
from random import Random

from nmt.checkpoints.manifest import Direction
from nmt.context.windows import ContextConfig
from nmt.decoding.search import Hypothesis, Scores
from nmt.pipeline.translator import Translator
from tests import tiny


@cache
def _checkpoint():
    return tiny.checkpoint(max_tokens=200)


def copier(
    rewrite=lambda text: text, subwords=None, pair="en-de", confidence=0.0, joined_by=None, checker=None, likely=None
):
    """`rewrite` reads the unknown piece as Ä. Forced scores, and so alignments, are seeded noise.

    With `likely`, they are not: a translation that contains this text gets a better score than any other.
    """
    engine = tiny.engine(_checkpoint())
    subwords = engine.subwords = subwords or engine.subwords
    engine.manifest = engine.manifest.model_copy(update={"context": ContextConfig(joined_by=joined_by)})
    random = Random(0)

    def write(given):
        output = rewrite(subwords.source.decode(given.source, "Ä"))
        tokens = subwords.target.encode(output)[len(given.prefix) :]
        return Hypothesis(tokens, -1.0, False, confidence)

    def scores(output):
        count = len(output) + 1
        if likely is None:
            log_probs = [-random.expovariate(0.3) for _ in range(count)]
        else:
            log_probs = [-0.1 if likely in subwords.target.decode(output) else -1.0] * count
        return Scores(log_probs, [], likeliest_log_probs=[0.0] * count)

    engine.search = lambda inputs, *_: [done(write(given)) for given in inputs]
    engine.score = lambda pairs, *_: [done(scores(output)) for _, output in pairs]
    return Translator("copier", engine, Direction(source_lang=pair[:2], target_lang=pair[3:]), checker)


def done(result):
    future = Future()
    future.set_result(result)
    return future
