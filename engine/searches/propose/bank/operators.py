"""The operators that a bank builds its expressions from, and what each costs."""

from collections.abc import Iterator
from typing import NamedTuple

from levinscope.engine.searches.propose.bank import kernel
from levinscope.engine.searches.propose.fragments.table import CODES, FRAGMENTS


class Operator(NamedTuple):
    """`text` has a `{}` for each operand. `cost` is roughly in bits. `fixed` holds a fragment's later arguments."""

    text: str
    cost: int
    code: int = kernel.CALL
    commutes: bool = False
    fragment: int = 0
    fixed: tuple[int, ...] = ()

    @property
    def operands(self) -> int:
        return self.text.count("{}")


VARIABLE_COST = 2
CONSTANTS = {1: 2, 2: 3, 3: 4, 0: 5, 4: 5, 5: 5, 10: 5, -1: 5, 6: 6, 7: 6, 8: 6, 9: 6}

ARITHMETIC = (
    Operator("({} + {})", 2, kernel.ADD, commutes=True),
    Operator("({} - {})", 2, kernel.SUBTRACT),
    Operator("({} * {})", 2, kernel.MULTIPLY, commutes=True),
    Operator("({} // {})", 3, kernel.DIVIDE),
    Operator("({} % {})", 3, kernel.REMAINDER),
    Operator("({} < {})", 5, kernel.LESS),
    Operator("({} == {})", 5, kernel.EQUAL, commutes=True),
    Operator("min({}, {})", 6, kernel.MINIMUM, commutes=True),
    Operator("max({}, {})", 6, kernel.MAXIMUM, commutes=True),
    Operator("abs({})", 7, kernel.ABSOLUTE),
)

# Fragments that take a base are offered only with the usual ones.
_BASES = {
    "valuation": ((2,), (3,)),
    "digit_sum": ((10,), (2,), (3,)),
    "digit_count": ((10,), (2,), (3,)),
    "digit_product": ((10,),),
    "reversal": ((10,), (2,), (3,)),
    "reread": ((2, 10), (2, 3), (2, 4), (3, 10)),
}


def _calls() -> Iterator[Operator]:
    for fragment in FRAGMENTS:
        for rank, fixed in enumerate(_BASES.get(fragment.name, ((),))):
            operands = fragment.arity - len(fixed)
            if operands <= 2:
                arguments = ", ".join(["{}"] * operands + [str(each) for each in fixed])
                cost = 2 * fragment.cost + 2 + rank
                yield Operator(f"{fragment.name}({arguments})", cost, fragment=CODES[fragment.name], fixed=fixed)


OPERATORS = (*ARITHMETIC, *_calls())
