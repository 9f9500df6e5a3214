"""The number of cores that this process can use, by its affinity and by the CPU quota of its container or service."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

OWN_GROUPS, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
_QUOTA_FILES = {"": ["cpu.max"], "cpu": ["cpu.cfs_quota_us", "cpu.cfs_period_us"]}  # by controller: cgroup v2 and v1


def usable_cores() -> int:
    if sys.platform != "linux":
        return os.cpu_count() or 1
    return min([len(os.sched_getaffinity(0)), *map(math.ceil, _quotas())])


def _quotas() -> Iterator[float]:
    """The quotas in cores, of the process's control group and of each group above it."""
    for line in OWN_GROUPS.read_text().splitlines() if OWN_GROUPS.exists() else ():
        _, controllers, path = line.split(":", 2)
        group = PurePosixPath(path.lstrip("/"))
        for controller in _QUOTA_FILES.keys() & controllers.split(","):
            for folder in (group, *group.parents):
                files = [GROUPS / controller / folder / name for name in _QUOTA_FILES[controller]]
                with suppress(OSError, ValueError):  # a container sees only some groups, and "max" means no quota
                    quota, period = (int(number) for file in files for number in file.read_text().split())
                    if quota > 0:
                        yield quota / period
