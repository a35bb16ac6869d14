"""`levinscope export`: a run, a net or a method's results as a picture, a listing or a table; or a lesson."""

import gc
import math
import os
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from levinscope.app.cli.console import check_writable, existing, finished, print_json
from levinscope.app.cli.qt_libraries import require_qt
from levinscope.app.cli.run import chosen, set_file
from levinscope.app.cli.slim_run import episode_of
from levinscope.app.export import text
from levinscope.app.export.formats import LESSON_FORMATS, RESULT_FORMATS, suffix_of
from levinscope.app.export.plan import MOST_STEPS, Export, steps_for
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.files import Kind, write_file
from levinscope.engine.core.method import AnyResult, Result
from levinscope.engine.core.replay import Replay
from levinscope.engine.documents import net_of, open_document
from levinscope.engine.labs.lab import LabResult
from levinscope.engine.labs.plot import plot_named
from levinscope.engine.lessons import Lesson
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.run import Run
from levinscope.engine.slim.episode import Episode
from levinscope.engine.slim.net import Net

ONLY_LABS = "--chart is for a picture or a table of a lab's results"


def command(arguments: Namespace) -> None:
    out: Path = arguments.out
    suffix, word = suffix_of(out), " ".join(arguments.program)
    if arguments.first is not None and suffix not in MOST_STEPS:
        raise InputError(f"--from is for {', '.join(MOST_STEPS)}; a picture is of one --step")
    path = existing(word, "programs") or existing(word, "nets") or existing(word, "lessons")
    check_writable(out, path, set_file(arguments))
    document = open_document(path, Kind.PROGRAM) if path else None
    of_a_run = (arguments.solution, arguments.inputs, arguments.first, arguments.last) != (None,) * 4
    if isinstance(document, Lesson):
        _export_lesson(document, of_a_run or arguments.chart is not None, arguments)
        return
    if suffix not in text.WRITERS:
        start_qt(arguments.dark)
    if isinstance(document, Result) and not of_a_run and suffix in RESULT_FORMATS:
        export_result(document, out, arguments.chart)
    elif arguments.chart is not None:
        raise InputError(ONLY_LABS)
    elif isinstance(document, Net) or (isinstance(document, Result) and hasattr(document, "net")):
        net = net_of(document)
        _export_run(episode_of(net, arguments, net.first_inputs()), None, arguments)
    else:
        program, run = chosen(arguments)
        _export_run(run, program, arguments)
    if arguments.json:
        print_json({"file": str(out), "bytes": out.stat().st_size})


def start_qt(dark: bool | None = None) -> None:
    if sys.platform == "linux":  # elsewhere the offscreen platform has no fonts, and there is always a display
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")  # it warns of windows that it cannot size
    require_qt()
    gc.disable()  # on another thread, the collector would destroy Qt objects there; the command is soon over
    from PySide6.QtWidgets import QApplication

    from levinscope.app.ui.theme import DARK, LIGHT, look

    if not QApplication.instance():
        QApplication(["levinscope"])
    if dark is not None:
        look.colours = DARK if dark else LIGHT


def _export_lesson(lesson: Lesson, of_a_part: bool, arguments: Namespace) -> None:
    suffix_of(arguments.out, LESSON_FORMATS)
    if of_a_part:
        raise InputError("a lesson is exported whole; its scenes set their own steps and inputs")
    if not 0 < arguments.seconds < math.inf:
        raise InputError(f"--seconds must be a number above 0, not {arguments.seconds:g}")
    start_qt()
    from levinscope.app.cli.export_lesson import export_lesson

    export_lesson(lesson, arguments)


def _export_run(process: Run | Episode, program: Program | None, arguments: Namespace) -> None:
    suffix, replay, first = suffix_of(arguments.out), Replay[Any](process), arguments.first or 0
    until = arguments.last if arguments.last is not None else first + MOST_STEPS.get(suffix, 1 << 62) + 1
    if replay.length is None and until > replay.recorded and suffix not in (".md", ".tex"):
        with finished(replay.record(until)):
            pass
    export = Export(arguments.out, process, replay, steps_for(suffix, replay, first, arguments.last), program)
    for _ in export.drawn():
        pass
    with finished(export.written()):
        pass


def export_result(result: AnyResult, out: Path, chart: str | None = None) -> None:
    """Its main table, or its view's pictures. Of a lab, it may be one chart's."""
    if chart is not None:
        if not isinstance(result, LabResult):
            raise InputError(ONLY_LABS)
        result = result.with_only(plot_named(chart, result.plots))
    if (suffix := suffix_of(out, RESULT_FORMATS)) in text.WRITERS:
        write_file(out, text.table_text(result.tables()[0], result.heading(), suffix))
        return
    start_qt()
    from levinscope.app.export.figure import still_of

    write_file(out, still_of(result, suffix))
