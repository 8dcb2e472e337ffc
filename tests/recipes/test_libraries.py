"""The recipes load their libraries on first use."""

import subprocess
import sys

import pytest

from fourfold.recipes.libraries import require


def test_a_missing_library_gives_the_command_that_installs_it():
    with pytest.raises(ModuleNotFoundError, match=r"needs absent, .*: pip install absent$"):
        require("absent.part")
    with pytest.raises(ModuleNotFoundError, match=r": pip install not-here$"):
        require("absent", install="not-here")


def test_a_broken_library_keeps_its_own_error(tmp_path, monkeypatch):
    (tmp_path / "broken.py").write_text("import absent", "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ModuleNotFoundError, match="No module named 'absent'"):
        require("broken")


def test_plots_say_how_to_install_their_library_too():
    code = "import sys; sys.modules['matplotlib'] = None; import fourfold.plot"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8")
    assert ran.stderr.strip().endswith("pip install matplotlib")


def test_importing_the_recipes_loads_no_library():
    code = """
import sys, fourfold
assert "fourfold.recipes" not in sys.modules
before = {name.split(".")[0] for name in sys.modules}
import fourfold.recipes
print({name.split(".")[0] for name in sys.modules} - before - sys.stdlib_module_names)
"""
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8")
    assert ran.stdout == "set()\n", ran.stderr
