"""Every method. One that is listed here has its command, its Python function, its view and its files."""

from collections.abc import Iterator

from levinscope.engine.core.errors import InputError, quoted
from levinscope.engine.core.method import AnyMethod, AnyResult, Json
from levinscope.engine.core.result_files import read_result
from levinscope.engine.searches.adapt.method import ADAPT
from levinscope.engine.searches.grow.method import GROW
from levinscope.engine.searches.guess.methods import SAMPLE
from levinscope.engine.searches.levin.method import LEVIN_SEARCH
from levinscope.engine.searches.levin.program_tree import TREE
from levinscope.engine.searches.predict.methods import PREDICT
from levinscope.engine.slim.climb.method import CLIMB
from levinscope.engine.slim.learning.bias_method import BIAS_SHIFT
from levinscope.engine.slim.learning.powerplay import POWERPLAY
from levinscope.engine.slim.learning.search_method import NET_SEARCH
from levinscope.engine.slim.learning.wires import WIRE_COST
from levinscope.engine.slim.scale_method import SCALE

METHODS: list[AnyMethod] = [
    LEVIN_SEARCH,
    TREE,
    SAMPLE,
    ADAPT,
    GROW,
    PREDICT,
    NET_SEARCH,
    CLIMB,
    BIAS_SHIFT,
    WIRE_COST,
    POWERPLAY,
    SCALE,
]


def every_method() -> Iterator[AnyMethod]:
    """The labs come last, and each is loaded only when it is reached."""
    yield from METHODS
    from levinscope.engine import labs

    yield from (labs.lab_named(name).method for name in labs.NAMES)


def method_of(result: AnyResult) -> AnyMethod:
    return next(method for method in every_method() if method.settings is type(result.settings))


def result_in(data: Json) -> AnyResult | None:
    """None if the JSON is not a method's result."""
    for method in every_method():
        if result := read_result(method, data):
            return result  # type: ignore[no-any-return]
    if "kind" in data and "settings" in data:
        raise InputError(f"these are results of {quoted(data['kind'])}, a method that this Levinscope does not have")
    return None
