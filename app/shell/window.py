"""The main window: it puts the parts together, and derives every button's state from the current view."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QMainWindow,
    QMenu,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from levinscope.app.frame.job_view import JobView
from levinscope.app.frame.view import View
from levinscope.app.frame.workspace import Workspace
from levinscope.app.lessons.clicker import RightOfWay
from levinscope.app.lessons.editing import Editing
from levinscope.app.lessons.export.command import LessonExport
from levinscope.app.lessons.outline import Outline
from levinscope.app.lessons.presenting import Presenting
from levinscope.app.lessons.screens import Screens
from levinscope.app.lessons.teaching import Teaching
from levinscope.app.shell import actions
from levinscope.app.shell.documents import Documents
from levinscope.app.shell.exporting import Exporting
from levinscope.app.shell.homework import Homework
from levinscope.app.shell.menus import Menus
from levinscope.app.shell.recovery import Recovery
from levinscope.app.shell.toolbar import Toolbar
from levinscope.app.ui.widgets import Note, Scrolling, Split
from levinscope.app.views.machine.view import MachineView
from levinscope.app.views.pages import page_of, pages
from levinscope.engine.core.method import AnyMethod
from levinscope.engine.machine.sets import InstructionSet

# The actions that work while the speaker's window has the keyboard.
SPEAKERS_KEYS = (
    *("present", "leave", "begin", "onward", "backward", "next_scene", "this_scene"),
    *("step", "back", "play", "run", "reset", "theme"),
)


class Shell(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self._message, self._message_timer = "", QTimer(self, interval=6000, singleShot=True)
        self.workspace = workspace = Workspace(pages())
        self.documents = Documents(workspace)
        self.presenting = Presenting(self, workspace)
        self.exporting = Exporting(workspace, self.documents)
        self.teaching = Teaching(workspace, self.documents, self.presenting)
        self.editing = Editing(workspace, self.documents, self.teaching)
        self.outline = Outline(workspace, self.editing, self.teaching, self.presenting)
        self.screens = Screens(self, workspace, self.presenting, self.teaching)
        self.recovery = Recovery(workspace, self.documents, self.editing)
        self.homework = Homework(self, workspace, self.documents, self.teaching, self.presenting)
        self.documents.is_lecturing = lambda: self.presenting.on or self.teaching.lesson is not None
        RightOfWay(self, self.presenting, self.teaching.click)
        self.menus = Menus(self)
        self._fill_menus()
        self.toolbar = Toolbar(self.menus.commands, workspace)
        self.status, self.background = Note(align=Qt.AlignmentFlag.AlignLeft), Note()
        self._arrange()

        self._message_timer.timeout.connect(self.refresh)
        self.documents.lesson_opened.connect(self.teaching.begin)
        workspace.built.connect(self._adopt)
        workspace.switched.connect(lambda: self.toolbar.serve(self.presenting.on))
        self.presenting.arranged.connect(lambda: self.toolbar.setHidden(self.presenting.hides_buttons))
        workspace.changed.connect(self.refresh)
        workspace.told.connect(self.tell)
        workspace.switch_to("Machine")
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow_focus)

    def _fill_menus(self) -> None:
        workspace, documents = self.workspace, self.documents
        shared = partial(actions.with_outline, editing=self.editing, outline=self.outline)
        table = {
            "File": shared(actions.file_menu(workspace, documents, self.exporting)),
            "Edit": shared(actions.edit_menu(workspace, documents, self.exporting)),
            "Run": actions.run_menu(workspace, lambda doublings: self.toolbar.change_speed(doublings)),
            "Search": actions.search_menu(workspace),
            "View": actions.view_menu(workspace, self.presenting),
            "Teach": [
                *actions.teach_menu(self.presenting, self.screens, self.teaching),
                *actions.writing_menu(self.presenting, self.editing, self.outline),
            ],
            "Help": actions.help_menu(workspace, self.menus.list_keys),
        }
        self.menus.add(table, checkable={*workspace.pages, *workspace.sections})
        recent = QMenu("Open recent", self)
        recent.aboutToShow.connect(lambda: documents.list_recent(recent))
        self.menus.menus["File"].insertMenu(self.menus.commands["save"], recent)
        aside = QMenu("Set aside", self)
        aside.aboutToShow.connect(lambda: documents.aside.list_in(aside))
        self.menus.menus["File"].insertMenu(self.menus.commands["bring_back"], aside)
        self.screens.keys = [self.menus.commands[name] for name in SPEAKERS_KEYS]
        self.menus.menus["Teach"].insertSeparator(self.menus.commands["new_lesson"])
        self.menus.menus["Teach"].addSeparator()
        self.teaching.list_lessons(self.menus.menus["Teach"])
        self.homework.add_to(self.menus.menus["Teach"])

    def _arrange(self) -> None:
        self.setCentralWidget(Scrolling(centre := QWidget(), (700, 420)))
        layout = QVBoxLayout(centre)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.toolbar)
        layout.addWidget(Split(True, (self.outline, 330), (shown := QWidget(), 950)), 1)
        layout = QVBoxLayout(shown)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(margins := QVBoxLayout())
        margins.setContentsMargins(8, 4, 8, 0)
        margins.addWidget(self.teaching)
        layout.addWidget(self.workspace, 1)
        self.statusBar().addWidget(self.status, 2)
        self.statusBar().addWidget(self.background, 1)
        self.statusBar().setContentsMargins(8, 0, 0, 0)
        self.setMinimumSize(800, 500)
        self.setAcceptDrops(True)

    def refresh(self) -> None:
        workspace, view = self.workspace, self.workspace.view
        self.menus.refresh()
        page = workspace.page
        for name in {*workspace.pages, *workspace.sections}:
            self.menus.commands[name].setChecked(name in (page.name, page.section))
        self.menus.rename("play", "Pause" if workspace.transport and workspace.transport.moving else "Play")
        self.menus.rename("pause", "Resume" if isinstance(view, JobView) and view.paused else "Pause")
        self.status.setText(self._message if self._message_timer.isActive() else view.status())
        others = (other.background() for other in workspace.views.values() if other is not view)
        self.background.setText(" · ".join(filter(None, others)))
        self.background.setVisible(bool(self.background.text()))
        self.setWindowTitle(f"{view.name.replace('[*]', '[*][*]')}[*] – Levinscope")
        self.setWindowModified(view.modified or self.editing.unsaved is not None)

    def tell(self, message: str) -> None:
        self._message = message
        self._message_timer.start()
        self.refresh()

    def shut_down(self) -> None:
        for view in self.workspace.views.values():
            view.shut_down()
        self.exporting.stop()
        self.editing.close()
        self.screens.close()
        self.homework.leave()
        for export in self.findChildren(LessonExport):
            export.stop()
        self.documents.close()
        self.recovery.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasText() or any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        """It is opened later, so that a question does not hold up the program that dropped it."""
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if paths:
            QTimer.singleShot(0, self, partial(self.documents.open_all, paths))
        else:
            QTimer.singleShot(0, self, partial(self.documents.take_text, event.mimeData().text()))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and _is_for_control(event):
            event.accept()
            return True
        return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.editing.may_replace() and self.documents.may_close():
            self.shut_down()
        else:
            event.ignore()

    def _follow_focus(self) -> None:
        if self.outline.isVisible():
            self.menus.refresh()

    def _adopt(self, view: View) -> None:
        view.may_replace = partial(self.documents.may_replace, view)
        view.opening.connect(self.documents.show)
        view.starting.connect(self._start)
        view.pasting.connect(self.documents.paste)
        view.saving_set.connect(self.documents.save_set)
        view.machine_set = self._machine_set

    def _machine_set(self) -> InstructionSet:
        view = self.workspace.views["Machine"]
        assert isinstance(view, MachineView)
        return view.program.machine.instructions

    def _start(self, method: AnyMethod, texts: Mapping[str, str]) -> None:
        view = self.workspace.switch_to(page_of(method))
        assert isinstance(view, JobView)
        view.start_with(texts)


def _is_for_control(event: QKeyEvent) -> bool:
    """A control that was reached with Tab keeps the keys that work it."""
    focus, key = QApplication.focusWidget(), Qt.Key
    if isinstance(focus, QSlider):
        return event.key() in (key.Key_Left, key.Key_Right, key.Key_Home, key.Key_End)
    return isinstance(focus, QAbstractButton | QComboBox) and event.key() == key.Key_Space
