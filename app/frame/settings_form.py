"""A method's form, made from its settings."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Generic

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QSizePolicy, QWidget

from levinscope.app.frame.sequence_field import SequenceField
from levinscope.app.ui.widgets import Switch, button, drop_down, field
from levinscope.engine.core.domains import Choice, Flag
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.files import Kind
from levinscope.engine.core.method import S
from levinscope.engine.core.settings import (
    Depending,
    Setting,
    in_order_of_defaults,
    read_settings,
    setting_named,
    settings_of,
)
from levinscope.engine.machine.sets import instruction_set

MOST_SWITCHED = 3  # words; more go into a list that drops down


class Editor(QObject):
    """The controls of one setting. Its text is empty while the setting is left to its default."""

    edited = Signal()
    refused = Signal(str)  # why a file that was dropped on it cannot be read

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self.setting = setting

    def add_rows(self, rows: QFormLayout) -> None:
        raise NotImplementedError

    def text(self) -> str:
        raise NotImplementedError

    def set_text(self, text: str) -> None:
        raise NotImplementedError

    def given(self) -> object:
        """What the setting is read from: its text, or a value that is too large to go through text."""
        return self.text()

    def show_value(self, value: object) -> None:
        self.set_text(self.setting.text(value))

    def suggest(self, default: str) -> None:
        """Shows the default that the other settings now give it."""


class LineEditor(Editor):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        make = SequenceField if setting.domain.file_kind is Kind.SEQUENCE else field
        self.field: QLineEdit = make(setting.label, hint=setting.about)
        self.field.textEdited.connect(self.edited)
        if isinstance(self.field, SequenceField):
            self.field.refused.connect(self.refused)

    def add_rows(self, rows: QFormLayout) -> None:
        rows.addRow(self.setting.label, self.field)

    def text(self) -> str:
        return self.field.text()

    def set_text(self, text: str) -> None:
        self.field.setText(text)
        self.field.setCursorPosition(0)

    def suggest(self, default: str) -> None:
        self.field.setPlaceholderText(
            default or self.setting.unset or ("required" if self.setting.required else "none")
        )


class SwitchEditor(Editor):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.switch, self._chosen = Switch(setting.label, setting.domain.choices), ""
        self.switch.setToolTip(setting.about)
        self.switch.chosen.connect(self._choose)

    def add_rows(self, rows: QFormLayout) -> None:
        rows.addRow(self.setting.label, self.switch)

    def text(self) -> str:
        return self._chosen

    def set_text(self, text: str) -> None:
        self._chosen = text and self.setting.text(self.setting.value(text, {}))
        self.suggest(self.switch.word)

    def suggest(self, default: str) -> None:
        self.switch.choose(self._chosen or default)

    def _choose(self, word: str) -> None:
        self._chosen = word
        self.edited.emit()


class ListEditor(Editor):
    """Offers the domain's choices, and beside them whatever else it was set to, such as a task from a file."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.list, self._own = drop_down(setting.label, setting.domain.choices), ""
        self.list.setToolTip(setting.about)
        self._chosen = False
        self.list.activated.connect(self._choose)

    def add_rows(self, rows: QFormLayout) -> None:
        rows.addRow(self.setting.label, self.list)

    def text(self) -> str:
        if not self._chosen:
            return ""
        return self._own if self.list.currentIndex() == len(self.setting.domain.choices) else self.list.currentText()

    def set_text(self, text: str) -> None:
        text = text and self.setting.text(self.setting.value(text, {}))
        self._chosen = bool(text)
        if text and text not in (choices := self.setting.domain.choices):
            self.list.removeItem(len(choices))
            self._own, text = text, self.name_of(text)
            self.list.addItem(text)
        self.list.setCurrentIndex(max(0, self.list.findText(text)))

    def name_of(self, text: str) -> str:
        """What the list calls a value that is not among its choices."""
        return "your own"

    def suggest(self, default: str) -> None:
        if not self._chosen:
            self.list.setCurrentIndex(max(0, self.list.findText(default)))

    def _choose(self) -> None:
        self._chosen = True
        self.edited.emit()


class SetEditor(ListEditor):
    """A set of primitives: a built-in one, the Machine view's, or one from a file."""

    wanted = Signal()  # the Machine view's set

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.take = button("As in the Machine view", self.wanted.emit, "Take the set that the Machine view has")
        self.list.currentTextChanged.connect(self._fit_names)

    def add_rows(self, rows: QFormLayout) -> None:
        super().add_rows(rows)
        rows.addRow("", self.take)

    def name_of(self, text: str) -> str:
        return str(instruction_set(str(self.setting.value(text, {}))))

    def _fit_names(self, name: str) -> None:
        self.list.setToolTip(name)
        self.list.view().setMinimumWidth(self.list.view().sizeHintForColumn(0))


def editor_for(setting: Setting) -> Editor:
    if setting.domain.file_kind is Kind.SET:
        return SetEditor(setting)
    if not isinstance(setting.domain, Choice | Flag):
        return LineEditor(setting)
    return SwitchEditor(setting) if len(setting.domain.choices) <= MOST_SWITCHED else ListEditor(setting)


Editors = Mapping[str, Callable[[Setting], Editor]]  # by setting, where the usual one will not do


class SettingsForm(QWidget, Generic[S]):
    edited = Signal(str)  # the name of the setting
    set_wanted = Signal(str)  # the name of the setting that is to have the Machine view's set
    refused = Signal(str)

    def __init__(self, kind: type[S], editors: Editors) -> None:
        super().__init__()
        self._kind = kind
        self.editors = {name: editors.get(name, editor_for)(each) for name, each in settings_of(kind).items()}
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        for name, editor in self.editors.items():
            editor.setParent(self)
            editor.add_rows(self.rows)
            editor.refused.connect(self.refused)
            editor.edited.connect(lambda name=name: self._edited(name))
            if isinstance(editor, SetEditor):
                editor.wanted.connect(lambda name=name: self.set_wanted.emit(name))

    def read(self) -> S:
        given = ((editor.setting, editor.given()) for editor in self.editors.values())
        return read_settings(self._kind, {each.name: x for each, x in given if x not in ("", _fixed_default(each))})

    def texts(self) -> dict[str, str]:
        """What was typed, without the settings that are left to their defaults."""
        typed = ((editor.setting, editor.text()) for editor in self.editors.values())
        return {each.name: text for each, text in typed if text and text != _fixed_default(each)}

    def show_texts(self, texts: Mapping[str, str]) -> None:
        """The settings that are not named go back to their defaults."""
        named = {setting_named(key, self.editors): text for key, text in texts.items()}
        for name, editor in self.editors.items():
            editor.set_text(named.get(name, _fixed_default(editor.setting)))
        self.suggest()

    def show_settings(self, settings: S) -> None:
        values = {name: getattr(settings, name) for name in self.editors}
        for name, editor in self.editors.items():
            if editor.setting.required or values[name] != editor.setting.value(None, values):
                editor.show_value(values[name])
            else:
                editor.set_text(_fixed_default(editor.setting))
        self.suggest()

    def problem_with(self, name: str) -> str:
        """What is wrong with that one setting, as it is being typed."""
        editor = self.editors[name]
        try:
            if not isinstance(given := editor.given(), str) or given.strip():
                editor.setting.value(given, {})
        except InputError as error:
            return f"{editor.setting.label}: {str(error).removeprefix(f'{name}: ')}"
        return ""

    def _edited(self, name: str) -> None:
        self.suggest()
        self.edited.emit(name)

    def suggest(self) -> None:
        """Shows each default that follows from the other settings."""
        above: dict[str, object] = {}
        for each in in_order_of_defaults(editor.setting for editor in self.editors.values()):
            name, editor = each.name, self.editors[each.name]
            above[name] = None
            with suppress(InputError):
                above[name] = editor.setting.value(editor.given(), above)
            with suppress(InputError):
                editor.suggest(editor.setting.text(editor.setting.value(None, above)))


def _fixed_default(setting: Setting) -> str:
    return "" if isinstance(setting.default, Depending) else setting.usual
