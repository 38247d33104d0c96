"""Check a student's function, and offer a hint and the worked solution."""

import difflib
import html
import inspect
import pkgutil
from functools import cache
from importlib import import_module

from mlcore.classroom import answers
from mlcore.classroom.marking import Exercise, Function, mark
from mlcore.classroom.outputs import as_html, publish, publish_text
from mlcore.classroom.style import GUIDE, MODEL, TEST

BORDERS = {"not attempted": GUIDE, "right": MODEL, "wrong": TEST}


def check(attempt: Function, name: str | None = None) -> None:
    """Say whether `attempt` solves the exercise that it is named after, or the exercise `name`."""
    if not callable(attempt):
        raise ValueError("Pass the function itself, without calling it: check(my_function).")
    exercise = find(name or attempt)
    verdict = mark(exercise, attempt)
    body = as_html(verdict.message) + (_code(verdict.evidence) if verdict.evidence else "")
    if verdict.status != "right":
        body += _folded("Hint", as_html(exercise.hint))
    body += _folded("Solution", _code(inspect.getsource(exercise.solution)))
    style = f"border-left:5px solid {BORDERS[verdict.status]};padding:4px 12px"
    plain = f"{verdict.message}\n{verdict.evidence}".strip()
    publish({"text/html": f'<div style="{style}">{body}</div>', "text/plain": plain})


def hint(exercise: Function | str) -> None:
    """Show the hint for an exercise, given your function or its name."""
    publish_text(find(exercise).hint)


def solution(exercise: Function | str) -> None:
    """Print the function that `check` compares yours with."""
    print(inspect.getsource(find(exercise).solution))


def find(exercise: Function | str) -> Exercise:
    """The exercise with this name, or with this function's name."""
    name = exercise if isinstance(exercise, str) else getattr(exercise, "__name__", "")
    if name not in all_exercises():
        nearest = difflib.get_close_matches(name, all_exercises(), n=1, cutoff=0)[0]
        raise ValueError(
            f"There is no exercise named {name!r}. Keep the name that the lesson gave the "
            f"function, or say which exercise it is for: check(my_function, {nearest!r})."
        )
    return all_exercises()[name]


@cache
def all_exercises() -> dict[str, Exercise]:
    """The `EXERCISES` of every module in `answers`, by name."""
    found: dict[str, Exercise] = {}
    for module in pkgutil.iter_modules(answers.__path__):
        for exercise in import_module(f"{answers.__name__}.{module.name}").EXERCISES:
            if found.setdefault(exercise.solution.__name__, exercise) is not exercise:
                raise ValueError(f"Two exercises are named {exercise.solution.__name__}.")
    return found


def _folded(summary: str, body: str) -> str:
    title = f'<summary style="cursor:pointer;font-size:15px">{summary}</summary>'
    return f"<details>{title}{body}</details>"


def _code(text: str) -> str:
    return f'<pre style="margin:6px 0">{html.escape(text)}</pre>'
