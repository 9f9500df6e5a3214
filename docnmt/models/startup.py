"""What a server does before it is ready, and what `docnmt pull` does ahead of time."""

import logging
import time

from docnmt.models.offer import Leg, Offer
from docnmt.models.served import ServedModel
from docnmt.models.translators import Translators
from nmt.checkpoints.catalogue import FALLBACKS, REVERSES
from nmt.checkpoints.registry.client import Registry
from nmt.checkpoints.registry.install import NotReleased, firefox_name, installed_hash, parse_firefox_name, pull
from nmt.checkpoints.registry.transfer import RegistryError
from nmt.errors import ModelError
from nmt.languages.identifier import load_identifier
from nmt.languages.pair import LanguagePair
from nmt.languages.pairs import Pair, pair_name
from nmt.pipeline.warm_up import warm_up

logger = logging.getLogger(__name__)

MAX_PRELOADED_FIREFOX = 4  # if more are named, each is downloaded, exported and loaded on its first use
CHECK_SECONDS = 8  # for reading the folders of those


def preload(offer: Offer, translators: Translators) -> None:
    """Load the named models while there is room. A wrong name or a damaged model is an error."""
    load_identifier()  # every request needs it, and the first should not wait for it
    if offer.is_open:
        has_list = Registry().stored_index() is not None
        offer.legs()  # waits for the registry's list only if the cache has none
        if has_list:
            offer.registry.refresh_in_background()
    firefox = [item for item in offer.named if isinstance(item, tuple) or item.is_firefox]
    deferred = firefox if len(firefox) > MAX_PRELOADED_FIREFOX else []
    _check_without_loading(offer, deferred)
    for item in offer.named:
        if item not in deferred:
            model = translators.model(Leg(item)) if isinstance(item, tuple) else item
            prepared = translators.memory.prepare(model)
            if translators.memory.has_room_for(prepared) or not model.pairs:
                translators.memory.load(model, prepared)
            if engine := model.engine:
                warm_up(LanguagePair.of(*model.pairs[0]), engine.subwords.source)
            translators.prepare_checker(model)
            translators.reverses.prepare(model, model.pairs[0])


def pull_models(offer: Offer, translators: Translators) -> None:
    """Download, export and check the named models and those that check them, so that they need no network."""
    failures = []
    for item in offer.named:
        try:
            _pull(offer, translators, item)
        except ModelError as error:
            failures.append(str(error))
    if failures:
        raise ModelError("\n".join(failures))


def _pull(offer: Offer, translators: Translators, item: Pair | ServedModel) -> None:
    model = offer.model(firefox_name(item)) if isinstance(item, tuple) else item
    if pair := parse_firefox_name(model.name):
        is_default = isinstance(item, tuple)
        try:
            pull(pair)
        except RegistryError as error:
            cannot_be_had = isinstance(error, NotReleased) or Registry().is_off
            if not (cannot_be_had and is_default and pair_name(pair) in FALLBACKS):
                raise
        else:
            if is_default:
                translators.defaults.check(pair, again=True)
        model = translators.model(Leg(pair)) if is_default else model
    for needed in [model, *([offer.model(model.checker)] if model.checker else [])]:
        needed.prepare()
        logger.info("%s is ready", needed.name)
    if model.pairs and (reverse := translators.reverses.of(model, model.pairs[0])):
        _pull_reverse(translators, model, reverse)


def _pull_reverse(translators: Translators, model: ServedModel, reverse: ServedModel) -> None:
    if (pair := parse_firefox_name(reverse.name)) and not Registry().is_off:
        pull(pair)
    if translators.reverses.prepare(model, model.pairs[0]):
        logger.info("%s is ready, for checking the meaning", reverse.name)
    elif reverse.name in REVERSES.values():
        reverse.prepare()  # raises the error that was only logged


def _check_without_loading(offer: Offer, items: list[Pair | ServedModel]) -> None:
    names = (firefox_name(item) if isinstance(item, tuple) else item.name for item in items)
    missing = [pair for name in names if (pair := parse_firefox_name(name)) and not installed_hash(pair)]
    missing = [pair for pair in missing if pair not in items or pair_name(pair) not in FALLBACKS]
    if missing:
        offer.registry.refresh()
        listed = offer.registry.current(fetch=False)
        if unknown := [firefox_name(pair) for pair in missing if pair not in listed]:
            reason = offer.registry.error or "`docnmt models` lists those that can be had."
            raise ModelError(f"Cannot get {', '.join(unknown)}. {reason}")
    deadline = time.monotonic() + CHECK_SECONDS
    for item in items:
        if isinstance(item, ServedModel) and time.monotonic() < deadline:
            item.check_files()
