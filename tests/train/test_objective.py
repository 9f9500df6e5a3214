import numpy as np
import pytest
import torch
from torch.nn import functional

from nmt.decoding.inputs import ContextBuilder
from tests import tiny
from train.batches import Batches
from train.encoded import EncodedCorpus, encode_examples
from train.examples.sampling import Example
from train.objective import Objective
from train.recipe import Training


@pytest.fixture
def batch(tmp_path):
    """Of a concat model with a target prefix: one example with a pronoun in focus, and one alone."""
    model = tiny.checkpoint(**tiny.SYSTEMS["concat"])
    examples = [Example(tiny.DOCUMENT[:1], tiny.DOCUMENT[1], [(0, 3)]), Example((), tiny.DOCUMENT[3])]
    encode_examples(examples, [], model.subwords, tmp_path)
    builder = ContextBuilder.of(model.manifest, model.subwords, model.manifest.directions[0])
    batches = Batches(EncodedCorpus(tmp_path), builder, Training(), seed=1)
    assert sorted(np.concatenate(batches.plan(0))) == [1, 2]  # the context is not learnt itself
    return batches.load(np.array([1, 2]), 0, torch.device("cpu"))


def test_anchored_tokens_follow_the_base_and_focused_ones_the_reference(batch):
    model, base = tiny.checkpoint(**tiny.SYSTEMS["concat"]).model, tiny.checkpoint().model
    pieces = tiny.subwords().target
    assert pieces.decode(batch.target.ids[batch.focus].tolist()) == "Sie"

    expected = 0
    for row, (source, target) in enumerate([tiny.DOCUMENT[1], tiny.DOCUMENT[3]]):
        x, y = (tiny.tokens([[*pieces.encode(text), pieces.eos]]) for text in (source, target))
        wanted = base.translation(x, x, y).logits()[0].log_softmax(-1)
        own = slice(batch.forced[row], batch.target.lengths[row])
        got = model.translation(*batch[:3]).logits()[row, own].log_softmax(-1)
        focused = 3 * functional.nll_loss(got, y.ids[0], reduction="none")
        expected += torch.where(batch.focus[row, own], focused, (wanted.exp() * (wanted - got)).sum(-1)).sum()
    objective = Objective(model, Training(anchor=1, focus_weight=3), 0, base).eval()
    torch.testing.assert_close(objective(batch)[0], expected)


def test_a_cascade_reconstructs_its_share_of_a_batch(batch):
    model = tiny.checkpoint(**tiny.SYSTEMS["cascade-full"]).model
    batch = batch._replace(context=batch.alone)
    half, whole = (Objective(model, Training(reconstructed=share), 0).eval() for share in (0.5, 1))
    first = batch.rows(slice(1))
    torch.testing.assert_close(half(batch), torch.stack([whole(batch)[0], whole(first)[1]]))
    assert half.counts(batch).tolist() == [whole.counts(batch)[0], whole.counts(first)[1]]
    none = Objective(model, Training(reconstructed=0), 0).eval()
    torch.testing.assert_close(none(batch), whole(batch)[:1])
    assert (none.counts(batch).tolist(), none.loss_weights) == ([whole.counts(batch)[0]], [1])
