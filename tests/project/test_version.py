"""A changed wheel has a changed version, so that pip installs it."""

import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

import fourfold

ROOT = Path(__file__).parents[2]


@pytest.fixture
def wheel(tmp_path):
    """Build the wheel of a copy of the project, with a file added."""

    def build(name, file):
        clone = tmp_path / name
        for folder in ("src", "conf"):
            shutil.copytree(ROOT / folder, clone / folder)
        for top in ("pyproject.toml", "README.md", "LICENSE"):
            shutil.copy(ROOT / top, clone)
        (clone / file).parent.mkdir(exist_ok=True)
        (clone / file).write_text(name, "utf-8")
        return Path(next(WheelBuilder(str(clone)).build(versions=["standard"])))

    return build


def test_the_package_its_wheel_and_the_changelog_name_one_release(wheel):
    assert wheel("a", "docs/page.md").name.startswith(f"fourfold-{fourfold.__version__}+h")
    newest = (ROOT / "docs/changelog.md").read_text("utf-8").split("\n## ")[1].splitlines()[0]
    assert f"`{fourfold.__version__}`" in newest


def test_what_stays_out_of_the_wheel_leaves_its_version(wheel):
    assert wheel("a", "docs/page.md").name == wheel("b", "src/fourfold/__pycache__/x.pyc").name
    assert wheel("c", "docs/page.md").name == wheel("d", "src/fourfold_site/added.py").name


def test_pip_installs_a_changed_wheel_whichever_way_the_versions_sort(wheel, tmp_path):
    wheels = {name: wheel(name, "src/fourfold/added.py") for name in "ab"}
    venv.create(tmp_path / "env")
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "env", "install"]
    for name in "aba":
        subprocess.run([*pip, "--no-deps", "--no-index", "--no-compile", wheels[name]], check=True)
        [added] = tmp_path.glob("env/[Ll]ib/**/fourfold/added.py")
        assert added.read_text("utf-8") == name
