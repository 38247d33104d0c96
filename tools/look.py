"""Save each explorer at every stop of the sweep: `python -m tools.look LESSON FOLDER`."""

import argparse
import textwrap
import time
from pathlib import Path
from statistics import median

from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from mlcore.classroom.explorer import Explorer
from tools.notebooks import matching_scripts
from tools.sweep import moved, moves, running

TILE_WIDTH, LABEL_HEIGHT, COLUMNS = 620, 52, 3


def contact_sheet(explorer: Explorer) -> tuple[Image.Image, list[float]]:
    """All the frames with their captions, and the seconds that each single move took."""
    font = ImageFont.truetype(findfont("DejaVu Sans"), 12)
    height = TILE_WIDTH * explorer.picture.height // explorer.picture.width
    start_values = {name: control.value for name, control in explorer.controls.items()}
    shown = [{}, *(move for move in moves(explorer) if not move.items() <= start_values.items())]
    rows = -(-len(shown) // COLUMNS)
    sheet = Image.new("RGB", (COLUMNS * TILE_WIDTH, rows * (height + LABEL_HEIGHT)), "#eeeeee")
    seconds = []
    for number, move in enumerate(shown):
        left, top = number % COLUMNS * TILE_WIDTH, number // COLUMNS * (height + LABEL_HEIGHT)
        start = time.perf_counter()
        with moved(explorer, move):
            seconds += [time.perf_counter() - start] * (len(move) == 1)
            sheet.paste(explorer.picture.resize((TILE_WIDTH - 6, height)), (left, top))
            label = textwrap.fill(f"{move or 'first frame'}: {explorer.caption}", 92)
            ImageDraw.Draw(sheet).text((left + 4, top + height + 2), label, "black", font)
    return sheet, seconds


def main() -> None:
    """Write one picture for each explorer, and print its frame times in the kernel."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lesson", help="part of a lesson's path")
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for script in matching_scripts([options.lesson]):
        with running(script) as lesson:
            for explorer in lesson.explorers:
                sheet, seconds = contact_sheet(explorer)
                sheet.save(
                    path := options.folder / f"{script.stem}-{explorer.function.__name__}.png"
                )
                print(
                    f"{path}: median {1000 * median(seconds):.0f} ms, slowest "
                    f"{1000 * max(seconds):.0f} ms, {explorer.stage.full_redraws} full redraw(s)"
                )


if __name__ == "__main__":
    main()
