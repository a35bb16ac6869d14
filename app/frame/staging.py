"""A view as it is presented: only the panels that the audience is to look at, without their buttons."""

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QWidget

from levinscope.app.frame.view import View
from levinscope.app.ui.widgets import Panel, Row, Split

BUTTONS = "buttons"  # among a scene's `also`, it keeps the toolbar and the panels' buttons
WITHOUT = "no "  # before a title there, it takes that panel away


class Staging:
    """Hides and resizes the parts of one view at a time, and can put them all back."""

    def __init__(self) -> None:
        self._undoing: list[Callable[[], object]] = []

    def clear(self) -> None:
        while self._undoing:
            self._undoing.pop()()

    def set_up(self, view: View, also: Collection[str]) -> None:
        """`also` has the titles of more panels, in lower case."""
        self.clear()
        view.also = also
        view.present(True)
        self._undoing.append(partial(view.present, False))
        titles = {panel: panel.title.text().lower() for panel in view.findChildren(Panel)}
        named: list[QWidget] = [
            panel for panel, title in titles.items() if ({title, panel.accessibleName().lower()} - {""}) & set(also)
        ]
        unwanted = [panel for panel, title in titles.items() if WITHOUT + title in also]
        kept = [panel for panel in (*view.presented(), *named) if panel not in unwanted]
        for panel in filter(QWidget.isHidden, named):
            panel.show()
            self._undoing.append(panel.hide)
        for split in view.findChildren(Split) if kept else ():
            self._divide(split, kept, view)
        if BUTTONS not in also:
            for panel in titles:
                self._hide(panel.tools)
            for row in view.findChildren(Row):
                is_in_form = view.is_form(row) and any(panel.isAncestorOf(row) for panel in named)
                if row.findChild(QAbstractButton) and not is_in_form:
                    row.fold(True)
                    self._undoing.append(partial(row.fold, False))

    def _divide(self, split: Split, kept: list[QWidget], view: View) -> None:
        """Hides whatever is not on the way down to a kept panel, and shares out the room among the rest."""
        if not split.isHidden() and any(split.sizes()):
            self._undoing.append(partial(split.restoreState, split.saveState()))
        else:
            self._undoing.append(split.reset)
        shares = view.stage_shares()
        for part in split.parts:
            if not any(part.isAncestorOf(panel) for panel in kept):
                self._hide(part)
        sizes = [
            sum(share for panel, share in shares.items() if panel in kept and part.isAncestorOf(panel))
            for part in split.parts
        ]
        if all(size or part.isHidden() for size, part in zip(sizes, split.parts, strict=True)):
            split.setSizes([100 * size for size in sizes])
        else:
            split.reset()

    def _hide(self, widget: QWidget) -> None:
        if not widget.isHidden() or not widget.testAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide):
            widget.hide()
            self._undoing.append(widget.show)
