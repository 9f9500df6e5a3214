"""The model that a run starts from: random weights, or a base with adapters or context parts added."""

import hashlib
import logging

import torch

from nmt.checkpoints.bundle import read_manifest
from nmt.checkpoints.checkpoint import Checkpoint, load_checkpoint
from nmt.checkpoints.location import Locate, Location
from nmt.checkpoints.manifest import Adapter, Direction, Manifest
from nmt.checkpoints.subwords import SHORTLIST, Subwords
from nmt.config import Config
from nmt.context.windows import ContextConfig
from nmt.errors import InputError
from nmt.model.adapters import add_adapters
from nmt.model.architectures import Transformer, build_model
from nmt.model.config import Arrangement, ModelConfig
from nmt.model.warm_start import warm_start
from nmt.search_options import SearchOptions
from train.preparation import SHIPPED_PREFIX, learn_subwords, with_lexicon
from train.recipe import Base, Recipe

logger = logging.getLogger(__name__)


def starting_point(recipe: Recipe, locate: Locate) -> tuple[Checkpoint, Transformer | None]:
    """The model to train, and the base if training is anchored to it."""
    if recipe.base is None:
        return _from_scratch(recipe), None
    location = locate(recipe.base.model)
    if recipe.training.anchor == 1 and not all(name.startswith(SHIPPED_PREFIX) for name in recipe.data.train):
        logger.warning(
            "With training.anchor = 1, the model learns only the words that need context from data.train. "
            "To teach it that text's wording too, run `docnmt adapt` on the result."
        )
    base = load_checkpoint(location)
    return _from_base(recipe, recipe.base, base, location), base.model if recipe.training.anchor else None


def _from_scratch(recipe: Recipe) -> Checkpoint:
    subwords = learn_subwords(recipe)
    config = ModelConfig(
        **recipe.model.model_dump(),
        vocab_size=len(subwords.target),
        source_vocab_size=None if subwords.share_ids else len(subwords.source),
        start_id=subwords.target.id_of("<s>"),
    )
    manifest = Manifest(
        model=config,
        context=recipe.context,
        directions=(Direction(source_lang=recipe.data.source_lang, target_lang=recipe.data.target_lang),),
        max_tokens=recipe.data.max_tokens,
        search=recipe.search or SearchOptions(),
    )
    torch.manual_seed(recipe.seed)
    return Checkpoint(build_model(config), manifest, with_lexicon(recipe, subwords))


def _from_base(recipe: Recipe, wanted: Base, base: Checkpoint, location: Location) -> Checkpoint:
    pair = f"{recipe.data.source_lang}-{recipe.data.target_lang}"
    directions = tuple(direction for direction in base.manifest.directions if direction.pair == pair)
    if not directions:
        hint = "" if location.bundle else f" To teach it that pair, name it {wanted.model}:{pair}."
        raise InputError(f"base.model {wanted.model} does not translate {pair}.{hint}")
    if base.manifest.model.max_positions < 2 * recipe.data.max_tokens:
        raise InputError(f"data.max_tokens can be {base.manifest.model.max_positions // 2} at most with this base.")

    fixed = recipe.model.model_fields_set - set(Arrangement.model_fields)
    if ignored := sorted(key for key in fixed if getattr(recipe.model, key) != getattr(base.manifest.model, key)):
        logger.warning("The base decides these, so the recipe's are ignored: model.%s", ", model.".join(ignored))

    arrangement, context = _arrangement(recipe, base.manifest.model), _context(recipe, base.manifest)
    torch.manual_seed(recipe.seed)
    model, fresh = warm_start(base.model, arrangement)
    adapter = None
    if wanted.adapter_rank:
        add_adapters(model, wanted.adapter_rank, fresh, decoder_only=wanted.decoder_only)
        adapter = _adapter(base, location, wanted.adapter_rank, model.config)

    # The hub's model may write the drafts only if training keeps its translations. They would bypass what is learnt.
    keeps_base = recipe.training.anchor == 1 and not (base.merged_adapters or recipe.data.lexicon or context.probe)
    manifest = Manifest(
        model=model.config,
        precision="fp16" if adapter and wanted.half_precision else "fp32",
        adapter=adapter,
        base_drafts=bool(adapter and context.redo_margin and keeps_base),
        context=context,
        directions=directions,
        max_tokens=recipe.data.max_tokens,
        search=recipe.search or base.manifest.search,
        habits=base.manifest.habits.model_copy(update={"meaning": wanted.meaning or base.manifest.habits.meaning}),
        origin={"base_digest": _digest(base)},
    )
    # The base's shortlist would hide the words that training teaches, so the new model has none.
    subwords = Subwords({name: content for name, content in base.subwords.files.items() if name != SHORTLIST})
    return Checkpoint(model, manifest, with_lexicon(recipe, subwords), merged_adapters=base.merged_adapters)


def _adapter(base: Checkpoint, location: Location, rank: int, config: ModelConfig) -> Adapter | None:
    """What the bundle is an adapter of. A folder may move or change, so only a base on the hub is left out of it."""
    if isinstance(location.address, str):
        return Adapter(base=location.address, revision=base.manifest.origin["revision"], rank=rank)
    earlier = read_manifest(location.bundle).adapter if location.bundle else None
    # Added stacks copy the adapted weights, and could not be rebuilt from the hub's.
    if earlier and config.architecture == base.manifest.model.architecture:
        return earlier.model_copy(update={"rank": earlier.rank + rank})
    return None


def _context(recipe: Recipe, base: Manifest) -> ContextConfig:
    """A context model keeps its way of reading context, and a sentence model its separators."""
    if base.model.architecture == "sentence":
        inherited = {"separators", "joined_by"} if recipe.model.architecture == "sentence" else {"separators"}
        return recipe.context.model_copy(update=base.context.model_dump(include=inherited - _chosen(recipe.context)))
    context = base.context.model_copy(update=recipe.context.model_dump(include=_chosen(recipe.context)))
    if recipe.examples.enabled and recipe.context.reach != context.reach:
        raise InputError("To draw examples for a context model, give the recipe its model.architecture and [context].")
    return context


def _chosen(config: Config) -> set[str]:
    """The keys that the recipe sets. A sentence architecture's window is filled in as None, and is not among them."""
    return {key for key in config.model_fields_set if key != "window" or getattr(config, key)}


def _arrangement(recipe: Recipe, base: ModelConfig) -> Arrangement:
    """A context model keeps its parts, and a sentence model gets those that the recipe names."""
    if base.architecture != "sentence":
        chosen = recipe.model.model_dump(include=_chosen(recipe.model) & set(Arrangement.model_fields))
        for key in sorted(chosen.keys() - {"dropout", "encoder_noise"}):
            if chosen[key] != getattr(base, key):
                raise InputError(
                    f"base.model is a {base.architecture} model, which keeps its model.{key}. Leave that key out, or "
                    "start from a sentence model."
                )
        return base.model_copy(update=chosen)
    # Firefox models cannot stand dropout: the default of 0.1 makes their loss six times as high.
    if base.decoder_layer != "ssru" or base.dropout:
        return recipe.model
    if "dropout" not in recipe.model.model_fields_set:
        return recipe.model.model_copy(update={"dropout": 0.0})
    if recipe.model.dropout:
        logger.warning("The base was trained without dropout, and model.dropout may ruin it. Set it to 0.")
    return recipe.model


def _digest(base: Checkpoint) -> str:
    digest = hashlib.sha256()
    for _, weight in sorted(base.model.state_dict().items()):
        digest.update(weight.contiguous().numpy().data)
    return digest.hexdigest()
