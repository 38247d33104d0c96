"""An explorer's cell as people usually write it: a new figure for each move, under `interact`."""

from collections.abc import Callable
from typing import Any
from unittest.mock import patch

import ipywidgets as widgets
import matplotlib.pyplot as plt
from matplotlib_inline.backend_inline import set_matplotlib_formats

from mlcore.classroom import style
from mlcore.classroom.controls import make_controls


def under_interact(cell: str, names: dict[str, Any]) -> None:
    """Show `cell` with the same code, caches, controls, legend and pixel ratio as the explorer."""
    code = compile(cell, "cell", "exec")
    found: dict[str, Any] = {}

    def note(fig: Any, **controls: Any) -> Callable[[Any], None]:
        return lambda function: found.update(fig=fig, function=function, controls=controls)

    def pyplot_figure(size: tuple[float, float], dpi: float, **options: Any) -> Any:
        return plt.figure(figsize=size, dpi=dpi / style.PIXEL_RATIO, **options)

    def frame(**values: Any) -> None:
        with patch.object(style, "Panels", pyplot_figure):
            exec(code, names | {"explore": note})
        caption = found["function"](found["fig"].panels, **values)
        if marks := style.labelled_marks(found["fig"]):
            style.add_key(found["fig"], marks)
        plt.show()
        print(caption)

    plt.close(plt.figure())  # starts the inline backend, which would reset the format
    set_matplotlib_formats("retina")
    exec(code, names | {"explore": note})
    controls = make_controls(found["function"], found["controls"])
    widgets.interact(frame, **controls)
