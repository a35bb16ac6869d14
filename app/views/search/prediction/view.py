"""Any sequence: its explanations, their bits and what comes next, found anew as one types."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QVBoxLayout, QWidget

from levinscope.app.frame.staging import BUTTONS
from levinscope.app.ui.widgets import Panel, Split, button, is_presented
from levinscope.app.views.search.eager import EagerView
from levinscope.app.views.search.prediction.answer import Answer
from levinscope.app.views.search.prediction.question import LargeEditor, Question
from levinscope.app.views.search.prediction.shares import MOST_VALUES, Shares
from levinscope.engine.core.errors import InputError
from levinscope.engine.searches.predict.explanations import Explained
from levinscope.engine.searches.predict.methods import PREDICT
from levinscope.engine.searches.predict.results import Prediction
from levinscope.engine.searches.predict.settings import SECONDS, PredictSettings
from levinscope.engine.searches.predict.showing import sentence

TYPING_MS = 200  # a pause this long begins the search
ASKED = ("sequence", "versus")
KEPT = "The results on show are not saved, so they stay. Press Enter to search for this."


class PredictView(EagerView[PredictSettings, Prediction]):
    def __init__(self) -> None:
        super().__init__(PREDICT, dict.fromkeys(ASKED, LargeEditor))
        first, second = (editor for editor in self.form.editors.values() if isinstance(editor, LargeEditor))
        self.sequence_field, self.versus_field = first.field, second.field
        self.answers = Answer("", ""), Answer("Second", " of the second")
        self.voters, self.rivals = self.table_for("Voters"), self.table_for("Rivals")
        self.further = button("Search further", self._search_further, "Leave the enumeration for the full search")
        voters = Panel("Voters", self.voters, tools=[self.further])
        self.votes = Split(True, (voters, 460), (Panel("Rivals ruled out", self.rivals), 530))
        self.shares = Shares()
        self._sides: tuple[Explained, ...] = ()  # those on show
        self.verdict = Panel("", self.shares)
        self.settings_button = button("Settings", self._toggle_settings, "Show or hide the settings")
        self.question = Question(first, second, self.settings_button, self.complaint)
        self._arrange(self.question)

        self._typing = QTimer(self, interval=TYPING_MS, singleShot=True)
        self._typing.timeout.connect(self._follow_form)
        self.form.edited.connect(self._edited)
        for answer, typed in zip(self.answers, (first.field, second.field), strict=True):
            answer.cards.opening.connect(self.opening)
            typed.textEdited.connect(lambda: self.question.fold(False))
            typed.returnPressed.connect(self._enter)
        self.setFocusProxy(self.sequence_field)
        self.refresh()

    def _arrange(self, question: Question) -> None:
        first = Split(False, (self.answers[0], 170), (self.votes, 380))
        answers = Split(True, (first, 500), (self.answers[1], 500))
        layout = QVBoxLayout(whole := QWidget())
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(question)
        layout.addWidget(Split(True, (self.side, 400), (answers, 1000), (self.verdict, 260)), 1)
        self.fill(whole)
        self.side.hide()
        self.progress.setParent(self)
        self.progress.hide()  # the answer itself says how far the search has got

    # Drawing.

    def show_result(self, result: Prediction, fresh: bool) -> None:
        enumerates, compares = result.settings.enumerates, result.versus is not None
        if not (fresh or enumerates) and result.sides == self._sides:
            return  # painting is slow while the search keeps every core busy
        first, self._sides = self.answers[0], result.sides
        first.title.setText("First" if compares else "What comes next?")
        self.verdict.title.setText("Which is simpler?" if compares else "The next value")
        self.answers[1].setVisible(compares)
        self.votes.setVisible(enumerates)
        if (holder := first if compares else self.verdict) is not first.coverage.parent():  # where there is room
            layout = holder.layout()
            assert layout
            layout.addWidget(first.coverage)
        first.cards.setVisible(not enumerates)
        self.shares.show_result(result)
        if enumerates:
            self._show_votes(result)
            return
        for answer, side in zip(self.answers, result.sides, strict=False):
            words = sentence(side.verdict()) if compares else result.summary()
            answer.show_side(result, side, words, fresh)

    def _show_votes(self, result: Prediction) -> None:
        enumerated = result.enumerated
        summary = result.summary().removesuffix(enumerated.advice)  # here a button gives the advice
        self.answers[0].terms.show_terms(result.sequence, [each.value for each in result.next[:1]], summary, sure=True)
        self.rivals.show_table(enumerated.rivals_table())
        if (voters := enumerated.voters_table(MOST_VALUES)).rows != (self.voters.table and self.voters.table.rows):
            self.voters.show_records([])
            self.voters.show_table(voters)

    def refresh(self) -> None:
        super().refresh()
        if self.complaint.text():
            self.question.fold(False)
        for answer in self.answers:  # the small print of what has been tried is not for a room
            answer.coverage.setHidden(is_presented(self) or bool(self.content and self.result.settings.enumerates))
        hint = ["double-click a program to step it"] * bool(
            self.content and not (self.result.versus or is_presented(self))
        )
        self.answers[0].note.setText(" · ".join([*hint, *self.pace()]))

    def pace(self) -> list[str]:
        if self.working:
            doing = "paused" if self.paused else "searching" if self.content else "getting ready"
            return [doing, *super().pace()]
        return super().pace() + ["Start searches further"] * bool(
            self.content and not (self.result.finished or is_presented(self))
        )

    def presented(self) -> list[QWidget]:
        """Also those that this result has no use for, since the next may."""
        return [*self.answers, *self.votes.parts, self.verdict]

    def present(self, on: bool) -> None:
        """The question is out of sight until the lecturer types, which replaces the sequence."""
        self.question.fold(on and not {"question", BUTTONS} & set(self.also))
        self.settings_button.setVisible(not on or BUTTONS in self.also)
        if on:
            QTimer.singleShot(0, self, self.sequence_field.selectAll)  # once the scene has filled it in
        self.refresh()

    # Following the user.

    def start(self, anew: bool = False, by_user: bool = True) -> None:
        """The usual search is so short that its results are not worth a question, whoever started it."""
        self._typing.stop()
        super().start(anew, by_user)
        self._by_user &= (self.result.settings.seconds or float("inf")) > SECONDS

    def stop(self) -> None:
        self._typing.stop()
        super().stop()

    def shut_down(self) -> None:
        self._typing.stop()
        super().shut_down()

    def _edited(self, name: str) -> None:
        """No complaint is made in the middle of a number."""
        if name in (*ASKED, "primitives"):
            self.complaint.say()
            self._typing.start()

    def _follow_form(self) -> None:
        """It never asks. Results that would be a loss stay until the user presses Enter."""
        if not self.sequence_field.text().strip():
            return
        try:
            settings = self.form.read()
        except InputError as error:
            self.complaint.say(next(filter(None, map(self.form.problem_with, ASKED)), error))
            return
        if settings == self.result.settings and (self.content or self.working):
            return
        if self.modified:
            self.complaint.say(KEPT)
        else:
            self.start(anew=True, by_user=False)

    def _enter(self) -> None:
        if not self.working or self._typing.isActive() or self.complaint.text():
            self.start(by_user=False)

    def _toggle_settings(self) -> None:
        self.side.setVisible(self.side.isHidden())

    def _search_further(self) -> None:
        texts = self.form.texts()
        self.start_with({name: texts[name] for name in ("sequence", "primitives") if name in texts})
