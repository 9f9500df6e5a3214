"""Draft, check, redo: how a sentence gets its context without waiting for the translation before it.

Every sentence is first drafted alone. One pass then scores the draft in its context, and the sentence is
translated again only if the context speaks against one of its tokens.
"""

from collections.abc import Callable, Sequence

from nmt.asking import Asker, Reply, results
from nmt.attempts import Attempts
from nmt.text.context import Context

# Context changes words. A new translation whose length is further from the draft's than this has lost its way.
LENGTH_SHARE, LENGTH_SLACK = 0.2, 8  # of the draft, and characters

Draft = tuple[str, Reply]  # a sentence, and its translation without context


def revise(
    items: Sequence[tuple[Draft, Context]], margin: float, asker: Asker, attempts: Callable[[str], Attempts]
) -> list[Reply]:
    """`margin` is how far, in nats, the context may lower a token's log-probability before it is redone."""
    checks = [
        (place, given, hypothesis)
        for place, ((_, draft), context) in enumerate(items)
        for ids, hypothesis in zip(draft.parts, draft.hypotheses, strict=True)
        if (given := asker.builder.build(ids, context)).given
        and len(hypothesis.tokens) <= asker.engine.output_room(given)
    ]
    scores = results(asker.engine.score([(given, hypothesis.tokens) for _, given, hypothesis in checks]))
    doubted = sorted(
        {
            place
            for (place, _, hypothesis), in_context in zip(checks, scores, strict=True)
            if any(before - after > margin for before, after in zip(hypothesis.log_probs, in_context, strict=False))
        }
    )
    replies = [draft for (_, draft), _ in items]
    again = asker.replies([(attempts(items[place][0][0]), items[place][1]) for place in doubted], lambda: None)
    for place, reply in zip(doubted, again, strict=True):
        if _no_worse(reply, replies[place]):
            replies[place] = reply
    return replies


def _no_worse(new: Reply, draft: Reply) -> bool:
    length = len(draft.answer.translation)
    near = abs(len(new.answer.translation) - length) <= LENGTH_SHARE * length + LENGTH_SLACK
    return near and set(new.answer.warnings) <= set(draft.answer.warnings)
