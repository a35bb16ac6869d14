import os
import platform
from argparse import ArgumentParser
from importlib import import_module
from importlib.metadata import version

from benchmark import climb, features, sequences
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jobs import thread_count

PARTS = (
    "levin",
    "beyond",
    "scale",
    "learning",
    "climb",
    "control",
    "labs",
    "features",
    "commands",
    "limits",
    "window",
    "compiling",
    "reach",
    "sequences",
)

parser = ArgumentParser(prog="packaging/benchmark.sh")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
about = "for a busy machine: features, commands, limits and window count CPU time, and so no waiting"
parser.add_argument("--cpu", action="store_true", help=about)
climb.add_options(parser)
features.add_options(parser)
sequences.add_options(parser)
options = vars(parser.parse_intermixed_args())
words = options.pop("parts") or PARTS
options_of = {
    "climb": {name: options.pop(name) for name in ("rows", "full")},
    "features": {"names": options.pop("names")},
}
if options.pop("cpu"):
    os.environ["BENCHMARK_CPU"] = "yes"
parts, files = [word for word in words if word in PARTS], [word for word in words if word not in PARTS]
if files and "sequences" not in parts:
    parser.error(f"unknown part: {', '.join(files)}")
print(f"{platform.machine()}, {thread_count(None)} cores, Python {platform.python_version()}, numba {version('numba')}")
for part in parts:
    print(f"\n## {part}", flush=True)
    if part != "sequences":
        import_module(f"benchmark.{part}").measure(**options_of.get(part, {}))
        continue
    try:
        sequences.measure(files, **options)
    except InputError as error:
        parser.error(str(error))
