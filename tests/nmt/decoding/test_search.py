import pytest
import torch

from nmt.decoding.search import TWIN_TOKENS, beam_search
from nmt.search_options import SearchOptions
from tests import tiny


def talkative(system):
    """Random weights that write EOS now and then, so that sentences finish at different steps."""
    model = tiny.checkpoint(**tiny.SYSTEMS[system] | {"output_bias": True})
    model.model.embedding.bias.data[model.subwords.target.eos] = 3.0
    return model


@torch.no_grad()
def uncached(model, given, written):
    """The log-probabilities [T, V] at each token of `written`, from one plain pass."""
    rows = ([given.source], [given.context], [given.prefix + written])
    logits = model.model(*map(tiny.tokens, rows))[0].logits()[0, len(given.prefix) :]
    logits[:, model.subwords.target.banned_ids(logits.shape[1])] = -torch.inf
    if (shortlist := model.subwords.shortlist(given.source, given.prefix)) is not None:
        logits[:, sorted(set(range(logits.shape[1])) - set(shortlist))] = -torch.inf
    return logits.log_softmax(-1)


def textbook_search(model, given, limit, options):
    """One sentence, no cache, and every candidate in a list."""
    eos, beams, finished = model.subwords.target.eos, [(0.0, [])], []
    for length in range(limit + 1):
        divisor, candidates = options.divisor(length + 1), []
        for total, tokens in beams:
            log_probs = uncached(model, given, [*tokens, eos])[-1].tolist()
            candidates += [(total + p, [*tokens, i]) for i, p in enumerate(log_probs) if length < limit or i == eos]
        candidates.sort(reverse=True)
        finished += [(s / divisor, t[:-1]) for s, t in candidates[: options.beam_size] if t[-1] == eos and length]
        beams = [candidate for candidate in candidates if candidate[1][-1] != eos][: options.beam_size]
        if options.prune:
            endings = [tokens[-TWIN_TOKENS:] for _, tokens in beams]
            unlike = [beam for place, beam in enumerate(beams) if endings[place] not in endings[:place]]
            beams = [beam for beam in unlike if beam[0] >= beams[0][0] - options.margin]
        if finished and (not beams or beams[0][0] / divisor <= max(finished)[0]):
            break
    return max(finished)


def search(engine, inputs, limits, options, task="translate"):
    goals = [engine.goal(task, given)._replace(limit=limit) for given, limit in zip(inputs, limits, strict=True)]
    found = dict(finished for step in engine.steps(task, inputs, goals, options) for finished in step.items())
    return [found[place] for place in range(len(inputs))]


@pytest.mark.parametrize("system", tiny.SYSTEMS)
@pytest.mark.parametrize(
    "options",
    [SearchOptions(), SearchOptions(beam_size=3, length_penalty=1.2, length_formula="plain", prune=False)],
    ids=["gnmt, pruned", "plain"],
)
def test_batched_and_cached_equals_single_and_uncached(system, options):
    model, limits = talkative(system), [17, 3, 14, 9, 12]
    inputs = tiny.inputs(model)
    for given, limit, found in zip(inputs, limits, search(tiny.engine(model), inputs, limits, options), strict=True):
        score, tokens = textbook_search(model, given, limit, options)
        assert found.tokens == tokens
        assert found.score == pytest.approx(score, abs=1e-3)
        each = uncached(model, given, tokens)[range(len(tokens)), tokens].tolist()
        assert found.log_probs == pytest.approx(each, abs=1e-3)


@pytest.mark.parametrize("system", tiny.SYSTEMS)
def test_search_score_equals_forced_decoding_score(system):
    model, options = tiny.checkpoint(**tiny.SYSTEMS[system]), SearchOptions()
    engine, inputs = tiny.engine(model), tiny.inputs(model)
    found = [future.result() for future in engine.search(inputs, options)]
    forced = engine.score([(given, hypothesis.tokens) for given, hypothesis in zip(inputs, found, strict=True)])
    for hypothesis, log_probs in zip(found, forced, strict=True):
        total = sum(log_probs.result().log_probs)
        assert hypothesis.alignment == log_probs.result().alignment[:-1]
        assert len(hypothesis.alignment) == len(hypothesis.tokens) * model.manifest.model.alignment_head
        assert hypothesis.score == pytest.approx(total / ((6 + len(hypothesis.tokens)) / 6) ** 0.6, abs=1e-3)


def test_beam_one_is_greedy():
    model = talkative("cascade")
    inputs, eos = tiny.inputs(model), model.subwords.target.eos
    found = search(tiny.engine(model), inputs, [20] * 5, SearchOptions(beam_size=1))
    for given, hypothesis in zip(inputs, found, strict=True):
        log_probs = uncached(model, given, [*hypothesis.tokens, eos])
        log_probs[0, eos] = -torch.inf  # the output is never empty
        likeliest = log_probs.argmax(1).tolist()
        assert likeliest[:-1] == hypothesis.tokens
        assert hypothesis.cut == (likeliest[-1] != eos)


@pytest.mark.parametrize("system", ["concat", "ssru"])
def test_greedy_search_finds_what_one_beam_finds(monkeypatch, system):
    model, limits, options = talkative(system), [17, 0, 14, 2, 12], SearchOptions(beam_size=1)
    engine, inputs = tiny.engine(model), tiny.inputs(model)
    firsts = [found.tokens[:1] for found in search(engine, inputs, limits, options)]
    inputs[2] = inputs[2]._replace(avoided=firsts[2])
    inputs[4] = inputs[4]._replace(prefix=[*inputs[4].prefix, *firsts[4]], begun=True)
    greedy = search(engine, inputs, limits, options)
    monkeypatch.setattr("nmt.decoding.engine.greedy_search", beam_search)
    for ours, theirs in zip(greedy, search(engine, inputs, limits, options), strict=True):
        assert (ours.tokens, ours.cut, ours.alignment) == (theirs.tokens, theirs.cut, theirs.alignment)
        assert [ours.score, *ours.log_probs] == pytest.approx([theirs.score, *theirs.log_probs], abs=1e-4)
    assert greedy[2].tokens[:1] != firsts[2]


@pytest.mark.parametrize("system", ["sentence", "ssru"])
def test_a_forced_prefix_is_continued(system):
    model, greedy = tiny.checkpoint(**tiny.SYSTEMS[system]), SearchOptions(beam_size=1)
    engine, given = tiny.engine(model), tiny.inputs(model)[0]
    [free] = search(engine, [given], [12], greedy)
    forced = search(engine, [given._replace(prefix=free.tokens[:n]) for n in (0, 1, 7)], [12, 11, 5], greedy)
    assert [hypothesis.tokens for hypothesis in forced] == [free.tokens, free.tokens[1:], free.tokens[7:]]


def test_output_is_bounded_by_the_source_and_by_the_positions():
    model = tiny.checkpoint(output_bias=True, positions="learned", max_positions=40)
    model.model.embedding.bias.data[model.subwords.target.eos] = -50
    inputs = [tiny.inputs(model)[0]._replace(source=[9] * length) for length in (4, 30)]
    found = [future.result() for future in tiny.engine(model).search(inputs, SearchOptions())]
    assert [(len(hypothesis.tokens), hypothesis.cut) for hypothesis in found] == [(20, True), (39, True)]


def test_finished_sentences_leave_the_batch_and_beams_share_their_memory(monkeypatch):
    model = tiny.checkpoint()
    engine, shapes = tiny.engine(model), []
    graphs = engine._loaded("translate").graphs
    step = graphs.step
    monkeypatch.setattr(graphs, "step", lambda i, state: shapes.append((i[0].shape, len(state[1]))) or step(i, state))
    search(engine, tiny.inputs(model)[:3], [1, 3, 2], SearchOptions())
    assert shapes == [((3, 1), 3), ((3, 4), 3), ((2, 4), 2), ((1, 4), 1)]


def test_dropped_beams_and_padding_cost_no_projections():
    def rows(options):
        model, seen = talkative("concat"), []
        model.model.embedding.output.weight.data *= 5  # sure of itself, as a trained model is
        for stack in (model.model.encoder, model.model.decoder):
            stack.layers[0].feed_forward.register_forward_pre_hook(lambda _, x: seen.append(x[0][..., 0].numel()))
        inputs = [given._replace(prefix=[]) for given in tiny.inputs(model)]
        search(tiny.engine(model), inputs, [3] * 5, options)
        assert seen[0] == sum(len(given.source) for given in inputs)
        return seen[2]

    assert rows(SearchOptions()) < rows(SearchOptions(prune=False)) == 20


def test_a_translation_that_is_begun_may_end_at_once():
    model = tiny.checkpoint(output_bias=True)
    model.model.embedding.bias.data[model.subwords.target.eos] = 50
    given = tiny.inputs(model)[0]._replace(prefix=[9])
    found = tiny.engine(model).search([given, given._replace(begun=True)], SearchOptions())
    assert [len(future.result().tokens) for future in found] == [1, 0]
