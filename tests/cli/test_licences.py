"""The checks that a frozen build must pass, without building one."""

from importlib.metadata import distribution
from pathlib import Path

import charset_normalizer
import licences
import msgspec
import openpyxl
import pytest
from licences import Owner


@pytest.fixture
def owner(tmp_path):
    (text := tmp_path / "LICENSE").write_text("This wheel carries libpng.")
    return Owner("wheel 1.0", "MIT", (text,))


@pytest.mark.parametrize(
    "name",
    ["libreadline.so.8", "libgdbm.so.6.0.0", "libQt6VirtualKeyboard.so.6", "libQt6Charts.so.6", "libzvbi.so"],
)
def test_a_library_that_is_gpl_or_unknown_is_refused(owner, name):
    (fault,) = licences.faults({Path("lib", name): owner, Path("lib/libQt6Core.so.6"): owner})
    assert fault.startswith(name)


def test_known_libraries_pass_under_their_versioned_names(owner):
    names = "libglib-2.0.so.0 libpcre2-8.so.0 libpython3.11.so.1.0 libstdc++.so.6 libpyside6.abi3.so.6.8 libz.so.1"
    assert licences.faults({Path("lib", name): owner for name in names.split()}) == []


@pytest.mark.parametrize(
    ("terms", "refused"),
    [
        ("GPL-3.0-or-later", True),
        ("MIT AND AGPL-3.0-only", True),
        ("GPL-2.0-only OR GPL-3.0-only", True),
        ("GNU General Public License v2 (GPLv2)", True),
        ("LGPL-3.0-only OR GPL-2.0-only OR GPL-3.0-only", False),
        ("GPL-3.0-or-later WITH GCC-exception-3.1", False),
    ],
)
def test_a_package_that_leaves_no_choice_but_the_gpl_is_refused(owner, terms, refused):
    assert bool(licences.faults({Path("module.py"): owner._replace(terms=terms)})) == refused


def test_a_file_without_a_licence_is_refused(owner, tmp_path):
    for texts in ((), (tmp_path / "gone",)):
        assert licences.faults({Path("a.py"): owner._replace(texts=texts)}) == [
            "the licence of wheel 1.0 was not found"
        ]
    assert "no known package" in licences.faults(licences.owners_of([tmp_path / "stray.py"]))[0]
    carried = {Path("wheel.libs", name): owner for name in ("libpng16-1d1ba958.so.16", "libtiff-20b7e810.so.6")}
    assert licences.faults(carried) == ["the licence of wheel 1.0 does not cover its libtiff-20b7e810.so.6"]


def test_what_draws_a_lesson_has_its_licences_and_that_of_its_font():
    names = ("ziamath", "ziafont", "latex2mathml", "markdown-it-py", "mdit-py-plugins", "mdurl")
    owners = {Path(name): licences.wheel_owner(distribution(name)) for name in names}
    assert licences.faults(owners) == []
    assert any("OPEN FONT LICENSE" in text.read_text(encoding="utf-8") for text in owners[Path("ziamath")].texts)


def test_the_installed_packages_licences_are_found_and_written(tmp_path):
    files = [Path(module.__file__) for module in (charset_normalizer, msgspec, openpyxl)]
    files += [Path(file.locate()) for file in distribution("pillow").files if file.parent.suffix == ".libs"]
    owners = licences.owners_of(files)
    assert licences.faults(owners) == []
    licences.write_licences(owners, tmp_path)
    for name in ("charset-normalizer", "msgspec", "openpyxl"):
        assert "Copyright" in "".join(text.read_text(encoding="utf-8") for text in (tmp_path / name).iterdir())
        assert name in (tmp_path / "INDEX.txt").read_text(encoding="utf-8")
