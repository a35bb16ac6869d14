"""Reads the files that a scene's settings name, such as `task: ./iris.csv`, from the lesson itself."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import TypeVar

from levinscope.app.frame.job_view import JobView
from levinscope.app.frame.view import View
from levinscope.engine.core.errors import InputError, one_of
from levinscope.engine.core.files import Kind, naming
from levinscope.engine.core.settings import Setting
from levinscope.engine.documents import Document, open_document
from levinscope.engine.lessons import FILE_MARK, Lesson, own_file
from levinscope.engine.lessons.lesson import file_name

T = TypeVar("T")


def document_in(files: Mapping[str, bytes], reference: str, wanted: Kind | None) -> Document:
    if not reference.startswith(FILE_MARK):
        raise InputError(f"write open as in 'open: {FILE_MARK}results.json'")
    document = _read(files, reference, lambda path: open_document(path, wanted))
    if isinstance(document, Lesson):
        raise InputError("a scene cannot open another lesson")
    return document


def settings_with_files(view: View, texts: Mapping[str, str], files: Mapping[str, bytes]) -> dict[str, str]:
    """Each setting that names a file gets what the file holds, as it would be typed."""
    read = dict(texts)
    for name, text in texts.items():
        if text.startswith(FILE_MARK) and isinstance(view, JobView):
            setting = view.method.fields[one_of(name.replace(" ", "_"), "setting", view.method.fields)]
            if setting.domain.file_kind:
                read[name] = _read(files, text, partial(_setting_text, setting))
    return read


def _setting_text(setting: Setting, path: Path) -> str:
    return setting.text(setting.value([path] if setting.domain.many else path, {}))


def _read(files: Mapping[str, bytes], reference: str, read: Callable[[Path], T]) -> T:
    """The readers take paths, so the file is written out for a moment."""
    content, name = own_file(files, reference), PurePosixPath(file_name(reference)).name
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        with naming(Path(name)):
            path.write_bytes(content)
        try:
            return read(path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from error
