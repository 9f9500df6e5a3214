"""The steps of an adaptation: score the base, train, write the bundle, and score that."""

import hashlib
import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from nmt.atomic_write import write_text
from nmt.checkpoints.bundle import Bundle, open_bundle, read_manifest
from nmt.checkpoints.catalogue import locate
from nmt.checkpoints.checkpoint import load_checkpoint
from nmt.checkpoints.manifest import ADAPTED_FROM, LOST_CHRF
from nmt.checkpoints.subwords import SHORTLIST, Subwords
from nmt.errors import InputError
from nmt.runtime.placement import Hardware
from train.adaptation.output import HELD_OUT, publish, work_folder, write_held_out
from train.adaptation.pairs import Split, in_words
from train.adaptation.plan import plan_training
from train.adaptation.words import shortlist_with
from train.metrics.bleu_chrf import bleu, chrf, measure
from train.run import run_training

logger = logging.getLogger(__name__)

SIGNIFICANCE = 0.05  # a gain with a higher p-value may be chance

# Takes a model and a document's sentences, and translates them as a server would.
Serve = Callable[[str | Path, Sequence[str]], list[str]]


@dataclass(frozen=True)
class Adaptation:
    split: Split
    base: str  # a model's full name
    languages: tuple[str, str]
    output: Path
    effort: float
    hardware: Hardware
    serve: Serve

    def run(self) -> dict[str, Any]:
        """Continues from where an earlier call was interrupted."""
        base = load_checkpoint(locate(self.base))
        if not any(direction.pair == "-".join(self.languages) for direction in base.manifest.directions):
            raise InputError(f"{self.base} does not translate {'-'.join(self.languages)}. Name another --model.")
        ancestor = base.manifest.origin.get(ADAPTED_FROM, self.base)
        with work_folder(self.output) as work:
            plan = plan_training(self.split, base, self.base, self.languages, work, self.effort, self.hardware)
            subwords = base.subwords
            del base  # training loads it again
            logger.info(
                f"Adapting {self.base} on {len(plan.learnt):,} pairs, and holding out {len(self.split.held_out)}. "
                f"Skipped: {in_words(plan.skipped) or 'none'}. If this is interrupted, the same command resumes it."
            )
            before = self._translations_before(work)
            run_training(plan.recipe, locate, resume=True)
            trained = work / "last"  # `best` would have been chosen on the held-out pairs
            bundle = open_bundle(trained)
            if SHORTLIST in subwords.files:
                shortlist = {SHORTLIST: shortlist_with(plan.learnt, subwords)}
                bundle = replace(bundle, subwords=Subwords(bundle.subwords.files | shortlist))
            origin = {ADAPTED_FROM: ancestor, "pairs": len(plan.learnt), "step": bundle.manifest.origin["step"]}
            publish(_with_origin(bundle, origin), self.output)
            logger.info("Scoring the new model")
            after = self.serve(self.output, self._sources)
            scores = _compare(before, after, [entry.target for entry in self.split.held_out])
            if scores["verdict"] == "worse":  # whoever loads it is warned
                lost = round(scores["before"]["chrf"] - scores["after"]["chrf"], 2)
                publish(_with_origin(bundle, origin | {LOST_CHRF: lost}), self.output)
            write_held_out(self.split.held_out, before, after, self.output)
        names = {"model": str(self.output), "base": self.base, "translations": str(self.output / HELD_OUT)}
        counts = {"trained": len(plan.learnt), "held_out": len(before), "unread": plan.unread}
        return {**names, **scores, **counts, "skipped": dict(plan.skipped)}

    @property
    def _sources(self) -> list[str]:
        return [entry.source for entry in self.split.held_out]

    def _translations_before(self, work: Path) -> list[str]:
        bundle = locate(self.base).bundle
        key = json.dumps([self.base, bundle and read_manifest(bundle).files, self._sources], default=str)
        path = work / f"before-{hashlib.sha256(key.encode()).hexdigest()[:16]}.json"
        if not path.exists():
            logger.info("Scoring the base")
            write_text(path, json.dumps(self.serve(self.base, self._sources)))
        translations: list[str] = json.loads(path.read_bytes())
        return translations


def _with_origin(bundle: Bundle, origin: dict[str, Any]) -> Bundle:
    return replace(bundle, manifest=bundle.manifest.model_copy(update={"origin": origin}))


def _compare(before: list[str], after: list[str], references: list[str]) -> dict[str, Any]:
    (old, new), bleus = (measure(metric(references), [before, after]) for metric in (chrf, bleu))
    assert new.p_value is not None
    is_clear = new.score > old.score and new.p_value < SIGNIFICANCE
    return {
        "before": {"chrf": old.score, "s_bleu": bleus[0].score},
        "after": {"chrf": new.score, "s_bleu": bleus[1].score},
        "p_value": new.p_value,
        "verdict": "better" if is_clear else "worse" if new.score < old.score else "unclear",
    }
