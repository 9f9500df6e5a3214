"""Our packages have common names, so a user's own `train.py` or `export.py` would be found before them."""

import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path

ROOT = Path(__file__).parents[1]


def claim(name: str) -> None:
    """Import the package that lies beside this one, wherever the search path would lead."""
    spec = PathFinder.find_spec(name, [str(ROOT)])
    if spec is None or spec.loader is None or spec.origin is None:
        raise ImportError(f"docnmt's package {name} is missing from {ROOT}. Install docnmt again.")
    if name not in sys.modules:
        sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    elif Path(found := sys.modules[name].__file__ or name).resolve() != Path(spec.origin).resolve():
        raise ImportError(f"docnmt has a package called {name}, and {found} has taken that name. Rename it.")


for package in ("nmt", "export", "train"):
    claim(package)
