"""How the model is shown a fact that it has lost before: first in the target language's form, and then not at all."""

from collections.abc import Mapping, Sequence

from nmt.safeguards.facts.check import widest
from nmt.safeguards.facts.fact import Fact
from nmt.safeguards.facts.numerals import blanked
from nmt.safeguards.pieces import Pieces, rejoined
from nmt.safeguards.protected import Kept


def with_facts_shown(text: str, offset: int, facts: Sequence[Fact], losses: Mapping[Fact, int]) -> Pieces:
    """`text` begins at `offset` in the sentence that the facts were read from.

    If it consists only of facts whose forms are known, as a table cell or an address often does, all of them are
    hidden at once, so that the model is not needed.
    """
    if not facts:
        return [text]
    by_span = {
        (fact.span[0] - offset, fact.span[1] - offset): fact
        for fact in facts
        if fact.form and offset <= fact.span[0] and fact.span[1] <= offset + len(text)
    }
    standalone = [span for span, fact in by_span.items() if fact.standalone]
    is_only_facts = not any(map(str.isalpha, blanked(text, standalone)))
    pieces: Pieces = []
    done = 0
    for start, end in widest(standalone if is_only_facts else (span for span in by_span if by_span[span] in losses)):
        fact = by_span[start, end]
        is_hidden = fact.standalone and (is_only_facts or losses[fact] > 1 or fact.form == text[start:end])
        pieces += [text[done:start], Kept(fact.form) if is_hidden else fact.form]
        done = end
    return rejoined([*pieces, text[done:]])
