"""Every task of the project. Plain `nox` runs lint, types, tests and docs."""

import json
import shutil
import sys
import venv
from itertools import chain
from pathlib import Path

import nox

nox.options.sessions = ["lint", "types", "tests", "docs"]
# nox would give each session a gigabyte of the same libraries, so they share one environment.
nox.options.default_venv_backend = "none"
SHARED = Path(".nox/shared").resolve()
PYTHON = SHARED / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

PINS = "conf/constraints.txt"
PROJECT = nox.project.load_toml("pyproject.toml")
OLDEST_PYTHON = PROJECT["project"]["requires-python"].removeprefix(">=")
NEWEST_PYTHON = "3.14"
BIOME = "@biomejs/biome@2.6.12"
SPHINX = ["-c", "conf", "-d", "build/doctrees", "docs", "build/html"]
# A worker keeps to neighbouring tests, which share fixtures, until it has none left.
PARALLEL = ["-n", "auto", "--dist", "worksteal"]
# The models are tiny, so threads of their own only slow down jobs that run side by side.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def python(session: nox.Session, *arguments: str, silent: bool = False) -> None:
    session.run(PYTHON, *arguments, env=ONE_THREAD, silent=silent)


def install(session: nox.Session, *groups: str, project: str | None = ".[docs]") -> None:
    """Add to the shared environment. pip is slow to do nothing, so it waits for a change."""
    if not PYTHON.exists():
        venv.create(SHARED, clear=True, symlinks=sys.platform != "win32", with_pip=True)
    packages = nox.project.dependency_groups(PROJECT, *groups)
    packages += ("-e", project) if project else ()
    receipt = SHARED / "installed.json"
    done = json.loads(receipt.read_bytes()) if receipt.exists() else {}
    settings = f"{SHARED} {PROJECT} {Path(PINS).read_text('utf-8')}"
    served = done.get(settings, [])
    if session.name not in served:
        python(session, "-m", "pip", "install", "--no-compile", "-c", PINS, *packages, silent=True)
        receipt.write_text(json.dumps({settings: [*served, session.name]}), "utf-8")


def build_site(session: nox.Session, *options: str) -> None:
    # Sphinx forks its workers. Windows cannot, and the system libraries of macOS may crash on it.
    jobs = "auto" if sys.platform == "linux" else "1"
    python(session, "-m", "sphinx", "-W", "-j", jobs, *SPHINX, *options)


@nox.session
def lint(session: nox.Session) -> None:
    """Check the style of all code."""
    install(session, "lint", project=None)
    python(session, "-m", "ruff", "check")
    python(session, "-m", "ruff", "format", "--check")


@nox.session
def javascript(session: nox.Session) -> None:
    """Lint the site's scripts. This needs Node.js."""
    session.run("npx", "--yes", BIOME, "lint", "--error-on-warnings", "--config-path=conf", "src")


@nox.session
def types(session: nox.Session) -> None:
    """Check the types of src/."""
    install(session, "types")
    python(session, "-m", "mypy")


@nox.session
def tests(session: nox.Session) -> None:
    """Test both packages."""
    install(session, "tests")
    python(session, "-m", "pytest", *PARALLEL, *session.posargs)


@nox.session(python=[OLDEST_PYTHON, NEWEST_PYTHON], venv_backend="venv")
def versions(session: nox.Session) -> None:
    """Run the tests on the oldest and the newest supported Python, which must be on the PATH."""
    tools = nox.project.dependency_groups(PROJECT, "tests")
    session.install("--no-compile", "-c", PINS, "-e", ".[docs]", *tools)
    session.run("pytest", *PARALLEL, *session.posargs, env=ONE_THREAD)


@nox.session(venv_backend="venv", reuse_venv=True)
def torch(session: nox.Session) -> None:
    """Run the tensor tests on real PyTorch, which is too large for the default run."""
    session.install("--no-compile", "-c", PINS, "-e", ".", "pytest")
    session.install("--no-compile", *session.posargs or ["torch"])  # it needs newer than the pins
    session.run("python", "-c", "import torch")  # or the tests would fall back on their stand-in
    session.run("pytest", "--noconftest", "tests/fourfold/test_tensors.py")


@nox.session(venv_backend="venv")
def lowest(session: nox.Session) -> None:
    """Test both packages on the oldest Python and the lowest versions that are declared."""
    if not sys.version.startswith(f"{OLDEST_PYTHON}."):
        session.skip(f"run nox with Python {OLDEST_PYTHON}, for which the old versions have wheels")
    extras = PROJECT["project"]["optional-dependencies"]
    declared = [*PROJECT["project"]["dependencies"], *chain(*extras.values())]
    floors = [needed.replace(">=", "==") for needed in declared if ">=" in needed]
    tools = nox.project.dependency_groups(PROJECT, "tests")
    session.install("--no-compile", ".[plot]", *floors, *tools)
    session.run("pytest", *PARALLEL, "tests/fourfold", "tests/numcheck", env=ONE_THREAD)


@nox.session
def docs(session: nox.Session) -> None:
    """Build the site and check every number in it."""
    install(session)
    build_site(session, *session.posargs)
    session.log(f"Open {Path('build/html/index.html').resolve()}")


@nox.session
def page(session: nox.Session) -> None:
    """Check the pages named after `--`. With `--fix`, rewrite their outputs and bound digits."""
    install(session)
    session.chdir(session.invoked_from)
    python(session, "-m", "numcheck", *session.posargs)


@nox.session
def links(session: nox.Session) -> None:
    """Check that every link to another site still works."""
    install(session)
    folders = ["-c", "conf", "-d", "build/links/doctrees", "docs", "build/links"]
    patience = ["-D", "linkcheck_retries=3", "-D", "linkcheck_anchors=0"]
    python(session, "-m", "sphinx", "-b", "linkcheck", *patience, *folders, *session.posargs)


@nox.session
def literals(session: nox.Session) -> None:
    """List every number that is exempt from checking."""
    install(session)
    build_site(session, "-D", "numcheck_list_literals=1")


@nox.session
def inputs(session: nox.Session) -> None:
    """List every number that the text declares as an input, with its source."""
    install(session)
    build_site(session, "-D", "numcheck_list_inputs=1")


@nox.session
def addresses(session: nox.Session) -> None:
    """At a release, add the site's pages and anchors to those that must keep working."""
    install(session)
    shutil.rmtree("build/html", ignore_errors=True)  # it may hold pages that were never released
    build_site(session)
    python(session, "-m", "fourfold_site.addresses.released", "build/html", "conf/released.toml")


@nox.session
def serve(session: nox.Session) -> None:
    """Preview the site while writing, with the checks on."""
    install(session, "serve")
    watch = ["--watch", "src", "--watch", "conf", "--re-ignore", "__pycache__"]
    reuse = ["-D", "numcheck_reuse_unless_changed=.,../src,../docs/data,../tests/simulations"]
    python(session, "-m", "sphinx_autobuild", *watch, *reuse, *SPHINX, *session.posargs)


@nox.session
def browser(session: nox.Session) -> None:
    """Test the built site in Chromium, and run all that it offers to copy or download."""
    install(session, "browser")
    options = [option for option in session.posargs if option != "--no-build"]
    if options == list(session.posargs):
        build_site(session)
    python(session, "-m", "pytest", *PARALLEL, "tests/site", *options)


@nox.session
def mutate(session: nox.Session) -> None:
    """Break each number, comparison and formula, and confirm that the build notices."""
    install(session)
    python(session, "tests/mutation/mutate.py", *session.posargs)


@nox.session
def simulate(session: nox.Session) -> None:
    """Measure how well the methods work: every study, or those named after `--`."""
    install(session, project=".")
    session.chdir("tests")
    python(session, "-m", "simulations", *session.posargs)


@nox.session
def bench(session: nox.Session) -> None:
    """Measure speed and memory beside the peers."""
    install(session, "bench")
    python(session, "-u", "tests/benchmarks/bench.py", *session.posargs)


@nox.session(venv_backend="venv", reuse_venv=True)
def pin(session: nox.Session) -> None:
    """Pin any new dependency, for each supported Python. `-- --upgrade` moves every pin up."""
    session.install("uv")
    groups = [f"--group={group}" for group in PROJECT["dependency-groups"]]
    wanted = ["pyproject.toml", "--all-extras", *groups, f"--python-version={OLDEST_PYTHON}"]
    output = ["--universal", "--no-header", "--no-annotate", "-o", PINS]
    session.run("uv", "pip", "compile", "-q", *wanted, *output, *session.posargs)
