"""What a lesson needs besides mathematics: figures, sliders and exercises."""

from mlcore.classroom.controls import new_sample, steps
from mlcore.classroom.exercises import check, hint, solution
from mlcore.classroom.explorer import explore
from mlcore.classroom.marks import (
    highlight,
    plot_boxes,
    plot_classes,
    plot_digits,
    plot_shades,
    shade_classes,
)
from mlcore.classroom.outputs import progress, show
from mlcore.classroom.style import CLASS_COLORS, GUIDE, MODEL, TEST, TRAIN, TRUTH, figure

__all__ = [
    "CLASS_COLORS",
    "GUIDE",
    "MODEL",
    "TEST",
    "TRAIN",
    "TRUTH",
    "check",
    "explore",
    "figure",
    "highlight",
    "hint",
    "new_sample",
    "plot_boxes",
    "plot_classes",
    "plot_digits",
    "plot_shades",
    "progress",
    "shade_classes",
    "show",
    "solution",
    "steps",
]
