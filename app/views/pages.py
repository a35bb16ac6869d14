"""Every view, by tab. A method that is not named here gets a view of its form and its tables."""

from functools import partial
from importlib import import_module

from levinscope.app.frame.job_view import TablesView
from levinscope.app.frame.view import View
from levinscope.app.frame.workspace import Page
from levinscope.app.views.machine.view import MachineView
from levinscope.app.views.slim.view import SlimView
from levinscope.engine.core.method import AnyMethod
from levinscope.engine.methods import METHODS

# By command. They are imported when they are first shown, since charts are slow to load.
OWN_VIEWS = {
    "search": "search.levin.LevinView",
    "tree": "search.tree.TreeView",
    "sample": "search.guess.GuessView",
    "adapt": "search.adapt.AdaptView",
    "grow": "search.grow.GrowView",
    "predict": "search.prediction.view.PredictView",
    "slim search": "learning.search.NetSearchView",
    "slim climb": "learning.climb.ClimbView",
    "slim bias": "learning.bias.BiasView",
    "slim wires": "learning.wires.WiresView",
    "slim powerplay": "learning.powerplay.PowerPlayView",
    "slim scale": "learning.scale.ScaleView",
}


def pages() -> list[Page]:
    of_nets = [method for method in METHODS if method.command.startswith("slim ")]
    return [
        Page("Machine", "Machine", MachineView),
        Page("Machine", "Side by side", partial(_built, "side_by_side.view.SideBySideView")),
        *(Page("Search", method.title, partial(view_of, method)) for method in METHODS if method not in of_nets),
        Page("SLIM net", "SLIM net", SlimView),
        *(Page("Learning", method.title, partial(view_of, method)) for method in of_nets),
        Page("Labs", "Labs", partial(_built, "labs.view.LabsView")),
        Page("Marks", "Marks", partial(_built, "homework.view.MarksView"), on_demand=True),
    ]


def page_of(method: AnyMethod) -> str:
    return method.title if method in METHODS else "Labs"


def view_of(method: AnyMethod) -> View:
    if method not in METHODS:
        return _built("labs.view.LabsView")
    return _built(OWN_VIEWS[method.command]) if method.command in OWN_VIEWS else TablesView(method)


def _built(place: str) -> View:
    module, _, kind = place.rpartition(".")
    view: View = getattr(import_module(f"{__package__}.{module}"), kind)()
    return view
