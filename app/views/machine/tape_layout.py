"""Where each cell goes: both tapes on one line, which folds in two, and then leaves gaps, as they grow."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QRectF

LARGEST = 120
SMALLEST_UNFOLDED = 36
SMALLEST = 21
WORK_WIDTH = 50
BELOW = 52  # addresses, names and captions
ABOVE = 44  # the pointer and the arrows
ROW_CELL = 36
FEWEST_ACROSS = 5.5  # a shorter tape leaves some of the width free


class TapeLayout(NamedTuple):
    cells: dict[int, QRectF]  # also the slot just past the program's end
    gaps: list[QRectF]
    folded: bool
    captions: Sequence[tuple[str, QRectF]] = ()  # of tapes in rows


class WorkTape(NamedTuple):
    """How many work cells get a place, and the most characters that one of them holds."""

    cells: int
    digits: int = 0

    @property
    def stretch(self) -> float:
        """How many times wider than usual each cell is."""
        return max(1.0, self.digits / 6)


@lru_cache(4)  # each frame asks again
def _widths(program: tuple[int, ...]) -> tuple[float, ...]:
    """In units of an ordinary cell, and with the slot past the end."""
    return (*(max(1.0, 0.27 * len(str(cell))) for cell in program), 0.5)


def widths_needed(program: tuple[int, ...], work: WorkTape) -> tuple[float, float, float]:
    """The least width for both tapes on one line, and for all of each on a line of its own."""
    units, work_units = sum(_widths(program)), work.cells * work.stretch
    return SMALLEST_UNFOLDED * (units + 1.1 * work_units + 0.3), SMALLEST * (units + 0.5), WORK_WIDTH * work_units


def most_scroll(width: float, work: WorkTape) -> int:
    return max(0, work.cells - int(width / (WORK_WIDTH * work.stretch)) + 2)


def lay_out(
    area: QRectF, program: tuple[int, ...], tape: WorkTape, focus: Collection[int], scroll: int, wide: bool = False
) -> TapeLayout:
    """`focus` is always shown. `scroll` moves a work tape that does not fit.

    `wide` cells use the width, even where there is not the height to keep them square.
    """
    widths, work, cell = _widths(program), tape.cells, 1.1 * tape.stretch
    unit = min(LARGEST, area.width() / (sum(widths) + cell * work + 0.3), area.height() - BELOW - ABOVE)
    layout = TapeLayout({}, [], False)
    if area.width() / (sum(widths) + cell * work + 0.3) >= SMALLEST_UNFOLDED:
        unit = height = max(unit, 24)
        if wide:
            unit = area.width() / max(FEWEST_ACROSS, sum(widths) + cell * work + 0.3)
        top = area.top() + (area.height() - height + ABOVE - BELOW) / 2 + 2
        x = area.center().x() - unit * (sum(widths) + cell * work + 0.3 * bool(work)) / 2
        x = _place(layout, range(-work, 0), [cell * unit] * work, x, top, height * 0.94) + 0.3 * unit * bool(work)
        _place(layout, range(len(widths)), [width * unit for width in widths], x, top, height * 0.94)
        return layout

    layout = TapeLayout({}, [], True)
    height = max(22.0, min(52, (area.height() - BELOW - ABOVE - 14) / 2))
    spare = max(0.0, area.height() - BELOW - ABOVE - 14 - 2 * height) / 3
    room = int(area.width() / (pitch := WORK_WIDTH * tape.stretch))
    nearest = -1 - min(scroll, most_scroll(area.width(), tape))
    shown = _shown(range(-work, 0), range(nearest, -work - 1, -1), focus, room)
    sizes = [WORK_WIDTH if address is None else pitch for address in shown]
    _place(layout, shown, sizes, area.center().x() - sum(sizes) / 2, area.top() + 14 + spare, height)

    room = max(8, int(area.width() / SMALLEST / max(1, sum(widths) / len(widths))))
    pointer = next((address for address in focus if address >= 0), 0)
    page = max(0, min(pointer - pointer % (room // 2), len(widths) - room + 2))
    shown = _shown(range(len(widths)), range(page, len(widths)), focus, room)
    sizes = [1.0 if address is None else widths[address] for address in shown]
    unit = min((2 if wide else 1.1) * height, area.width() / sum(sizes))
    x = area.center().x() - unit * sum(sizes) / 2
    _place(layout, shown, [size * unit for size in sizes], x, area.bottom() - BELOW - height - spare, height)
    return layout


def lay_out_rows(area: QRectF, program: tuple[int, ...], instructions: Sequence[range], work: WorkTape) -> TapeLayout:
    """Every cell, in as many rows as that takes. No row ends inside one of the instructions."""
    widths = dict.fromkeys(range(-work.cells, 0), WORK_WIDTH * work.stretch / ROW_CELL) | dict(
        enumerate(_widths(program))
    )
    work_cells = [range(address, address + 1) for address in range(-work.cells, 0)]
    captions: list[tuple[str, QRectF]] = []
    layout, top = TapeLayout({}, [], False, captions), area.top()
    for caption, groups, pitch in (
        ("work tape", work_cells, ROW_CELL + 32),
        ("program tape, read-only", [*instructions, range(len(program), len(program) + 1)], ROW_CELL + BELOW + 26),
    ):
        if not groups:
            continue
        captions.append((caption, QRectF(area.left(), top, area.width(), 16)))
        x, top = area.left(), top + 16 + ABOVE
        for group in groups:
            sizes = [widths[address] * ROW_CELL for address in group]
            if x + sum(sizes) > area.right() and x > area.left():
                x, top = area.left(), top + pitch
            x = _place(layout, group, sizes, x, top, ROW_CELL)
        top += ROW_CELL + BELOW
    return layout


def _shown(tape: range, window: range, focus: Collection[int], room: int) -> list[int | None]:
    """As much of the window as there is room for beside the focus. None is a gap."""
    if len(tape) <= room:
        return list(tape)
    wanted = {address for address in focus if address in tape}
    shown: list[int | None] = []
    for count in range(room, -1, -1):
        shown, expected = [], tape.start
        for address in [*sorted(wanted.union(window[:count])), tape.stop]:
            shown += [address] if address == expected else [None, address]
            expected = address + 1
        if len(shown) - 1 <= room:
            break
    return shown[:-1]


def _place(
    layout: TapeLayout,
    addresses: Sequence[int | None],
    widths: Sequence[float],
    x: float,
    top: float,
    height: float,
) -> float:
    for address, width in zip(addresses, widths, strict=True):
        rect = QRectF(x + width * 0.04, top, width * 0.92, height)
        if address is None:
            layout.gaps.append(rect)
        else:
            layout.cells[address] = rect
        x += width
    return x
