"""Full disks, closed pipes, signals and damage leave files whole, and are reported."""

import os
import random
import resource
import signal
import subprocess

from program import CLARET, PROJECT, WORDS, ProgramTest, lines

WRITERS = [
    ["learn", "-", "-o", "m.claret"],
    ["add", "m.claret", "-"],
    ["convert", "-", "-o", "old.jsonl"],
    ["convert", "-", "-o", "old.graphml.gz"],
]
OTHER_WRITERS = [
    ["remove", "m.claret", "abc"],
    ["explain", "m.claret", "-", "-o", "old.html"],
    ["evaluate", "m.claret", "-", "--report", "old.html"],
    ["features", "m.claret", "-", "-o", "old.csv"],
    ["net", "learn", PROJECT / "patterns/net/commute.csv", "-o", "old.jsonl"],
    ["maxent", PROJECT / "patterns/maxent/cafe.events", "--write-events", "old.csv"],
]
PRINTERS = [
    *([command, "m.claret", "-"] for command in ("classify", "match", "find", "evaluate", "features")),
    ["info", "m.claret"],
    ["convert", "-", "-o", "-"],
    ["cases", PROJECT / "patterns/cases/bread.csv"],
]


def limit_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


class Faults(ProgramTest):
    def setUp(self):
        super().setUp()
        self.learn(WORDS)
        for ending in ("jsonl", "graphml.gz", "html", "csv"):
            self.write(f"old.{ending}", "old")

    def test_a_full_disk_leaves_the_old_file(self):
        before = self.files()
        for words in WRITERS + OTHER_WRITERS:
            done = self.claret(*words, input=lines(WORDS), preexec_fn=limit_file_size, status=1)
            self.assertRegex(done.stderr, r"^claret: (m.claret|old\.\S+): cannot write")
            self.assertEqual(self.files(), before, words)

    def test_output_that_cannot_be_delivered_is_a_failure(self):
        reading_end, closed_pipe = os.pipe()
        os.close(reading_end)
        self.addCleanup(os.close, closed_pipe)
        with open("/dev/full", "w") as full:
            for words in PRINTERS:
                done = self.claret(*words, input=lines(WORDS), stdout=full, status=1)
                self.assertIn("standard output: cannot write", done.stderr)
                self.claret(*words, input=lines(WORDS), stdout=closed_pipe, status=-signal.SIGPIPE)
        for words in WRITERS[:2]:  # they print once the new model is in place
            self.claret(*words, input=lines(WORDS), stdout=closed_pipe, status=-signal.SIGPIPE)
            self.claret("info", "m.claret")

    def test_a_signal_leaves_the_folder_as_it_was(self):
        before = self.files()
        for words in WRITERS:
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
                with subprocess.Popen(
                    [CLARET, *words],
                    cwd=self.folder,
                    stdin=subprocess.PIPE,
                    preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                ) as child:
                    # Pipefuls of blanks, so that the patterns have been dealt with when this returns.
                    child.stdin.write((lines(WORDS * 10) + " " * 300_000).encode())
                    child.stdin.flush()
                    child.send_signal(number)
                    self.assertEqual(child.wait(timeout=60), -number)
                self.assertEqual(self.files(), before, (words, number))

    def test_a_damaged_model_is_refused_or_works_as_before(self):
        model = self.folder / "m.claret"
        whole = model.read_bytes()

        def outcome(command, content):
            model.write_bytes(content)
            done = self.claret(command, "m.claret", "-", "--format", "json", input=lines(WORDS), status=None)
            if done.returncode == 0:
                return done.stdout, command == "add" and model.read_bytes()
            self.assertRegex(done.stderr, "m.claret: .*damaged")
            self.assertEqual(model.read_bytes(), content)
            return None

        expected = {command: outcome(command, whole) for command in ("classify", "add")}
        for place in random.Random(1).sample(range(len(whole)), 8):
            altered = whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
            for damaged in (whole[:place], altered):
                model.write_bytes(damaged)
                self.assertRegex(self.claret("info", "m.claret", status=1).stderr, "m.claret: .*damaged")
                for command, before in expected.items():
                    self.assertTrue(outcome(command, damaged) in (None, before), (command, place))

    def test_an_output_that_is_an_input_is_refused(self):
        data = self.write("data/words.jsonl", lines(WORDS))
        (self.folder / "link.jsonl").symlink_to(data)
        for name, text in {"A": "1,2", "graph_indicator": "1\n1", "graph_labels": "1"}.items():
            self.write(f"tu/DS_{name}.txt", text)
        self.write("iam/a.gxl", "<gxl><graph/></gxl>")
        self.write("iam/all.cxl", '<GraphCollection><print file="a.gxl" class="a"/></GraphCollection>')
        table = self.write("table.csv", "a,b\n1,2\n")
        before = self.files()
        for words in [
            ["learn", data, "-o", "./" + data],
            ["learn", "data", "-o", "link.jsonl"],
            ["learn", "tu", "-o", "tu/DS_graph_labels.txt"],
            ["learn", "iam", "-o", "iam/all.cxl"],
            ["learn", "iam/all.cxl", "-o", "iam/a.gxl"],
            ["convert", "data", "-o", data],
            ["convert", "-", "-o", data],
            ["explain", "m.claret", data, "-o", "m.claret"],
            ["evaluate", "m.claret", data, "--report", "m.claret"],
            ["features", "m.claret", data, "-o", data],
            ["net", "learn", table, "-o", table],
            ["maxent", table, "--parameters", table],
        ]:
            with open(self.folder / data) as redirected:
                self.assertIn("is an input too", self.claret(*words, stdin=redirected, status=2).stderr)
            self.assertEqual(self.files(), before, words)
