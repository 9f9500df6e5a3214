"""The learning rate at each step."""

import math

from train.recipe import Training


def learning_rate(config: Training, step: int, last_step: int, width: int) -> float:
    """Steps count from 1. Every schedule first rises linearly for `warmup_steps`."""
    warmup = max(1, config.warmup_steps)
    peak = config.rate / math.sqrt(width * warmup) if config.schedule == "noam" else config.rate
    if step <= warmup:
        return peak * step / warmup
    if config.schedule == "constant":
        return peak
    if config.schedule == "linear":
        return peak * (last_step + 1 - step) / (last_step + 1 - warmup)
    return peak * math.sqrt(warmup / step)
