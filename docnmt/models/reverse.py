"""The model for the reverse direction, with which the check of meaning scores a model's sources."""

import logging
import threading
from collections import defaultdict

from docnmt.models.defaults import Defaults
from docnmt.models.memory import ModelMemory, ModelsBusy
from docnmt.models.offer import Offer
from docnmt.models.served import Prepared, ServedModel
from nmt.checkpoints.catalogue import REVERSES
from nmt.checkpoints.inventory import firefox_models
from nmt.checkpoints.registry.client import WITH_FALLBACK
from nmt.checkpoints.registry.install import firefox_name, install, parse_firefox_name
from nmt.errors import ModelError
from nmt.languages.pairs import Pair

logger = logging.getLogger(__name__)

MAX_SIZE_RATIO = 2


class ReverseModels:
    def __init__(self, offer: Offer, memory: ModelMemory, defaults: Defaults) -> None:
        self._offer, self._memory, self._defaults = offer, memory, defaults
        self._missing: set[ServedModel] = set()
        self._locks: defaultdict[ServedModel, threading.Lock] = defaultdict(threading.Lock)

    def of(self, model: ServedModel, pair: Pair) -> ServedModel | None:
        """A model with a name has a reverse one with a name. So has a model that was adapted from it.

        Any other folder, or a hub id, has only what is served with it.
        """
        back = pair[1], pair[0]
        if parse_firefox_name(model.ancestor):
            # The offer's list is quicker to ask, but may be from before the model's own download.
            is_listed = back in self._offer.registry.current(fetch=False) or any(
                m.pair == back for m in firefox_models()
            )
            return self._offer.model(firefox_name(back)) if is_listed else None
        if model.ancestor in REVERSES:
            return self._offer.model(REVERSES[model.ancestor])
        served = (item for item in self._offer.named if isinstance(item, ServedModel) and back in item.pairs)
        return next((other for other in served if model.checks_meaning and other.checks_meaning), None)

    def prepare(self, model: ServedModel, pair: Pair) -> dict[ServedModel, Prepared]:
        """The reverse model, if there is one that can be had. After one failure, it is not looked for again."""
        if not (reverse := self.of(model, pair)):
            return {}
        with self._locks[reverse]:
            try:
                prepared = None if reverse in self._missing else self._prepared(reverse)
            except ModelsBusy:
                raise
            except (ModelError, OSError) as error:
                self._missing.add(reverse)
                remedy = f"To get it, run `docnmt pull {model.name}` and restart. {' '.join(str(error).split())}"
                logger.warning("Checking meaning without the reverse model %s. %s", reverse.name, remedy)
                return {}
        return {reverse: prepared} if prepared and self._is_quick(reverse, prepared, model) else {}

    def _is_quick(self, reverse: ServedModel, prepared: Prepared, model: ServedModel) -> bool:
        """A much larger model could take longer to score a sentence than `model` took to translate it."""
        if reverse.is_firefox or model.ancestor in REVERSES:
            return True
        return prepared.memory_bytes <= MAX_SIZE_RATIO * self._memory.prepare(model).memory_bytes

    def _prepared(self, reverse: ServedModel) -> Prepared:
        """A Firefox model that fails the acceptance check would doubt everything."""
        if reverse.engine is None and (pair := parse_firefox_name(reverse.name)):
            install(pair, WITH_FALLBACK)
            self._defaults.check(pair)
        return self._memory.prepare(reverse)
