"""The claret program that CLARET names, and small patterns to give it."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
CLARET = os.environ.get("CLARET", str(PROJECT / "build/claret"))


def pattern(name, label, parts, relations=(), directed=False):
    """A part is its attributes, with perhaps an id. A relation is (source, target[, attributes])."""
    return {
        "graph": {"name": name, "class": label},
        "directed": directed,
        "nodes": [{"id": number} | part for number, part in enumerate(parts)],
        "edges": [{"source": source, "target": target} | dict(*rest) for source, target, *rest in relations],
    }


def word(letters, label=None):
    """A path with one part for each letter."""
    parts = [{"letter": letter} for letter in letters]
    return pattern(letters, label, parts, [(i, i + 1) for i in range(len(parts) - 1)])


WORDS = [word(letters, letters[0]) for letters in ("abc", "abcc", "acb", "xyz", "xyzz", "xzy")]


def lines(patterns):
    return "".join(json.dumps(each) + "\n" for each in patterns)


class ProgramTest(unittest.TestCase):
    """Each test works in a folder of its own."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return name

    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def claret(self, *words, status=0, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"} | options
        done = subprocess.run([CLARET, *words], cwd=self.folder, timeout=300, **options)
        self.assertIn(done.returncode, (0, 1) if status is None else (status,), f"{words}: {done.stderr}")
        return done

    def learn(self, patterns, *options, model="m.claret"):
        self.claret("learn", "-", "-o", model, *options, input=lines(patterns))
        return model

    def ask(self, command, model, patterns, *options):
        text = self.claret(command, model, "-", "--format", "jsonl", *options, input=lines(patterns)).stdout
        return [json.loads(line, parse_constant=self.fail) for line in text.splitlines()]
