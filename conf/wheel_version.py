"""The package's version: the release, and a digest of all that goes into the wheel.

pip skips a wheel whose version is the one installed, and installs any other, higher or lower.
The site offers a new wheel on every change, so each needs a version of its own.
"""

import hashlib
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
# The package is read and not imported, since NumPy is not yet installed when a wheel is built.
PACKAGE = (ROOT / "src/fourfold/__init__.py").read_text("utf-8")
[RELEASE] = re.findall(r'^__version__ = "(.+)"$', PACKAGE, re.MULTILINE)


def digest(root: Path) -> str:
    files = [root / "pyproject.toml", root / "README.md", root / "LICENSE"]
    files += [*root.glob("src/fourfold/**/*"), *root.glob("src/numcheck/**/*")]
    contents = {
        file.relative_to(root).as_posix(): file.read_bytes()
        for file in files
        if file.is_file() and "__pycache__" not in file.parts
    }
    return hashlib.sha256(repr(sorted(contents.items())).encode()).hexdigest()[:7]


# The letter keeps a digest that is all digits from being read as a number.
__version__ = f"{RELEASE}+h{digest(ROOT)}"
