"""Draft, check, redo: how a sentence gets its context without waiting for the translation before it.

Every sentence is first drafted alone. One pass then scores the draft in its context, and the sentence is
translated again only if the context speaks against one of its tokens. The new translation is checked the other
way round, without the context, since a model that reads two long sentences may stop early.
"""

from collections.abc import Callable, Sequence

from nmt.asking import Asker, Reply, results
from nmt.attempts import Attempts
from nmt.text.context import Context

# Context changes a few words. A new translation that is further from the draft than this has lost its way.
LENGTH_SHARE, LENGTH_SLACK = 0.1, 8  # of the draft, and characters
MIN_ENDING = -2.0  # the log-probability of its EOS, without the context

Draft = tuple[str, Reply]  # a sentence, and its translation without context


def revise(
    items: Sequence[tuple[Draft, Context]], margin: float, asker: Asker, attempts: Callable[[str], Attempts]
) -> list[Reply]:
    """`margin` is how far, in nats, the context may lower a token's log-probability before it is redone."""
    replies = [draft for (_, draft), _ in items]
    readable = [place for place, ((_, draft), context) in enumerate(items) if _reads(asker, draft, context)]
    scores = _scores(asker, [(replies[place], items[place][1]) for place in readable])
    doubted = [place for place, own in zip(readable, scores, strict=True) if _fall(replies[place], own) > margin]

    again = asker.replies([(attempts(items[place][0][0]), items[place][1]) for place in doubted], lambda: None)
    near = [(place, new) for place, new in zip(doubted, again, strict=True) if _is_near(new, replies[place])]
    for (place, new), alone in zip(near, _scores(asker, [(new, Context()) for _, new in near]), strict=True):
        if all(part[-1] >= MIN_ENDING for part in alone):
            replies[place] = new
    return replies


def _reads(asker: Asker, draft: Reply, context: Context) -> bool:
    """Whether any of the context fits beside the sentence, and the draft after it."""
    inputs = [asker.builder.build(ids, context) for ids in draft.parts]
    fits = (len(h.tokens) <= asker.engine.output_room(i) for h, i in zip(draft.hypotheses, inputs, strict=True))
    return any(given.given for given in inputs) and all(fits)


def _scores(asker: Asker, items: Sequence[tuple[Reply, Context]]) -> list[list[list[float]]]:
    """For each part of each reply, the log-probabilities of its tokens and EOS in that context."""
    pairs = [
        (asker.builder.build(ids, context), hypothesis.tokens)
        for reply, context in items
        for ids, hypothesis in zip(reply.parts, reply.hypotheses, strict=True)
    ]
    scores = iter(results(asker.engine.score(pairs)))
    return [[next(scores) for _ in reply.parts] for reply, _ in items]


def _fall(draft: Reply, in_context: list[list[float]]) -> float:
    parts = zip(draft.hypotheses, in_context, strict=True)
    return max((a - b for old, new in parts for a, b in zip(old.log_probs, new, strict=False)), default=0.0)


def _is_near(new: Reply, draft: Reply) -> bool:
    length = len(draft.answer.translation)
    similar = abs(len(new.answer.translation) - length) <= LENGTH_SHARE * length + LENGTH_SLACK
    return similar and new.answer.with_context and set(new.answer.warnings) <= set(draft.answer.warnings)
