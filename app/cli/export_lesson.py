"""`levinscope export LESSON OUT`: slides or a handout. Qt must have been started."""

import sys
from argparse import Namespace

from levinscope.app.cli.console import print_json
from levinscope.app.export.formats import LESSON_FORMATS, suffix_of
from levinscope.app.frame.workspace import Workspace
from levinscope.app.lessons.export.handout import Handout
from levinscope.app.lessons.export.rehearsal import Rehearsal
from levinscope.app.lessons.export.slides import Slides
from levinscope.app.shell.documents import Documents
from levinscope.app.shell.launch import application
from levinscope.app.ui.theme import DARK, LIGHT, look
from levinscope.app.views.pages import pages
from levinscope.engine.core.files import write_file
from levinscope.engine.lessons import Lesson

ZOOM = 1.15


def export_lesson(lesson: Lesson, arguments: Namespace) -> None:
    application()
    look.apply(DARK if arguments.dark else LIGHT, ZOOM)
    workspace = Workspace(pages())
    rehearsal = Rehearsal(lesson, workspace, Documents(workspace), arguments.seconds)
    export = Slides(rehearsal) if suffix_of(arguments.out, LESSON_FORMATS) == ".pdf" else Handout(rehearsal)
    try:
        for done in export.drawn():
            if arguments.progress or sys.stderr.isatty():
                print(f"scene {done} of {len(lesson.scenes)}", file=sys.stderr, flush=True)
    finally:
        rehearsal.close()
    write_file(arguments.out, export.content())
    for problem in rehearsal.problems:
        print(f"warning: {problem}", file=sys.stderr)
    if arguments.json:
        print_json({"file": str(arguments.out), "bytes": arguments.out.stat().st_size, "problems": rehearsal.problems})
