"""Colours and sizes. Structure is grey; colour is for what just happened."""

from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

MONOSPACE = ["DejaVu Sans Mono", "Menlo", "Consolas", "monospace"]


@dataclass(frozen=True)
class Colours:
    window: str
    paper: str
    shade: str
    line: str
    faint: str
    ink: str
    read: str
    read_fill: str
    written: str
    written_fill: str
    next: str
    next_fill: str
    alarm: str
    alarm_fill: str
    label: str


LIGHT = Colours(
    *("#eceef2", "#ffffff", "#f1f3f6", "#ccd2db", "#5f6b7c", "#1b222e"),
    *("#0b63c5", "#dcebfc", "#c2520a", "#fde6d2", "#087f56", "#d8f3e7", "#c92a2a", "#fde3e3", "#7048c8"),
)
DARK = Colours(
    *("#12151b", "#1d222b", "#2a313d", "#46505f", "#a0abbb", "#eef1f6"),
    *("#6cb2ff", "#1b3a5e", "#ffa259", "#573315", "#4fd6a0", "#164534", "#ff8585", "#572424", "#c0a6ff"),
)


class Look(QObject):
    """The one theme and zoom of the whole application."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colours = LIGHT
        self.zoom = 1.0

    def px(self, size: float) -> int:
        return round(size * self.zoom)

    def apply(self, colours: Colours | None = None, zoom: float | None = None) -> None:
        self.colours, self.zoom = colours or self.colours, zoom or self.zoom
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.setPalette(_palette(self.colours))
        application.setStyleSheet(_style_sheet(self.colours, self))
        self.changed.emit()


look = Look()


def system_colours() -> Colours:
    return DARK if QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT


@cache
def font(size: int, bold: bool = False, mono: bool = False) -> QFont:
    result = QFont(MONOSPACE) if mono else QFont()
    if mono:
        result.setStyleHint(QFont.StyleHint.Monospace)
    result.setPixelSize(max(1, size))
    result.setBold(bold)
    return result


def _palette(c: Colours) -> QPalette:
    palette, role = QPalette(QColor(c.paper), QColor(c.window)), QPalette.ColorRole
    for colour, roles in (
        (c.ink, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)),
        (c.paper, (role.Base, role.ToolTipBase)),
        (c.shade, (role.AlternateBase,)),
        (c.read_fill, (role.Highlight,)),
        (c.faint, (role.PlaceholderText,)),
        (c.read, (role.Accent, role.Link)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(c.faint))
    return palette


def _style_sheet(c: Colours, look: Look) -> str:
    px = look.px
    return f"""
    * {{ font-size: {px(13)}px; }}
    #panel {{ background: {c.paper}; border: 1px solid {c.line}; border-radius: {px(7)}px; }}
    #toolbar, QMenuBar {{ background: {c.paper}; }}
    #toolbar {{ border-bottom: 1px solid {c.line}; }}
    #lesson {{ font-size: {px(15)}px; }}
    #result {{ font-size: {px(21)}px; font-weight: bold; }}
    #title {{ font-weight: bold; }}
    #note, QStatusBar QLabel {{ color: {c.faint}; font-size: {px(12)}px; }}
    #error {{ color: {c.alarm}; background: {c.alarm_fill}; border-radius: {px(4)}px; padding: {px(5)}px; }}
    QStatusBar::item {{ border: none; }}
    QToolButton, QPushButton {{ background: {c.paper}; color: {c.ink}; border: 1px solid {c.line};
        border-radius: {px(5)}px; padding: {px(5)}px {px(5)}px; }}
    #panel QToolButton {{ padding: {px(3)}px {px(5)}px; }}
    QToolButton:hover, QPushButton:hover {{ background: {c.shade}; }}
    QToolButton:checked {{ background: {c.read_fill}; color: {c.read}; border-color: {c.read}; }}
    QToolButton::menu-indicator {{ image: none; }}
    QToolButton#primary, QPushButton:default {{ background: {c.read}; color: {c.paper}; border-color: {c.read}; }}
    QToolButton:disabled, QToolButton#primary:disabled, QPushButton:disabled {{
        background: {c.paper}; color: {c.line}; border-color: {c.shade}; }}
    QToolButton#tab {{ border-color: transparent; color: {c.faint}; font-size: {px(14)}px; }}
    QToolButton#tab:checked {{ color: {c.read}; }}
    QToolButton#page {{ border: none; border-radius: 0; border-bottom: 2px solid transparent; background: {c.paper};
        padding: {px(5)}px {px(3)}px; }}
    QToolButton#page:checked {{ border-bottom-color: {c.read}; }}
    QLineEdit, #source {{
        border: 1px solid {c.line}; border-radius: {px(3)}px; padding: {px(2)}px; background: {c.paper}; }}
    QLineEdit:focus, #source:focus {{ border-color: {c.read}; }}
    QLineEdit#large {{ font-size: {px(22)}px; padding: {px(3)}px {px(6)}px; border-radius: {px(5)}px; }}
    QToolButton#page:focus, QToolButton:focus, QPushButton:focus, QToolButton#tab:focus, QToolButton#primary:focus {{
        border: 1px dashed {c.ink}; }}
    QPlainTextEdit, QTableView, QHeaderView {{ border: none; background: {c.paper}; }}
    #code {{ font-family: {", ".join(f'"{name}"' for name in MONOSPACE)}; font-size: {px(14)}px; }}
    #compact {{ font-size: {px(12)}px; }}
    QTableView::item {{ padding: 0 {px(4)}px; }}
    #compact::item {{ padding: 0; }}
    QTableView::item:selected {{ background: {c.read_fill}; color: {c.ink}; }}
    QHeaderView::section {{ background: {c.paper}; color: {c.faint}; border: none;
        border-bottom: 1px solid {c.line}; padding: {px(3)}px {px(6)}px; font-size: {px(12)}px; }}
    QProgressBar {{ background: {c.shade}; border: none; border-radius: {px(3)}px; max-height: {px(7)}px; }}
    QProgressBar::chunk {{ background: {c.read}; border-radius: {px(3)}px; }}
    QSlider::groove:horizontal {{ background: {c.line}; height: {px(4)}px; border-radius: {px(2)}px; }}
    QSlider::handle:horizontal {{ background: {c.read}; width: {px(14)}px; margin: -{px(5)}px 0;
        border-radius: {px(7) - 1}px; }}
    QSlider::handle:horizontal:focus {{ background: {c.ink}; }}
    QSplitter::handle {{ background: transparent; }}
    """
