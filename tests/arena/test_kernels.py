import subprocess
import sys
from pathlib import Path


def test_a_cached_kernel_follows_an_edit_to_another_file(workspace):
    Path("plugin").mkdir()
    Path("plugin/__init__.py").touch()
    Path("plugin/outer.py").write_text(
        "from arena.kernels import kernel\nfrom plugin.inner import FACTOR\n"
        "@kernel('i8(i8)')\ndef scale(x): return FACTOR * x"
    )
    code = "from plugin.outer import scale; print(scale(7), len(scale.stats.cache_hits))"
    outputs = []
    for factor in (2, 2, 3):
        Path("plugin/inner.py").write_text(f"FACTOR = {factor}")
        outputs.append(subprocess.check_output([sys.executable, "-B", "-c", code], text=True))
    assert outputs == ["14 0\n", "14 1\n", "21 0\n"]
