"""A pass that also gives other versions of its documents. The nth has the nth alternative of each sentence."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

from nmt.pipeline.document_pass import Pass, Section
from nmt.results import Segment, Translation, Usage

# An alternative costs a few translations of its sentence, so these bound a request's work.
MAX_VERSIONS = 10
MAX_VARIED, MAX_VARIED_IN_DOCUMENT = 200, 10  # sentences
MAX_SENTENCES = 1000  # of a pass that gets other versions, each of which is assembled whole
MAX_CHARACTERS = 1000  # of a sentence that is varied


def with_versions(begin: Callable[[], Pass[str]], count: int) -> tuple[list[list[str]], Translation]:
    """For each document, its translation and then up to `count` others. `begin` gives a new pass over the documents."""
    first = begin()
    lengths = [assembly.missing for assembly in first.assemblies]
    segments = [segment for section in first.sections() for segment in section.segments]
    found: dict[int, list[str]] = {}
    if count and len(segments) <= MAX_SENTENCES and (varied := _varied(segments, lengths)):
        alternatives = first.alternatives([segments[n] for n in varied], min(count, MAX_VERSIONS))
        found = dict(zip(varied, alternatives, strict=True))
    contents, result = first.result()
    versions = [[content] for content in contents]
    for rank in range(max(map(len, found.values()), default=0)):
        # Inline codes, the register and quotation marks go on as if an interrupted pass had written these segments.
        changed = {n: segments[n].model_copy(update={"translation": t[rank]}) for n, t in found.items() if t[rank:]}
        again = begin()
        list(again.sections(earlier=[Section(0, [changed.get(n, s) for n, s in enumerate(segments)], Usage())]))
        for own, content, new, old in zip(versions, again.result()[0], _warnings(again), _warnings(first), strict=True):
            if content not in own and new <= old:
                own.append(content)
    return versions, result


def _varied(segments: Sequence[Segment], lengths: Sequence[int]) -> list[int]:
    """The numbers of each document's first sentences that a model translated."""
    numbers: list[int] = []
    for start, stop in pairwise(accumulate(lengths, initial=0)):
        own = (n for n in range(start, stop) if segments[n].origin == "model")
        numbers += [n for n in own if len(segments[n].source) <= MAX_CHARACTERS][:MAX_VARIED_IN_DOCUMENT]
    return numbers[:MAX_VARIED]


def _warnings(finished: Pass[str]) -> list[set[str]]:
    return [
        {warning for segment in assembly.final() for warning in segment.warnings} for assembly in finished.assemblies
    ]
