"""A translator whose model is a function of text."""

from concurrent.futures import Future
from functools import cache

from nmt.search import Hypothesis
from tests import tiny


@cache
def _checkpoint():
    return tiny.checkpoint(max_tokens=200)


def copier(rewrite=lambda text: text):
    translator = tiny.translator(_checkpoint())
    subwords = translator.engine.subwords

    def search(inputs, options, task="translate"):
        futures = [Future() for _ in inputs]
        for future, given in zip(futures, inputs, strict=True):
            written = subwords.target.encode(rewrite(subwords.source.decode(given.source)))
            future.set_result(Hypothesis(written, -1.0, False))
        return futures

    translator.engine.search = search
    return translator
