"""Checks the GPU path's translations, and measures its speed. Nothing is downloaded.

    python -m benchmarks.gpu equality [--model NAME_OR_FOLDER]...
    python -m benchmarks.gpu speed

The exit status is 1 if translations differ, or if the speed misses its target.
"""

import argparse
import sys

import torch

from nmt.runtime.placement import Hardware, place


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=["equality", "speed"])
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--model", action="append", default=[], help="a real model, whose translations to check too")
    parser.add_argument("--small", action="store_true", help="toy sizes, to try the benchmark itself on a CPU")
    arguments = parser.parse_args()

    placement = place(Hardware(runtime="torch", device=arguments.device, threads=1))
    name = "CPU" if placement.device == "cpu" else torch.cuda.get_device_name(placement.device)
    print(f"{name}, PyTorch {torch.__version__}\n")
    if arguments.part == "equality":
        from benchmarks.gpu.equality import compare_translations

        return int(not compare_translations(placement, arguments.model, small=arguments.small))
    from benchmarks.gpu.speed import compare_speed

    return int(not compare_speed(placement, small=arguments.small))


if __name__ == "__main__":
    sys.exit(main())
