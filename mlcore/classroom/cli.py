"""The `mlcore` command."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from mlcore.classroom import coursework

JUPYTER_DEFAULTS = Path(__file__).parent / "jupyter"
DEFAULT_FOLDER = Path("coursework")


def main(arguments: list[str] | None = None) -> None:
    """Run the command line."""
    parser = argparse.ArgumentParser(prog="mlcore", description="An interactive Jupyter course.")
    parser.add_argument("--version", action="version", version=version("mlcore-course"))
    lab = parser.add_subparsers(dest="command", required=True).add_parser(
        "lab",
        allow_abbrev=False,
        help="open the course in JupyterLab",
        description="Copy the lessons that FOLDER lacks, and open JupyterLab on the start page. "
        "Your files are never overwritten. Other flags, such as --port=9000, go to Jupyter.",
    )
    lab.add_argument(
        "folder", nargs="?", type=Path, metavar="FOLDER", help=f"default: {DEFAULT_FOLDER}"
    )
    lab.add_argument(
        "--fresh",
        action="append",
        default=[],
        metavar="LESSON",
        help="put a new copy of this lesson beside yours and open it; part of its name will do",
    )
    lab.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    options, for_jupyter = parser.parse_known_args(_attach_values(arguments or sys.argv[1:]))

    folder = (options.folder or DEFAULT_FOLDER).expanduser()
    try:
        page = prepare(folder, options.fresh)
    except ValueError as error:
        lab.error(str(error))
    except OSError as error:
        lab.error(f"The lessons cannot be put in {folder}: {error}. Name another folder.")
    if not options.copy_only:
        open_lab(folder, page, for_jupyter)


def prepare(folder: Path, fresh: list[str]) -> Path:
    """Bring `folder` up to date, say what was done, and return the page to open."""
    wanted = [coursework.find_lesson(part) for part in fresh]
    page = folder / coursework.START_PAGE
    if copied := coursework.copy_missing(folder):
        print(f"Copied {len(copied)} lesson(s) into {folder.resolve()}")
    for lesson in wanted:
        page = coursework.copy_fresh(lesson, folder)
        print(f"Your fresh copy is {page}.")
    for lesson in coursework.outdated(folder):
        problem = "has a newer version" if coursework.copied_from(folder / lesson) else "is damaged"
        print(
            f"{lesson.as_posix()} {problem}. Your copy is untouched. "
            f"For a fresh one beside it, run:\n  {_fresh_command(folder, lesson)}"
        )
    return page


def open_lab(folder: Path, page: Path, flags: list[str]) -> None:
    """Run JupyterLab in this process, so that Ctrl-C reaches it on every system."""
    paths = [os.environ.get("JUPYTER_CONFIG_PATH"), str(JUPYTER_DEFAULTS)]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))
    # The kernel would send each slider value back, for other tabs that show the same notebook.
    os.environ.setdefault("JUPYTER_WIDGETS_ECHO", "0")
    from jupyterlab.labapp import LabApp  # slow to import

    print("Starting JupyterLab. Press Ctrl-C here twice to stop it.", flush=True)
    if not any("default_url" in flag for flag in flags):
        flags = [*flags, f"--LabApp.default_url=/lab/tree/{page.relative_to(folder).as_posix()}"]
    os.chdir(folder)
    LabApp.launch_instance(flags)


def _attach_values(arguments: list[str]) -> list[str]:
    """Write `--port 9000` as `--port=9000`, or argparse would take the 9000 for FOLDER."""
    switches = {"--copy-only", "--no-browser", "--allow-root", "--debug", "--help", "--version"}
    joined: list[str] = []
    for word in arguments:
        flag = joined[-1] if joined else ""
        if flag.startswith("--") and "=" not in flag and flag not in switches and word[:1] != "-":
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _fresh_command(folder: Path, lesson: Path) -> str:
    """A command that works when pasted, though `make lab` leaves `mlcore` off the PATH."""
    program = ["mlcore"] if shutil.which("mlcore") else [sys.executable, "-m", "mlcore"]
    words = [*program, "lab", str(folder), "--fresh", lesson.with_suffix("").as_posix()]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
