"""The panel in which a lesson is written. The strip or the slide beside it is the live preview."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSignalBlocker
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QFileDialog, QLineEdit, QPlainTextEdit, QSizePolicy, QSpinBox, QVBoxLayout, QWidget

from levinscope.app.frame.workspace import Workspace
from levinscope.app.lessons.capturing import count_in, with_clicks, with_setting, without_spare_files
from levinscope.app.lessons.editing import Editing
from levinscope.app.lessons.presenting import Presenting
from levinscope.app.lessons.scene_list import SceneList
from levinscope.app.lessons.teaching import Teaching
from levinscope.app.ui.images import image_of
from levinscope.app.ui.theme import look
from levinscope.app.ui.widgets import Complaint, Label, Panel, Split, button, field, row
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.files import naming, read_bytes
from levinscope.engine.lessons import Lesson
from levinscope.engine.lessons.lesson import MOST_FILE_BYTES
from levinscope.engine.lessons.markdown import escaped

PICTURES = "Pictures (*.svg *.png *.jpg *.jpeg *.gif *.webp);;All files (*)"


class Source(QPlainTextEdit):
    """Markdown as it is typed. The lesson's undo takes the place of its own."""

    def __init__(self, name: str, hint: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(hint)
        self.setTabChangesFocus(True)
        self.setUndoRedoEnabled(False)
        self.setObjectName("source")
        self.setMinimumHeight(30)

    def text(self) -> str:
        """Qt's plain text would lose no-break spaces."""
        return self.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")

    def setText(self, text: str) -> None:
        self.setPlainText(text)


class Outline(QWidget):
    def __init__(self, workspace: Workspace, editing: Editing, teaching: Teaching, presenting: Presenting) -> None:
        super().__init__()
        self._workspace, self._editing, self._teaching, self._presenting = workspace, editing, teaching, presenting
        self._shown: tuple[Lesson, int] | None = None
        self._lengths: dict[str, int] = {}  # of each field's text, before the last key
        self.scenes, self.complaint = SceneList(), Complaint()
        self.name, self.title = field("The lesson's title"), field("The scene's title", hint="The scene's title")
        self.text = Source("Text", "What the class reads: Markdown, with formulas such as $2^{-n}$")
        self.notes = Source("Notes", "They are never projected or exported")
        self.clicks = QSpinBox(maximum=10**6)
        self.clicks.setAccessibleName("Clicks")
        self.clicks.setToolTip("The steps that the clicker takes before it turns the page")
        self.also = field("Also", hint="More panels to present, such as Timeline")
        self.buttons = {
            text: button(text, partial(self._press, does), about)
            for text, does, about in (
                ("Save", editing.save, "Save the lesson"),
                ("Undo", editing.undo, "Undo the last change to the lesson"),
                ("Redo", editing.redo, "Redo it"),
                ("✕", self.hide, "Hide the outline"),
                ("+ View", editing.add_view, "Add what is on screen as a scene"),
                ("+ Text", editing.add_text, "Add a scene of text alone"),
                ("↑", partial(self._move, -1), "Move the scene up"),
                ("↓", partial(self._move, 1), "Move the scene down"),
                ("Delete", editing.delete, "Delete the scene"),
                ("Picture…", self._choose_picture, "Put a picture into the text"),
                ("Recapture", editing.recapture, "Give this scene the view as it is now"),
                ("End here", editing.end_here, "Let the clicks lead from the scene's step to the one on show"),
            )
        }
        self._arrange()
        self._connect()
        self.hide()

    @property
    def has_keys(self) -> bool:
        """Whether Save, Undo and Redo are meant for the lesson, and not for the view."""
        focus = self.window().focusWidget()
        return self.isVisible() and (self._teaching.is_slide or (focus is not None and self.isAncestorOf(focus)))

    def toggle(self) -> None:
        if not self._editing.draft:
            self._editing.new()
        elif self.isVisible():
            self.hide()
        else:
            self._open(self.scenes)

    def insert_picture(self, path: Path) -> None:
        """At the cursor. The lesson keeps a copy."""
        editing = self._editing
        try:
            with naming(path):
                image_of(content := read_bytes(path, MOST_FILE_BYTES), look.colours.ink)
                lesson, name = without_spare_files(editing.lesson).with_file(path.name, content)
        except InputError as error:
            self.complaint.say(error)
            return
        cursor = self.text.textCursor()
        gap = "" if cursor.atStart() else "\n\n"
        with QSignalBlocker(self.text):
            cursor.insertText(f"{gap}![{escaped(path.stem.replace(']', ''))}]({name})\n\n")
        self._write(lesson.replacing(editing.index, replace(editing.scene, text=self.text.text())))
        self.text.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A field leaves Undo and Redo to the menu."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            return event.matches(keys.Undo) or event.matches(keys.Redo)
        return False

    def _arrange(self) -> None:
        def named(*texts: str) -> list[QWidget]:
            return [self.buttons[text] for text in texts]

        order = row(*named("+ View", "+ Text"), None, *named("↑", "↓", "Delete"))
        self.head = Panel("Outline", self.name, self.scenes, order, tools=named("Save", "Undo", "Redo", "✕"))
        below = QVBoxLayout(notes := QWidget())
        below.setContentsMargins(0, 0, 0, 0)
        below.addWidget(Label("Notes, for the speaker alone", "note"))
        below.addWidget(self.notes)
        words = Split(False, (self.text, 180), (notes, 120))
        words.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        clicks = row(Label("Clicks"), self.clicks, *named("End here"), None)
        scene = Panel(
            "Scene",
            self.title,
            words,
            clicks,
            row(Label("Also"), self.also),
            self.complaint,
            tools=named("Picture…", "Recapture"),
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 4, 0, 0)
        layout.addWidget(Split(False, (self.head, 220), (scene, 380)))

    def _connect(self) -> None:
        editing = self._editing
        self.scenes.chosen.connect(self._choose)
        self.scenes.moved.connect(editing.move)
        self.scenes.deleted.connect(editing.delete)
        self.name.textEdited.connect(lambda title: self._write(replace(editing.lesson, title=title), "name"))
        self.title.textEdited.connect(lambda: self._typed("title", self.title))
        self.title.returnPressed.connect(self.text.setFocus)
        self.text.textChanged.connect(lambda: self._typed("text", self.text))
        self.notes.textChanged.connect(lambda: self._typed("notes", self.notes))
        self.clicks.valueChanged.connect(self._take_clicks)
        self.also.textEdited.connect(self._take_also)
        for each in (self.name, self.title, self.text, self.notes, self.clicks, self.also):
            each.installEventFilter(self)
        editing.wanted.connect(lambda: self._open(self.title))
        self._workspace.changed.connect(self._refresh)

    def _open(self, focus: QWidget) -> None:
        if not self._presenting.on:
            self.show()
            self._refresh()
            focus.setFocus()
            if focus is self.title:
                self.title.selectAll()

    def _refresh(self) -> None:
        """Presenting closes it for good, since the Esc that ends a presentation must not put notes on the wall."""
        editing, draft = self._editing, self._editing.draft
        if not draft or self._presenting.on:
            self.hide()
        if self.isHidden() or not draft or draft.lesson is not self._teaching.lesson:
            return
        if not self._shown or self._shown[0] is not draft.lesson or self._shown[1] != editing.index:
            self._fill()
        count, has_view = len(draft.lesson.scenes), not self._teaching.is_slide
        for text, possible in (
            ("Save", draft.modified or not draft.path),
            ("Undo", draft.done),
            ("Redo", draft.undone),
            ("↑", editing.index > 0),
            ("↓", editing.index < count - 1),
            ("Delete", count > 1),
            ("Recapture", has_view),
            ("End here", editing.steps_taken),
        ):
            self.buttons[text].setEnabled(bool(possible))
        for each in (self.clicks, self.also):
            each.setEnabled(not editing.scene.is_text_alone)
        self.head.note.setText("unsaved" if draft.modified else draft.path.name if draft.path else "")

    def _fill(self) -> None:
        lesson, scene = self._editing.lesson, self._editing.scene
        self._shown = lesson, self._editing.index
        self.scenes.show_scenes(lesson.scenes, self._editing.index)
        self.complaint.say()
        texts = {"name": lesson.title, "title": scene.title, "text": scene.text, "notes": scene.notes}
        texts["also"] = scene.state.get("also", "")
        self._lengths = {name: len(text) for name, text in texts.items()}
        fields: list[QLineEdit | Source] = [self.name, self.title, self.text, self.notes, self.also]
        for each, text in zip(fields, texts.values(), strict=True):
            if each.text() != text:
                with QSignalBlocker(each):
                    each.setText(text)
                if isinstance(each, Source):
                    each.moveCursor(QTextCursor.MoveOperation.End)
                elif not each.hasFocus():
                    each.setCursorPosition(0)
        with QSignalBlocker(self.clicks):
            self.clicks.setValue(min(count_in(scene, "clicks"), self.clicks.maximum()))

    def _typed(self, name: str, source: QLineEdit | Source) -> None:
        """Letters that are typed into one line are undone together. A paste or a cut is undone by itself."""
        editing, text = self._editing, source.text()
        is_letter, self._lengths[name] = abs(len(text) - self._lengths[name]) <= 1, len(text)
        words = {"title": editing.scene.title, "text": editing.scene.text, "notes": editing.scene.notes, name: text}
        scene = replace(editing.scene, title=words["title"], text=words["text"], notes=words["notes"])
        self._write(editing.lesson.replacing(editing.index, scene), (name, text.count("\n")) if is_letter else None)

    def _take_clicks(self, clicks: int) -> None:
        editing = self._editing
        self._write(editing.lesson.replacing(editing.index, with_clicks(editing.scene, clicks)), "clicks")

    def _take_also(self, titles: str) -> None:
        editing = self._editing
        self._write(editing.lesson.replacing(editing.index, with_setting(editing.scene, "also", titles)), "also")

    def _write(self, lesson: Lesson, run: str | tuple[str, int] | None = None) -> None:
        """The fields keep what was typed, such as a space at the end, which the lesson drops."""
        editing = self._editing
        if lesson != editing.lesson:
            self._shown = lesson, editing.index
            self.complaint.say()
            editing.write(lesson, run)
            self.scenes.show_scenes(lesson.scenes, editing.index)

    def _choose(self, index: int) -> None:
        if index != self._editing.index:
            self._editing.play(index)
        self.scenes.setCurrentRow(self._editing.index)

    def _move(self, offset: int) -> None:
        self._editing.move(self._editing.index, self._editing.index + offset)

    def _press(self, does: Callable[[], object]) -> None:
        """A button takes no focus, yet an Undo after it is meant for the lesson."""
        if not self.isAncestorOf(self.window().focusWidget()):
            self.scenes.setFocus()
        does()

    def _choose_picture(self) -> None:
        path = self._editing.draft and self._editing.draft.path
        if name := QFileDialog.getOpenFileName(self, "Picture", str(path.parent) if path else "", PICTURES)[0]:
            self.insert_picture(Path(name))
