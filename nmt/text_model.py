"""The interface between the pipeline and a model: translate, score and align, all on text.

The pipeline never sees a token id, so the models that draft, check and align may have different vocabularies.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, as_completed
from contextlib import contextmanager
from typing import Generic, NamedTuple, Protocol, TypeVar

from nmt.habits import Habits

T = TypeVar("T")
UNKNOWN = "⁇"  # stands for the unknown token in a model's output
Heartbeat = Callable[[], None]  # is called whenever a model has answered; an error from it cancels the work


class Neighbour(NamedTuple):
    """A sentence that serves as context."""

    text: str  # as the user reads it
    shown: str  # as the model reads it


class Context(NamedTuple, Generic[T]):
    """Sentences in document order. A window of None leaves out the context branch of a model that has one."""

    window: Sequence[T] | None = ()  # the encoder reads these
    prefix: Sequence[T] = ()  # earlier translations, which the decoder is forced to write first


class Request(NamedTuple):
    source: str
    context: Context[Neighbour] = Context()
    avoided: tuple[str, ...] = ()  # words that the translation may not begin with
    beginning: str | None = None  # of the translation, which the model is to complete
    beginning_log_probs: Sequence[float] = ()  # what the beginning's tokens count for in the score
    # The index of the token at which the beginning is cut off. `avoided` then lists translations, and the output may
    # have none of their tokens at that index.
    fork: int | None = None


class Output(NamedTuple):
    text: str
    score: float  # the log-probability divided by the length penalty
    cut: bool  # the search ended it at the length limit
    confidence: float  # the mean log-probability of a token
    log_probs: Sequence[float]  # of each token
    source_tokens: int
    target_tokens: int
    continuation: str = ""  # the part of the text that follows the request's beginning, if it had one


class Alternative(NamedTuple):
    """A place where the model would have chosen another token than a translation has."""

    token: int  # the token's index
    offset: int  # in characters, where the token begins, with any space before it
    beginning: str  # the translation up to there, followed by the model's own choice


class TokenScores(NamedTuple):
    log_probs: Sequence[float]  # of each token of the translation, and of its end
    alternatives: Sequence[Alternative]


class ScoredToken(NamedTuple):
    start: int  # in characters; the range is empty for a bare space and for the end of the text
    end: int
    log_prob: float
    gap: float = 0.0  # in nats, by how much the model preferred another token


class Stretch(NamedTuple):
    """A source sentence cut around the words whose counterpart in the translation is sought."""

    before: str
    inside: str
    after: str
    beginnings: Sequence[str]  # the translation up to the end of each of its words


class WordList(Protocol):
    def knows(self, word: str) -> bool: ...


class Vocabulary(Protocol):
    """What the safeguards ask of a model's subwords."""

    @property
    def lexicon(self) -> WordList | None: ...

    def reads(self, text: str) -> bool:
        """Whether the text reaches the model unchanged."""

    def rarity(self, word: str) -> tuple[int, float]:
        """The number of the word's subwords, and how unlikely they are."""

    def without_hints(self, text: str) -> str:
        """The text without the lexicon's hints, which a model may copy along with a word."""


class TextModel(Protocol):
    """One direction of one model, with the search options of one request."""

    source: Vocabulary
    target: Vocabulary
    habits: Habits
    max_tokens: int  # of the longest source that it translates reliably

    def count_tokens(self, source: str) -> int: ...

    def fitting_context(self, request: Request) -> list[str]:
        """The texts of those neighbours that fit into the model's input."""

    def translate(self, requests: Sequence[Request]) -> list[Future[Output]]:
        """Cancelling a future frees its work."""

    def score(self, pairs: Sequence[tuple[Request, str]], heartbeat: Heartbeat) -> list[TokenScores | None]:
        """How likely each translation is for its request, or None if it is too long for the model."""

    def likelihoods(self, pairs: Sequence[tuple[str, str]], heartbeat: Heartbeat) -> list[list[ScoredToken] | None]:
        """Each token of each translation, and its end, given the source. None if a pair is too long.

        The text of one of the model's own outputs costs nothing, since the search has scored it.
        """

    def align(self, stretches: Sequence[Stretch], heartbeat: Heartbeat) -> list[list[float] | None]:
        """For each word of a translation, the evidence in nats that it came from the stretch; None if too long."""


def wait_for(futures: Sequence[Future[T]], heartbeat: Heartbeat = lambda: None) -> list[T]:
    if not futures:
        return []
    with cancelling(futures):
        for future in as_completed(futures):
            future.result()
            heartbeat()
        return [future.result() for future in futures]


@contextmanager
def cancelling(futures: Iterable[Future[T]]) -> Iterator[None]:
    """An error or an interrupt in the block frees the work that is still queued."""
    try:
        yield
    finally:
        for future in futures:
            future.cancel()
