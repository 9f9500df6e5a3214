"""Where every route and job has its translating done, under the same limits and counted in the same metrics."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from app.metrics import Metrics
from app.orders import Order
from app.schemas import Request
from docnmt import LimitError, ModelPool, Translation
from docnmt.plan import Plan
from nmt.formats.document import Content
from nmt.run import Progress
from nmt.split import Source

AT_ONCE = 16  # of one request's documents, which is enough to fill the batches


class Desk:
    def __init__(self, pool: ModelPool, metrics: Metrics, max_sentences: int) -> None:
        self.pool, self.metrics, self._max_sentences = pool, metrics, max_sentences

    def plan(self, source: Source[Content], request: Request) -> Plan[Content]:
        """Whatever is wrong with a request is found here, before the model does any work."""
        return self.pool.plan(
            source, request.target_lang, request.source_lang, request.model, request, self._max_sentences
        )

    def translate(self, order: Order, progress: Progress) -> tuple[Any, Translation]:
        return self._finish(self.plan(order.read(), order.terms), progress)

    def translate_each(
        self, plans: Sequence[Plan[str]], progress: Progress, before: Sequence[str] = ()
    ) -> list[Translation]:
        """Documents that share batches but no context, except for the sentences `before` each."""
        if (count := sum(len(plan.split.sentences) for plan in plans)) > self._max_sentences:
            raise LimitError(f"The texts have {count:,} sentences, and the limit is {self._max_sentences:,}.")
        with ThreadPoolExecutor(AT_ONCE) as threads:
            return list(threads.map(lambda plan: self._finish(plan, progress, before)[1], plans))

    def _finish(
        self, plan: Plan[Content], progress: Progress, before: Sequence[str] = ()
    ) -> tuple[Content, Translation]:
        content, result = plan.begin(progress, before).finish()
        self.metrics.count(result)
        return content, result
