"""The command of any method: `levinscope search`, `grow`, `slim search`, `lab occam` and the rest."""

import sys
from argparse import Namespace
from pathlib import Path

from levinscope.app.cli.console import finished, print_json, print_table
from levinscope.app.cli.method_flags import given_settings
from levinscope.app.export.formats import RESULT_FORMATS, STILLS
from levinscope.engine.core.checkpoint import Checkpoint
from levinscope.engine.core.domains import Whole
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.files import check_writable
from levinscope.engine.core.jobs import thread_count
from levinscope.engine.core.method import AnyMethod, AnyResult, Resources
from levinscope.engine.core.result_files import as_json
from levinscope.engine.documents import check_suffix, save_document
from levinscope.engine.slim.net import Net


def command(arguments: Namespace) -> None:
    method: AnyMethod = arguments.method
    given, files = given_settings(method, arguments)
    settings = method.read_settings(given)
    if arguments.walk:
        _walk(method, settings, arguments.json)
        return
    threads = arguments.threads and Whole(1, 1024).value(arguments.threads, "threads")
    resources = Resources(thread_count(threads), arguments.scheduler)
    if arguments.out:
        _check_out(method, arguments.out, files, arguments.checkpoint)
    if arguments.chart is not None:
        _check_chart(method, arguments.chart, arguments.out)
    checkpoint = Checkpoint(arguments.checkpoint, method) if arguments.checkpoint else None
    work = (checkpoint or method).work(settings, resources)
    with finished(work, lambda now: (now.progress(), now.summary())) as latest:
        result = latest or method.result(settings)
        try:
            if arguments.json:
                print_json(as_json(method, result))
            else:
                _print(result)
        finally:  # a closed pipe must not cost the file
            if arguments.out and latest:
                _write(result, arguments.out, arguments.chart)
        if checkpoint and checkpoint.problem:
            raise InputError(checkpoint.problem)


def _walk(method: AnyMethod, settings: object, wants_json: bool) -> None:
    assert method.walk
    if wants_json:
        raise InputError("--walk prints no JSON")
    for line in method.walk(settings):
        print(line)


def _print(result: AnyResult) -> None:
    print(result.heading(), result.summary(), sep="\n")
    if (text := result.for_terminal()) is not None:
        print(f"\n{text}")
        return
    for table in result.tables():
        if table.rows:
            print(f"\n{table.title}")
            heads, rows, _ = table.for_reading()
            print_table(heads, rows, left=[place for place, column in enumerate(table.columns) if column.left])


def _check_out(method: AnyMethod, out: Path, files: list[Path], checkpoint: Path | None) -> None:
    check_writable(out, files)
    if checkpoint and out.resolve() == checkpoint.resolve():
        raise InputError(f"{out}: this is the checkpoint; choose another name for --out")
    if out.suffix.lower() not in RESULT_FORMATS:
        check_suffix(out, Net if hasattr(method.result, "net") else method.result)
    elif out.suffix.lower() in STILLS:
        from levinscope.app.cli.export import start_qt

        start_qt()


def _check_chart(method: AnyMethod, chart: str, out: Path | None) -> None:
    from levinscope.engine.labs import lab_named
    from levinscope.engine.labs.plot import plot_named

    plot_named(chart, lab_named(method.command.removeprefix("lab ")).plots)
    if not out or out.suffix.lower() not in RESULT_FORMATS:
        raise InputError(f"--chart needs an --out that ends in {', '.join(RESULT_FORMATS)}")


def _write(result: AnyResult, out: Path, chart: str | None) -> None:
    if out.suffix.lower() in RESULT_FORMATS:
        from levinscope.app.cli.export import export_result

        export_result(result, out, chart)
    elif not hasattr(result, "net"):
        save_document(out, result)
    elif result.net:  # a method that grows one net saves that
        save_document(out, result.net)
    else:
        print(f"levinscope: {out} was not written, since no net was found", file=sys.stderr)
