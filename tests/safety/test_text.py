"""Users' text stays text on a terminal, in a spreadsheet, in Graphviz, and in HTML with its SVG."""

import contextlib
import csv
import html.parser
import io
import os
import re
import subprocess
import tty

from program import CLARET, ProgramTest, lines, pattern

ESCAPES = "T\x1b]0;title\x07\x1b[2J\x9b31m\u202e"
FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =A1", "-inf", '=A1&",=A2"']
MARKUP = "\"'></text></title></svg></script><injected a='1'>\" injected=\"1\" ' injected='1'&amp;]]>"

READERS = [
    *([command, "m.claret", "p.jsonl"] for command in ("classify", "match", "find", "evaluate")),
    ["info", "m.claret"],
    ["info", "p.jsonl"],
]


class Tags(html.parser.HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.names, self.text = set(), ""
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.names |= {tag, *dict(attrs)}

    def handle_data(self, data):
        self.text += data


class Text(ProgramTest):
    def use_everywhere(self, texts):
        """As patterns' names, classes, ids, attributes and values, and a table's columns and levels."""
        patterns = []
        for text in texts:
            parts = [{"id": text, texts[0]: text}, {"id": text + "2", texts[0]: text + "2"}]
            patterns.append(pattern(text, text, parts, [(text, text + "2", {texts[0]: text})]))
        self.write("p.jsonl", lines(patterns))
        self.learn(patterns)
        table = io.StringIO()
        csv.writer(table, quoting=csv.QUOTE_ALL).writerows([[texts[0], "b"], *([t, t] for t in texts * 20)])
        self.claret("net", "learn", self.write("t.csv", table.getvalue()), "-o", "n.json")
        return [
            ["net", "sample", "n.json", "-n", "50"],
            ["net", "predict", "n.json", "t.csv", "--target", "b"],
        ]

    def on_terminal(self, words):
        """What the terminal receives on both streams, but for the progress bar's own sequence."""
        screen, terminal = os.openpty()
        tty.setraw(terminal)
        shown = b""
        with subprocess.Popen([CLARET, *words], cwd=self.folder, stdout=terminal, stderr=terminal):
            os.close(terminal)
            with contextlib.suppress(OSError):  # how a terminal says that the program has gone
                while piece := os.read(screen, 65536):
                    shown += piece
        os.close(screen)
        return shown.decode().replace("\r\x1b[K", "")

    def test_a_terminal_gets_no_control_characters(self):
        commands = self.use_everywhere([ESCAPES, ESCAPES + "b"])
        commands += [[*words, "--format", name] for words in READERS for name in ("table", "csv", "json")]
        commands += [
            ["convert", "p.jsonl", "-o", "-"],
            ["features", "m.claret", "p.jsonl"],
            ["net", "show", "n.json"],
            ["cases", self.write("c.csv", f"!,,e\n{ESCAPES},1,1\n"), "--format", "json"],
            ["maxent", self.write("e.txt", f"{ESCAPES}\tb\n1 0 1\n2 1 1\n3 0 0\n")],
            ["info", ESCAPES],
            ["info", "p.jsonl", "--format", ESCAPES],
            ["info", "p.jsonl", "--class-from", ESCAPES + "c"],
        ]
        for words in commands:
            shown = self.on_terminal(words)
            self.assertNotRegex(shown, "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", words)
            self.assertRegex(shown, "title|patterns", words)

    def test_a_spreadsheet_gets_no_formula(self):
        commands = self.use_everywhere(FORMULAS)
        commands += [[*words, "--format", "csv"] for words in READERS]
        commands += [["features", "m.claret", "p.jsonl", "--format", name] for name in ("csv", "cases")]
        for words in commands:
            for row in csv.reader(io.StringIO(self.claret(*words).stdout)):
                for cell in row:
                    self.assertNotRegex(cell, r"^\s*[-=+@]", words)

    def test_graphviz_gets_only_quoted_names(self):
        self.use_everywhere(['a\\" [URL="x"]; "\\N&lt;\nb\\', "other"])
        graph = self.claret("net", "show", "n.json", "--format", "dot").stdout
        self.assertEqual(re.sub(r'"(?:[^"\\]|\\.)*"|\s', "", graph), "digraphnetwork{;;->;}")

    def test_a_page_gets_no_markup(self):
        self.use_everywhere([MARKUP, MARKUP + "b"])
        for words in (["explain", "-o"], ["explain", "--find", "-o"], ["evaluate", "--report"]):
            self.claret(words[0], "m.claret", "p.jsonl", *words[1:], "page.html")
            page = Tags((self.folder / "page.html").read_text())
            self.assertNotIn("injected", page.names, words)
            self.assertIn(MARKUP[:20], page.text, words)
