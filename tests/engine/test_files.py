"""Every reader, on what released versions wrote and on damaged text."""

import json
import random
from contextlib import suppress

import networkx as nx
import pytest
from samples import DATA, random_net

from levinscope.engine import InputError, search
from levinscope.engine.core.files import Kind
from levinscope.engine.core.method import Result
from levinscope.engine.core.sequences import read_sequence
from levinscope.engine.documents import Programs, open_document, read_document, save_document
from levinscope.engine.lessons import Lesson, Scene, lesson_text, read_lesson
from levinscope.engine.machine.program import Program
from levinscope.engine.machine.settings import Machine
from levinscope.engine.machine.tasks import task
from levinscope.engine.slim.episode import Circuit, Episode
from levinscope.engine.slim.formats import from_graph
from levinscope.engine.slim.net import Net

STORED = DATA / "format1"
CHECKS = {
    "program.lsp": lambda d: (d.listing().cells, d.machine.inputs, d.task.rule) == ((1, 0, 2, 0), (3, -2), "random:2"),
    "net.json": lambda d: (len(d.connections), d.examples[0].time_limit, d.neurons[1].pos) == (2, 32, (0, 1)),
    "search.json": lambda d: (d.totals.runs, d.solutions[0].program) == (74, [1, 0, 2, 0]),
    "checkpoint.json": lambda d: (d.unfinished.phase, len(d.last_stem) > 0) == (6, True),
    "guesses.json": lambda d: d.found()[0].task.name == "count",
    "lesson.lesson": lambda d: (d.scenes[0].state["step"], "JUMP" in d.scenes[0].document) == ("3", True),
}


@pytest.mark.parametrize("name", CHECKS)
def test_a_stored_sample_of_each_format_opens_and_a_newer_one_is_refused(name, tmp_path):
    assert CHECKS[name](open_document(STORED / name))
    text = (STORED / name).read_text()
    (newer := tmp_path / name).write_text(text.replace("format 1", "format 9").replace('"format": 1', '"format": 9'))
    with pytest.raises(InputError, match=f"{name}: .*format 9 is from a newer"):
        open_document(newer)


def test_a_lesson_is_saved_whole_whatever_its_text():
    scene = Scene("A", "## not a scene\n> nor: this\n```\n\\ x", {"view": "Machine"}, "# ```\nSTOP\n")
    assert read_lesson(lesson_text(Lesson("T", (scene, scene)))) == Lesson("T", (scene, scene))


def use(document):
    if isinstance(document, Result):
        assert document.heading() and document.summary() and document.tables()[0].for_reading()
        document = Programs(document.found()[:3])
    for program in document.programs if isinstance(document, Programs) else [document]:
        if isinstance(program, Program):
            program.run().start()
    if isinstance(document, Net):
        Episode(Circuit(document), document.first_inputs(), 9).result()


def damaged(rng, text):
    if text.startswith("{") and "\n{" not in text and rng.random() < 0.7:
        holder = data = json.loads(text)
        data.pop("checksum", None)
        while True:
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not (isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.8):
                break
            holder = holder[key]
        holder[key] = rng.choice([None, [], {}, "x", -1, 0, 1.5, 10**30, True, [[]], [None], float("inf"), {"a": 1}])
        return json.dumps(data)
    at = rng.randrange(len(text))
    return (
        text[:at]
        + rng.choice(["", "\0", '"', "9" * 5000, "\n", ",", "-", "²", "[", "#"])
        + text[at + rng.randint(0, 4) :]
    )


@pytest.mark.filterwarnings("ignore:No key type")
def test_damaged_text_is_read_or_refused_and_never_crashes():
    rng = random.Random(16)
    texts = [path.read_text() for path in (*sorted(STORED.glob("*.[jl]*")), *sorted(DATA.glob("blog_*")))]
    texts += ["\n".join(nx.generate_graphml(random_net(rng, 1))), "x0,x1,y\n0,1,1\n1,1,0", "1,4,9,16"]
    texts.append('{"examples": [{"inputs": [[0, 1]], "outputs": [1]}]}')
    refused = 0
    for text in texts:
        for _ in range(250):
            bad = damaged(rng, text)
            with suppress(InputError):
                read_sequence(bad[:200])
            try:
                use(read_document(bad))
            except InputError:
                refused += 1
    assert refused > 1000


def test_a_format_1_scene_keeps_the_meaning_of_its_numbers_and_its_views():
    states = [scene.state for scene in open_document(STORED / "lessons" / "captured.lesson").scenes]
    assert {"view": "Levin", "target": "110,", "max_length": "5", "prune": "census"}.items() <= states[13].items()
    assert [state["view"] for state in states[14:17]] == ["Adapt", "Predict", "Predict"]
    assert (states[15]["max_length"], states[16]["sequence"], states[16]["versus"]) == ("11", "111111", "00101101")


def random_text(rng):
    pieces = ["#", "## ", "> a: b", "```", "\\", ".format 3", "é", "汉", " ", "\n", "\n\n", "word", "{", "<b>"]
    return "\n".join(line.strip() for line in "".join(rng.choices(pieces, k=12)).split("\n")).strip()


@pytest.mark.parametrize("seed", range(40))
def test_what_is_saved_opens_equal_under_any_name_that_it_may_have(seed, tmp_path):
    rng = random.Random(seed)
    count = rng.choice([1, 3, 100_000 if seed < 4 else 7])
    target = [rng.choice([0, 1, 110, 1000, -10_000]) for _ in range(count)]
    known = task(target, rng.choice(["all", "first:1", "sums:0"]), rng.choice([0, 2**63 - 1]))
    machine = Machine(rng.choice(["output", "indexed"]), rng.choice([0, 100_000]), count, 10**10, (110, -(10**9)))
    program = Program.of_cells([rng.randint(-3, 14) for _ in range(10_000 if seed < 2 else 9)], machine, known)
    scene = Scene("Ü", random_text(rng), {"view": "Levin", "target": "110"}, rng.choice([None, program.saved()]))
    result = search(
        target, 2, machine.primitives, machine.work_tape, known.rule, keep=rng.choice([0, 5]), seed=known.seed
    )
    for document, own in (
        (program, ".lsp"),
        (Lesson("T", (scene,)), ".lesson"),
        (result, ".json"),
        (from_graph(random_net(rng)), ".graphml"),
    ):
        for suffix in (own, rng.choice([".json", ".csv", ".txt", ".JSON", ""])):
            save_document(path := tmp_path / f"saved{suffix}", document)
            opened = open_document(path, rng.choice([None, *Kind]))
            assert (opened.without_directives() if document is program else opened) == document
    with pytest.raises(InputError, match="not an extension for a program"):
        save_document(tmp_path / "program.graphml", program)
