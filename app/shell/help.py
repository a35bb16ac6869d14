"""Help's glossary, and its table of the primitives in use."""

import re
from contextlib import suppress
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QListWidget, QVBoxLayout, QWidget

from levinscope.app.frame.job_view import JobView
from levinscope.app.frame.view import View
from levinscope.app.ui.rich_text import RichText
from levinscope.app.ui.tables import RecordTable
from levinscope.app.ui.theme import look
from levinscope.app.ui.widgets import Label, Panel, Split, field
from levinscope.assets import FOLDER
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.files import Kind
from levinscope.engine.core.tables import Column, words
from levinscope.engine.machine.primitives import Primitive
from levinscope.engine.machine.sets import InstructionSet, instruction_set

OPERANDS = {
    "r": "a cell to read",
    "w": "a cell to write",
    "j": "an address to jump to",
    "i": "an input field",
    "a": "a number of cells",
    "f": "a number of cells",
}


@cache
def glossary() -> dict[str, dict[str, str]]:
    """The Markdown of each term, by part. In the file, `##` begins a part and `###` a term."""

    def under(mark: str, text: str) -> dict[str, str]:
        pieces = re.split(f"(?m)^{mark} (.+)\n", text)
        return dict(zip(pieces[1::2], pieces[2::2], strict=True))

    parts = under("##", (FOLDER / "glossary.md").read_text(encoding="utf-8"))
    return {part: under("###", text) for part, text in parts.items()}


class HelpWindow(QDialog):
    """It stays open beside the work."""

    def __init__(self, parent: QWidget, title: str, *contents: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        layout = QVBoxLayout(self)
        for content in contents:
            layout.addWidget(content)
        self.resize(look.px(900), look.px(520))
        self.show()


class Glossary(HelpWindow):
    def __init__(self, parent: QWidget) -> None:
        self.wanted, self.terms = field("Find", hint="Find a term, or the head of a column"), QListWidget()
        self.terms.setAccessibleName("Terms")
        self.text = RichText("Meaning", 17, 13)
        self.meaning = Panel("", self.text)
        self.meaning.title.setMinimumWidth(1)
        super().__init__(parent, "Glossary", self.wanted, Split(True, (self.terms, 300), (self.meaning, 600)))
        self._entries = [(part, *entry) for part, entries in glossary().items() for entry in entries.items()]
        self._listed = self._entries
        self.wanted.textChanged.connect(self._list)
        self.terms.currentRowChanged.connect(self._explain)
        self._list("")

    def _list(self, wanted: str) -> None:
        """The terms that have those letters come first, and then those whose meaning has them."""
        wanted = wanted.strip().casefold()
        found = (entry for entry in self._entries if wanted in " ".join(" ".join(entry[1:]).split()).casefold())
        self._listed = sorted(found, key=lambda entry: wanted not in entry[1].casefold())
        self.terms.clear()
        self.terms.addItems([term for _, term, _ in self._listed])
        self.terms.setCurrentRow(0)
        self._explain(self.terms.currentRow())

    def _explain(self, row: int) -> None:
        part, term, text = self._listed[row] if 0 <= row < len(self._listed) else ("", "Nothing was found", "")
        self.meaning.title.setText(term)
        self.meaning.note.setText(part)
        self.text.show_text(text)
        self.text.scroll_to_top()


class Primitives(HelpWindow):
    def __init__(self, parent: QWidget, view: View) -> None:
        shown = set_of(view)
        self.table = RecordTable(
            "Primitives",
            Column[Primitive]("Code", lambda primitive: shown.opcodes[primitive.name]),
            words("Instruction", lambda primitive: primitive.heading, 130),
            words("Does", lambda primitive: primitive.definition),
            words("Operands", _operands),
        )
        self.table.show_records(shown.primitives)
        self.table.setWordWrap(True)
        self.table.setAlternatingRowColors(True)
        self.table.horizontalHeader().setSectionResizeMode(2, QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.about = Label(
            f"The set {shown}. The program begins at address 0, and work cells go down from −1. "
            f"They and the weights hold up to ±{shown.max_value:,}.",
            wrap=True,
        )
        super().__init__(parent, "Primitives", self.about, self.table)


def set_of(view: View) -> InstructionSet:
    """The one in a search's form, or else that of the Machine view."""
    if isinstance(view, JobView):
        for name in (name for name, each in view.method.fields.items() if each.domain.file_kind is Kind.SET):
            with suppress(InputError):  # a form that is half filled in names no set yet
                return instruction_set(getattr(view.form.read(), name))
    return view.machine_set()


def _operands(primitive: Primitive) -> str:
    kinds = zip(primitive.letters, primitive.operands, strict=False)
    return ", ".join(f"{letter}: {OPERANDS[kind]}" for letter, kind in kinds)
