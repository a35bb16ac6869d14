"""The view of a method: its form, and its result as it grows. It runs, resumes and saves any method."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Generic

from PySide6.QtWidgets import QFileDialog, QProgressBar, QSizePolicy, QVBoxLayout, QWidget

from levinscope.app.frame.result_table import ResultTable
from levinscope.app.frame.settings_form import Editors, SettingsForm
from levinscope.app.frame.view import View
from levinscope.app.ui.background import BackgroundJob, giving_way
from levinscope.app.ui.widgets import Complaint, Panel, Scrolling, Sentence, Split, button, field, is_presented, row
from levinscope.engine.core.checkpoint import Checkpoint
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.files import Kind, version_of
from levinscope.engine.core.jobs import Job, Work
from levinscope.engine.core.method import Method, R, S
from levinscope.engine.core.settings import Setting
from levinscope.engine.core.tables import AnyTable
from levinscope.engine.core.text import duration
from levinscope.engine.documents import Document, Numbers
from levinscope.engine.machine.sets import InstructionSet

POLL_MS = 100
# Seconds of work past which results are not replaced unasked: if the user pressed Start, and if the view did.
WORTH_KEEPING = {True: 2, False: 30}


class JobView(View, Generic[S, R]):
    """A subclass lays its pictures out with `arrange`, and draws in `show_result`."""

    buttons: tuple[str, ...] = ("start", "pause", "stop")
    file_filter, suffix = "Results (*.json)", ".json"
    headline_is_result = False  # if so, it is the largest thing that an audience sees

    def __init__(self, method: Method[S, R], editors: Editors | None = None) -> None:
        super().__init__()
        self.worker = BackgroundJob[R](self, self._take, POLL_MS)
        self.complaint, self.headline = Complaint(), Sentence()
        self.worker.refused.connect(self.complaint.say)
        self.worker.polled.connect(self.refresh)
        self.meter = QProgressBar(maximum=1000, textVisible=False, value=0)
        self.meter.setAccessibleName("Progress")
        self.progress = Panel("Progress", self.headline, self.meter)
        self.progress.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.checkpoint_field = field("Checkpoint", hint="a file to keep the results in, and to resume from")
        self.checkpoint_field.setPlaceholderText("none")
        self._checkpoint_row = row(self.checkpoint_field, button("…", self._choose_checkpoint, "Choose a checkpoint"))
        self._form_holder = QWidget()
        QVBoxLayout(self._form_holder).setContentsMargins(0, 0, 0, 0)
        self.side = Panel("Settings", Scrolling(self._form_holder), self.complaint)
        self._editors = editors or {}
        self._drawn: R | None = None
        self._checkpoint: Checkpoint[S, R] | None = None
        self._checkpoint_problem = ""
        self.use_method(method)

    def use_method(self, method: Method[S, R]) -> None:
        """Shows its form, on its first example, with no results yet."""
        self.method, earlier_forms = method, self._form_holder.findChildren(SettingsForm)
        self.form = SettingsForm(method.settings, self._editors)
        self.form.rows.addRow("Checkpoint", self._checkpoint_row)
        self.form.edited.connect(lambda name: self.complaint.say(self.form.problem_with(name)))
        self.form.refused.connect(self.complaint.say)
        self.form.set_wanted.connect(lambda name: self._fill_in(method.fields[name], self.machine_set().text))
        self.form.show_texts(self.method.first_example)
        for form in earlier_forms:
            form.hide()
            form.deleteLater()
        layout = self._form_holder.layout()
        assert layout
        layout.addWidget(self.form)
        self.checkpoint_field.clear()
        self._replace(method.result(self.form.read()), begun=False)

    def arrange(self, *parts: tuple[QWidget, int]) -> None:
        """The form on the left; on the right the progress, and under it these with their shares of the height."""
        self.fill(Split(True, (self.side, 290), (Split(False, (self.progress, 80), *parts), 990)))
        self.refresh()

    def table_for(self, name: str) -> ResultTable:
        """A table whose rows open in the debugger."""
        table = ResultTable(name)
        table.opening.connect(self.opening)
        return table

    # What a subclass may change.

    def show_result(self, result: R, fresh: bool) -> None:
        """`fresh` says that it does not go on from the one shown before."""
        raise NotImplementedError

    def paced(self, work: Work[R]) -> Work[R]:
        """The work as this view runs it."""
        return work

    def pace(self) -> list[str]:
        """Remarks on the speed, for the head of the progress panel."""
        return [duration(self.seconds)] if self.job else []

    def main_table(self) -> AnyTable:
        """The one to export."""
        return self.result.tables()[0]

    # Running.

    @property
    def job(self) -> Job[R | None] | None:
        return self.worker.job

    @property
    def seconds(self) -> float:
        """Of work in this result, over all of its resumptions."""
        return self._earlier_seconds + (self.job.seconds if self.job else 0)

    @property
    def working(self) -> bool:
        return self.worker.active

    @property
    def paused(self) -> bool:
        return bool(self.job and self.job.paused)

    def start(self, anew: bool = False, by_user: bool = True) -> None:
        """Goes on from the result on show, if the form allows that and there is more to do."""
        try:
            settings, checkpoint = self.form.read(), self._named_checkpoint()
            done = self.result.finished and self.result.settings == settings
            resumes = self._begun and not (anew or done or self.result.obstacle_to(settings))
            if checkpoint and checkpoint.path.exists() and not (resumes and self._is_checkpointed(checkpoint.path)):
                checkpoint.read(settings)  # so that one that is refused costs none of the results on show
                if anew:
                    raise InputError("To start from the beginning, name another checkpoint or none.")
                resumes = False
        except InputError as error:
            self.complaint.say(error)
            return
        if not resumes:
            if not self.may_replace():
                return
            self._replace(self.method.result(settings), begun=False)
        if self.job and self._checkpoint:
            self.job.wait(0.3)  # for a stopped job to give up the checkpoint
        self.complaint.say()
        self._earlier_seconds, self._checkpoint, self._by_user = self.seconds, checkpoint, by_user
        work = (checkpoint or self.method).work(settings, None, self.result if resumes else None)
        self.worker.begin(giving_way(self.paced(work)))
        self.refresh()

    def pause_or_resume(self) -> None:
        if self.job:
            (self.job.resume if self.job.paused else self.job.pause)()
        self.refresh()

    def stop(self) -> None:
        if self.worker.active:
            self.worker.stop()
            self.worker.poll()

    def clear(self) -> None:
        """Drops the results on show, and waits to start on what the form holds."""
        self._replace(self.method.result(self.form.read()), begun=False)
        self.refresh()

    def refresh(self) -> None:
        result = self.result
        self._write_headline()
        self.progress.note.setText(" · ".join(self.pace()))
        self.meter.setValue(round(1000 * (1 if result.finished else result.progress() or 0)))
        if result is not self._drawn and (self.isVisible() or not self.working):
            fresh, self._drawn = self._drawn is None, result
            self.show_result(result, fresh)
        if self._checkpoint and self._checkpoint.problem != self._checkpoint_problem:
            self._checkpoint_problem = self._checkpoint.problem
            self.complaint.say(self._checkpoint_problem)
        self.changed.emit()

    def _write_headline(self) -> None:
        self.headline.setText(self._headline())
        self.headline.enlarge(self.headline_is_result and self._begun and is_presented(self))

    def _headline(self) -> str:
        if not self._begun:
            return "Compiling. The first time, this takes a few seconds." if self.working else self.method.explanation
        can_go_on = not (self.working or self.result.finished or is_presented(self)) and self.result.resumable
        return self.result.summary() + (" Paused." if self.paused else " Start goes on from here." if can_go_on else "")

    def _take(self, result: R) -> None:
        self.result, self._begun = result, True

    def _replace(self, result: R, begun: bool) -> None:
        self.worker.forget()
        self.result, self._begun, self._drawn = result, begun, None
        self.name, self.path = self.method.title, None
        self._earlier_seconds, self._by_user, self._recovered = 0.0, False, False
        self._checkpoint, self._checkpoint_problem = None, ""

    def _choose_checkpoint(self) -> None:
        options = QFileDialog.Option.DontConfirmOverwrite  # an existing one is resumed, never replaced
        if name := QFileDialog.getSaveFileName(self, "Checkpoint", "", self.file_filter, options=options)[0]:
            self.checkpoint_field.setText(name)

    def _named_checkpoint(self) -> Checkpoint[S, R] | None:
        name = os.path.expanduser(self.checkpoint_field.text().strip())  # noqa: PTH111 (Path's raises on ~draft.json)
        return Checkpoint(Path(name), self.method) if name else None

    def _is_checkpointed(self, path: Path | None = None) -> bool:
        """Whether a checkpoint holds the results on show: that one, if a path is given."""
        kept = self._checkpoint
        return bool(kept and kept.saved and not kept.problem and path in (None, kept.path) and version_of(kept.path))

    # What the shell asks.

    @property
    def content(self) -> R | None:
        return self.result if self._begun else None

    @property
    def modified(self) -> bool:
        """Results that are quick to get again are not worth a question."""
        if not self._begun or self.result is self._saved or self._is_checkpointed():
            return False
        return self._recovered or self.seconds > WORTH_KEEPING[self._by_user]

    def mark_unsaved(self) -> None:
        super().mark_unsaved()
        self._recovered = True

    @property
    def is_as_saved(self) -> bool:
        return self.result is self._saved and not self.working

    @property
    def save_question(self) -> str:
        return f"Save the results of {self.name}? " + (
            "" if self._recovered else f"They took {duration(self.seconds)}."
        )

    @property
    def wants(self) -> Kind | None:
        return setting.domain.file_kind if (setting := self._file_setting()) else None

    @property
    def takes_set(self) -> bool:
        return self._file_setting(for_a_set=True) is not None

    def show_document(self, document: Document) -> None:
        """Results replace those on show. A sequence, a task or a set goes into the form."""
        if isinstance(document, self.method.result):
            self.form.show_settings(document.settings)
            self.checkpoint_field.clear()
            self._replace(document, begun=True)
            self._saved = document
        elif setting := self._file_setting(isinstance(document, InstructionSet)):
            given = document.values if isinstance(document, Numbers) else document
            self._fill_in(setting, given.text if isinstance(given, InstructionSet) else given)
        self.refresh()

    def _fill_in(self, setting: Setting, given: object) -> None:
        editor = self.form.editors[setting.name]
        try:
            editor.set_text(setting.text(setting.value([given] if setting.domain.many else given, {})))
        except InputError as error:
            self.complaint.say(error)
        else:
            editor.edited.emit()

    def scene_settings(self) -> dict[str, str]:
        """The checkpoint is no setting, since a lesson must not be able to write files."""
        return {name: " ".join(text.splitlines()) for name, text in self.form.texts().items()}

    def show_scene_settings(self, texts: Mapping[str, str]) -> None:
        self.stop()
        self.checkpoint_field.clear()
        required = {name: text for name, text in self.method.first_example.items() if self.method.fields[name].required}
        self.form.show_texts(required | dict(texts))

    def status(self) -> str:
        return self.result.heading()

    def background(self) -> str:
        return f"{self.method.title}: {self._headline()}" if self.working else ""

    def examples(self) -> dict[str, Callable[[], object]]:
        listed = self.method.examples
        return {title: partial(self.start_with, texts) for title, texts in listed.items()} if len(listed) > 1 else {}

    def start_with(self, texts: Mapping[str, str]) -> None:
        if self.may_replace():
            self.show_scene_settings(texts)
            self.mark_saved()
            self.start(anew=True)

    def shown_off(self) -> list[QWidget]:
        """All but the form."""
        return [panel for panel in self.findChildren(Panel) if panel is not self.side and not panel.isHidden()]

    def present(self, on: bool) -> None:
        self._write_headline()

    def is_form(self, widget: QWidget) -> bool:
        return self.side.isAncestorOf(widget)

    def _file_setting(self, for_a_set: bool = False) -> Setting | None:
        from_files = (each for each in self.method.fields.values() if each.domain.file_kind)
        return next((each for each in from_files if (each.domain.file_kind is Kind.SET) == for_a_set), None)


class TablesView(JobView[S, R]):
    """The view of a method that has none of its own."""

    def __init__(self, method: Method[S, R], editors: Editors | None = None) -> None:
        super().__init__(method, editors)
        self.tables = [self.table_for(table.title) for table in self.result.tables()]
        self.arrange(*((Panel(table.accessibleName(), table), 540 // len(self.tables)) for table in self.tables))

    def show_result(self, result: R, fresh: bool) -> None:
        for widget, table in zip(self.tables, result.tables(), strict=True):
            widget.show_table(table)
