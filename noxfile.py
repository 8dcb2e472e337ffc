"""Every task of the project. Plain `nox` runs lint, types, tests and docs."""

from pathlib import Path

import nox

nox.options.sessions = ["lint", "types", "tests", "docs"]
nox.options.reuse_venv = "yes"

PINS = "conf/constraints.txt"
PROJECT = nox.project.load_toml("pyproject.toml")
SPHINX = ["-c", "conf", "-d", "build/doctrees", "docs", "build/html"]
# The models are tiny, so threads of their own only slow down jobs that run side by side.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def install(session: nox.Session, *groups: str, project: str | None = ".[docs]") -> None:
    tools = nox.project.dependency_groups(PROJECT, *groups)
    session.install("-c", PINS, *tools, *(["-e", project] if project else []))


def build_site(session: nox.Session, *options: str) -> None:
    session.run("sphinx-build", "-W", "-j", "auto", *SPHINX, *options, env=ONE_THREAD)


@nox.session
def lint(session: nox.Session) -> None:
    """Check the style of all code."""
    install(session, "lint", project=None)
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")


@nox.session
def types(session: nox.Session) -> None:
    """Check the types of src/."""
    install(session, "types")
    session.run("mypy")


@nox.session
def tests(session: nox.Session) -> None:
    """Test both packages."""
    install(session, "tests")
    session.run("pytest", "-n", "auto", *session.posargs, env=ONE_THREAD)


@nox.session
def docs(session: nox.Session) -> None:
    """Build the site and check every number in it."""
    install(session)
    build_site(session, *session.posargs)
    session.log(f"Open {Path('build/html/index.html').resolve()}")


@nox.session
def literals(session: nox.Session) -> None:
    """List every number that is exempt from checking."""
    install(session)
    build_site(session, "-D", "numcheck_list_literals=1")


@nox.session
def serve(session: nox.Session) -> None:
    """Preview the site while writing, with the checks on."""
    install(session, "serve")
    watch = ["--watch", "src", "--watch", "conf", "--re-ignore", "__pycache__"]
    reuse = ["-D", "numcheck_reuse_unless_changed=.,../src,../docs/data"]
    session.run("sphinx-autobuild", *watch, *reuse, *SPHINX, *session.posargs, env=ONE_THREAD)


@nox.session
def browser(session: nox.Session) -> None:
    """Test the built site in Chromium, and run all that it offers to copy or download."""
    install(session, "browser")
    build_site(session)
    session.run("pytest", "-n", "auto", "tests/site", *session.posargs, env=ONE_THREAD)


@nox.session
def mutate(session: nox.Session) -> None:
    """Break each number and formula, and confirm that the build notices."""
    install(session)
    session.run("python", "tests/mutation/mutate.py", *session.posargs, env=ONE_THREAD)


@nox.session
def simulate(session: nox.Session) -> None:
    """Measure how well the intervals, comparisons and promises work."""
    install(session, project=".")
    session.run("python", "tests/simulations/studies.py", env=ONE_THREAD)


@nox.session
def bench(session: nox.Session) -> None:
    """Measure speed and memory beside the peers."""
    install(session, "bench")
    session.run("python", "-u", "tests/benchmarks/bench.py")


@nox.session
def pin(session: nox.Session) -> None:
    """Pin the newest version of every dependency, for each supported Python."""
    session.install("uv")
    groups = [f"--group={group}" for group in PROJECT["dependency-groups"]]
    options = ["--universal", "--python-version=3.11", "--no-header", "--no-annotate", "--upgrade"]
    session.run(
        "uv",
        "pip",
        "compile",
        "-q",
        "pyproject.toml",
        "--all-extras",
        *groups,
        *options,
        "-o",
        PINS,
    )
