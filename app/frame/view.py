"""What the shell may ask of any view."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from levinscope.app.frame.transport import THE_END, Transport
from levinscope.app.ui.background import BackgroundJob
from levinscope.app.ui.form import Form
from levinscope.assets import examples
from levinscope.engine.core.domains import Whole
from levinscope.engine.core.files import Kind
from levinscope.engine.documents import Document, Saveable, open_document
from levinscope.engine.machine.sets import InstructionSet, built_in


class View(QWidget):
    changed = Signal()  # anything that the shell shows
    opening = Signal(object, str)  # a document for whichever view shows its kind, and its name
    starting = Signal(object, dict)  # a method for its own view to start, and its settings as text
    told = Signal(str)  # a passing message
    saving_set = Signal(object)  # a set of primitives, for a file of its own
    restaged = Signal()  # it has other panels to present
    pasting = Signal()  # the clipboard holds a whole document

    buttons: tuple[str, ...] = ()  # the actions on the toolbar
    file_filter = ""
    suffix = ""
    exports_its_run = True  # if not, Export takes only its picture

    def __init__(self) -> None:
        super().__init__()
        self.name = ""
        self.path: Path | None = None
        self.version: object = None  # of the file at `path`, as it was last read or written
        self.may_replace: Callable[[], bool] = lambda: True  # the shell's question about unsaved work
        self.machine_set: Callable[[], InstructionSet] = partial(built_in, "output")  # that of the Machine view
        self.view_named: Callable[[str], View | None] = lambda _: None  # another view, if it has been built
        self.also: Collection[str] = ()  # while it is presented, what the scene asks for beside the pictures
        self._saved: object = None

    def fill(self, content: QWidget) -> None:
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 8, 8, 0)
        layout.addWidget(content)

    @property
    def content(self) -> Saveable | None:
        """What saving would save. It is another object after any change."""
        raise NotImplementedError

    @property
    def modified(self) -> bool:
        """Whether replacing or closing it would lose work."""
        return not self.is_as_saved

    @property
    def is_as_saved(self) -> bool:
        return self.content is self._saved or self.content == self._saved

    @property
    def save_question(self) -> str:
        return f"Save the changes to {self.name}?"

    @property
    def wants(self) -> Kind | None:
        """What bare numbers and tables are taken for while this view is shown."""
        return None

    @property
    def takes_set(self) -> bool:
        """Whether a set of primitives that is opened goes into this view's form."""
        return False

    @property
    def takes_escape(self) -> bool:
        """Whether Esc has something to close in this view, and so does not yet stop presenting."""
        return False

    def show_document(self, document: Document) -> None:
        raise NotImplementedError

    def enter(self) -> None:
        """Called when it is shown in place of another view."""

    def mark_saved(self) -> None:
        self._saved = self.content
        self.changed.emit()

    def mark_unsaved(self) -> None:
        self._saved = object()

    def scene_settings(self) -> dict[str, str]:
        """What a scene must store, beside any document, to bring this view back."""
        return {}

    def show_scene_settings(self, texts: Mapping[str, str]) -> None:
        """Whatever is not named goes back to how it is at first. An unknown name raises `InputError`."""
        raise NotImplementedError

    def status(self) -> str:
        return ""

    def background(self) -> str:
        """A line about work that goes on while another view is shown."""
        return ""

    def examples(self) -> dict[str, Callable[[], object]]:
        """What each entry of the Examples menu does, by title. A `/` in a title makes a submenu."""
        return {}

    def shown_off(self) -> list[QWidget]:
        """The panels to export."""
        raise NotImplementedError

    def presented(self) -> list[QWidget]:
        """The panels that an audience sees, unless a scene names others. Emit `restaged` when they change."""
        return self.shown_off()

    def stage_shares(self) -> dict[QWidget, int]:
        """How panels share the screen while they are presented. Those not named keep their usual proportions."""
        return {}

    def present(self, on: bool) -> None:
        """Called as it is put before an audience, and as it is taken away again."""

    def is_form(self, widget: QWidget) -> bool:
        """Whether that belongs to a form, which keeps its buttons if a scene asks for it."""
        return False

    def shut_down(self) -> None:
        for job in self.findChildren(BackgroundJob):
            job.stop()


class DebuggerView(View):
    """A view that steps a program or a net."""

    transport: Transport
    example_kind = ""  # the folder of its examples among the assets

    @property
    def can_undo(self) -> bool:
        raise NotImplementedError

    @property
    def can_redo(self) -> bool:
        raise NotImplementedError

    def undo(self) -> None:
        raise NotImplementedError

    def redo(self) -> None:
        raise NotImplementedError

    def edit_settings(self) -> None:
        raise NotImplementedError

    def toggle_breakpoint(self) -> None:
        raise NotImplementedError

    def ask_step(self) -> None:
        def accept(typed: dict[str, str]) -> None:
            self.transport.seek(Whole(0, THE_END).value(typed["Step"], "Step"))

        Form(self, "Go to step", {"Step": ("", f"now at {self.transport.tick:,}")}, accept)

    def examples(self) -> dict[str, Callable[[], object]]:
        return {title_of(name): partial(self._open_example, name) for name in examples(self.example_kind)}

    def _open_example(self, name: str) -> None:
        self.opening.emit(open_document(examples(self.example_kind)[name]), title_of(name).rpartition("/")[2])

    def shut_down(self) -> None:
        super().shut_down()
        self.transport.close()


def title_of(name: str) -> str:
    words = (
        name.replace("walkthrough_", "The blog's walk-through/")
        .replace("shortest_", "Shortest known/")
        .replace("_", " ")
    )
    return words.upper() if words in ("xor", "nand") else words[0].upper() + words[1:]
