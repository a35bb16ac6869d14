"""The climb as a method."""

from levinscope.engine.core.jobs import Work
from levinscope.engine.core.method import Method, Resources
from levinscope.engine.slim.climb.climber import Climber
from levinscope.engine.slim.climb.exact import ExactClimber
from levinscope.engine.slim.climb.lossy import LayeredClimber, suits_layers
from levinscope.engine.slim.climb.lossy_sequences import SequenceClimber
from levinscope.engine.slim.climb.results import ClimbResult
from levinscope.engine.slim.climb.rounds import climb
from levinscope.engine.slim.climb.settings import ClimbSettings
from levinscope.engine.slim.climb.worlds import WorldClimber


def climber_for(settings: ClimbSettings, whole_matrix: bool = False) -> Climber:
    kind: type[Climber] = WorldClimber if settings.trained.world else ExactClimber
    if settings.lossy:
        kind = LayeredClimber if suits_layers(settings.trained) and not whole_matrix else SequenceClimber
    return kind(settings.trained, settings.held_out, whole_matrix)


def _climb(result: ClimbResult, resources: Resources) -> Work[ClimbResult]:
    return climb(result, climber_for(result.settings), resources.threads)


CLIMB: Method[ClimbSettings, ClimbResult] = Method(
    "slim climb",
    "Climb",
    "grow a net for a task, a table or a world by hill-climbing",
    ClimbSettings,
    ClimbResult,
    _climb,
    explanation=(
        "It changes only connections that episodes consulted, and runs again only the examples on their lists. "
        "The net grows until it gets every example right, and then sheds bits."
    ),
    examples={
        "Parity of 3 bits": {"task": "parity3"},
        **{
            f"MONK's problem {number}": {
                "task": f"monks{number}-train",
                "predict": "class",
                "test": f"monks{number}-test",
            }
            for number in (1, 2, 3)
        },
        "Cart-pole": {"task": "cartpole"},
        "Mazes": {"task": "mazes"},
    },
)
