"""Public corpora that may lie beside the checkout. Tests that read them skip when they do not."""

from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="no corpora beside the checkout")
