"""Where every route and job has its translating done, under the same limits and counted in the same metrics."""

from typing import Any

from app.metrics import Metrics
from app.orders import Order
from app.schemas import Request
from docnmt import ModelPool, Translation
from docnmt.plan import Plan
from nmt.formats.document import Content
from nmt.run import Progress
from nmt.split import Source


class Desk:
    def __init__(self, pool: ModelPool, metrics: Metrics, max_sentences: int) -> None:
        self.pool, self.metrics, self._max_sentences = pool, metrics, max_sentences

    def plan(self, source: Source[Content], request: Request) -> Plan[Content]:
        """Whatever is wrong with a request is found here, before the model does any work."""
        return self.pool.plan(
            source, request.target_lang, request.source_lang, request.model, request, self._max_sentences
        )

    def translate(self, order: Order, progress: Progress) -> tuple[Any, Translation]:
        content, result = self.plan(order.read(), order.terms).begin(progress).finish()
        self.metrics.count(result)
        return content, result
