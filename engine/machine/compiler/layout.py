"""From blocks in order to cells. A constant is read from any cell of the code that holds it, or else from data."""

from levinscope.engine.machine import primitives as p
from levinscope.engine.machine.compiler.blocks import Block, InexpressibleError, Value
from levinscope.engine.machine.compiler.selection import Selector


class Layout:
    def __init__(self, selector: Selector) -> None:
        self.selector = selector
        self.cells: list[int | None] = []
        self.constants: dict[int, int] = {}  # by the address of the operand that reads it
        self.targets: dict[int, Block | None] = {}  # likewise; None is the end of the tape

    def built_in(self, place: int) -> None:
        if (opcode := self.selector.opcode(place)) is None:
            raise InexpressibleError
        self.cells.append(opcode)

    def operands(self, values: tuple[Value, ...]) -> None:
        for value in values:
            if isinstance(value, int):
                self.constants[len(self.cells)] = value
            self.cells.append(None if isinstance(value, int) else int(value))

    def jump(self, target: Block | None, test: tuple[Value, ...] = ()) -> None:
        if target is None and self.selector.opcode(p.STOP) is not None:
            self.built_in(p.STOP)
            return
        if test or self.selector.opcode(p.JUMP) is None:
            self.built_in(p.JUMPLEQ)
            self.operands(test or ("0", "0"))
        else:
            self.built_in(p.JUMP)
        self.targets[len(self.cells)] = target
        self.cells.append(None)


def laid_out(order: list[Block], work_cells: int, selector: Selector) -> tuple[int, ...]:
    layout, starts = Layout(selector), {}
    for allocated in range(0, work_cells, p.MAX_RESIZE):
        layout.built_in(p.ALLOCATE)
        layout.cells.append(min(p.MAX_RESIZE, work_cells - allocated))
    for block, behind in zip(order, [*order[1:], None], strict=True):
        starts[block] = len(layout.cells)
        for statement in block.statements:
            if not (instructions := selector.selected(statement)):
                raise InexpressibleError
            for opcode, operands in instructions:
                layout.cells.append(opcode)
                layout.operands(operands)
        if block.test:
            layout.jump(block.taken, block.test)
        if block.following is not behind or behind is None:
            layout.jump(block.following)
    cells = layout.cells
    for address, target in layout.targets.items():
        cells[address] = starts[target] if target else None
    place_constants(cells, layout.constants)
    return tuple(len(cells) if cell is None else cell for cell in cells)


def place_constants(cells: list[int | None], constants: dict[int, int]) -> None:
    """Points each operand of `constants` to a cell that holds its value, and adds data where there is none."""
    readers: dict[int, list[int]] = {}
    for address, value in constants.items():
        readers.setdefault(value, []).append(address)
    while readers:
        value = next((each for each in readers if each in cells), None)
        if value is None:
            cells.append(value := max(readers, key=abs))
        holders = [address for address, cell in enumerate(cells) if cell == value]
        # The address itself goes on the tape, where it may serve as another constant.
        source = next((each for each in holders if each in readers and each not in cells), holders[0])
        for address in readers.pop(value):
            cells[address] = source
