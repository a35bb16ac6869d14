"""Brings the predictions of format 1, and the results of the `simpler` command, up to date."""

from dataclasses import asdict

from levinscope.engine.core.method import Json
from levinscope.engine.core.settings import read_settings
from levinscope.engine.machine.run import Run
from levinscope.engine.searches.predict.ballot import Ballot
from levinscope.engine.searches.predict.coverage import Coverage
from levinscope.engine.searches.predict.explanations import Explained
from levinscope.engine.searches.predict.settings import PredictSettings
from levinscope.engine.searches.propose.rounds import STRETCH
from levinscope.engine.searches.propose.tapes.confirming import Confirmer
from levinscope.engine.searches.tree import time_limit


def from_format_1(data: Json) -> Json | None:
    if not {"sequence", "next"} <= data.keys():
        return None
    settings = {name: data[name] for name in ("sequence", "max_length", "work_tape", "max_steps")}
    votes = {"mass": data["mass"], "next": data["next"], "complete": data["finished"]}
    known = len(data["sequence"])
    return {
        "settings": settings,
        "enumerations": [{"known": known, "length": data["max_length"], **votes}],
        "finished": data["finished"],
        "resumable": data["finished"],  # it did not say where it had stopped
    }


def from_simpler(data: Json) -> Json:
    """A comparison becomes a prediction with `versus`, on its machine of one work cell."""
    old = data["settings"]
    given = {"sequence": old["first"], "versus": old["second"], "primitives": old["primitives"], "work_tape": 1}
    settings = read_settings(PredictSettings, given)
    descriptions: list[Json] = [*data["descriptions"], {}, {}]
    explained = [_explained(*pair, settings) for pair in zip(settings.sequences, descriptions, strict=False)]
    return {
        "settings": given,
        "explained": list(map(asdict, explained)),
        "finished": data["finished"],
        "resumable": False,  # its searches were others
    }


def _explained(sequence: tuple[int, ...], description: Json, settings: PredictSettings) -> Explained:
    machine = settings.machine_for(len(sequence))
    ballot = Ballot(sequence, machine)
    if not description:
        return ballot.counted(Coverage())
    if not (shortest := Confirmer(sequence, machine, STRETCH).confirmed(Run(description["shortest"], machine).cells)):
        raise ValueError("a program does not write its sequence")
    ballot.add([shortest])
    length = description["searched"]
    return ballot.counted(Coverage(length, time_limit(length, length), 1, undecided=description["running"]))
