"""Faults that are common in graph matchers, tried through the command line."""

import copy
import json
import math

from program import WORDS, ProgramTest, lines, pattern, word


def renumbered(original):
    """The same pattern with other ids, and its parts and relations in the opposite order."""
    other = copy.deepcopy(original)
    for key, names in (("nodes", ["id"]), ("edges", ["source", "target"])):
        other[key].reverse()
        for item in other[key]:
            item.update({name: f"p{item[name]}" for name in names})
    return other


def with_attribute(original, **values):
    return original | {"nodes": [node | values for node in original["nodes"]]}


def pairs(answer):
    return {pair["learned"]: pair["unknown"] for pair in answer["matches"][0]["mapping"]}


class Pitfalls(ProgramTest):
    def probabilities(self, model, patterns):
        found = [answer["probabilities"] for answer in self.ask("classify", model, patterns)]
        for each in found:
            self.assertAlmostEqual(sum(each.values()), 1, places=5)
        return found

    def test_unusual_patterns_are_told_apart_and_mapped_whole(self):
        shapes = {
            "empty": ([], []),
            "one part": ([{}], []),
            "edgeless": ([{}, {}], []),
            "one way": ([{}, {}], [(0, 1)]),
            "with a bystander": ([{}, {}, {}], [(0, 1)]),
            "parallel": ([{}, {}], [(0, 1), (0, 1)]),
            "both ways": ([{}, {}], [(0, 1), (1, 0)]),
            "red loop": ([{}], [(0, 0, {"colour": "red"})]),
            "blue loop": ([{}], [(0, 0, {"colour": "blue"})]),
        }
        learned = [pattern(name, name, *shape, directed=True) for name, shape in shapes.items()]
        for rule in ("sum", "weighted"):
            answers = self.ask("classify", self.learn(learned, "--rule", rule), map(renumbered, learned))
            for (name, (parts, _)), answer in zip(shapes.items(), answers, strict=True):
                with self.subTest(rule=rule, shape=name):
                    self.assertEqual((answer["class"], answer["matches"][0]["pattern"]), (name, name))
                    self.assertEqual(len(pairs(answer)), len(parts))

    def test_ids_of_mixed_type_come_back_as_given(self):
        ids = [1, "1", [1, "a"]]
        parts = [{"id": name, "letter": letter} for name, letter in zip(ids, "abc", strict=True)]
        unknown = pattern("u", None, parts, [ids[:2], ids[1:]])
        self.assertEqual(pairs(self.ask("match", self.learn(WORDS), [unknown])[0]), dict(enumerate(ids)))

    def test_unseen_labels_match_nothing_and_change_nothing(self):
        model = self.learn(WORDS)
        before = self.files()
        first, known, second = self.ask("classify", model, [word("abq"), word("abc"), word("abr")])
        self.assertEqual(first | {"name": ""}, second | {"name": ""})
        self.assertLess(first["matches"][0]["similarity"], known["matches"][0]["similarity"])
        self.assertEqual(self.files(), before)

    def test_no_label_is_special(self):
        unknown = [word("ab"), pattern("bare", None, [{"letter": "x"}, {}], [(0, 1)])]
        expected = self.probabilities(self.learn(WORDS), unknown)

        def renamed(patterns):
            text = json.dumps(patterns)
            for old, new in zip("abcxyz", ["", "None", "null", "?", "NaN", "-1"], strict=True):
                text = text.replace(f'"letter": "{old}"', f'"letter": "{new}"')
            return json.loads(text)

        self.assertEqual(self.probabilities(self.learn(renamed(WORDS)), renamed(unknown)), expected)

    def test_values_that_are_not_finite_are_missing_and_missing_is_not_zero(self):
        learned = [pattern("zero", "zero", [{"mass": 0}]), pattern("none", "none", [{}])]
        unknown = [pattern("u", None, [{"mass": mass}]) for mass in (0, None, math.nan, math.inf, -math.inf)]
        answers = self.ask("classify", self.learn(learned), unknown)
        self.assertEqual([answer["class"] for answer in answers], ["zero"] + ["none"] * 4)

    def test_a_constant_attribute_leaves_the_ranking_alone(self):
        def ranking(**values):
            model = self.learn(with_attribute(each, **values) for each in WORDS)
            answer = self.ask("match", model, [with_attribute(word("abcb"), **values)], "--top", "6")[0]
            return [match["pattern"] for match in answer["matches"]]

        self.assertEqual(ranking(mass=7.5), ranking())

    def test_huge_tiny_and_far_coordinates_give_finite_answers_or_a_reason(self):
        def bar(name, x, y):
            return pattern(name, name, [{"x": 0, "y": 0}, {"x": x, "y": y}], [(0, 1)])

        for size in (1e-90, 1e90):
            learned = [bar("flat", size, 0), bar("upright", 0, size)]
            model = self.learn(learned)
            flat, upright, _ = self.probabilities(model, [*learned, bar("far", 1e99, -1e99)])
            self.assertGreater(min(flat["flat"], upright["upright"]), 0.5)
        refusal = self.claret("classify", model, "-", input=lines([bar("vast", 1e300, 0)]), status=1)
        self.assertRegex(refusal.stderr, 'line 1 .*"vast".*coordinates are limited')

    def test_an_answer_depends_on_neither_order_batch_nor_threads(self):
        hub = pattern(
            "hub", None, [{"letter": "abx"[i % 3]} for i in range(400)], [(0, i) for i in range(1, 400)]
        )
        unknown = [word("abz"), hub, word("xcy")]
        model = self.learn(WORDS)
        batch = self.ask("classify", model, unknown, "--threads", "3")
        self.assertEqual(
            [self.ask("classify", model, [each], "--threads", "1")[0] for each in unknown], batch
        )
        shuffled = self.probabilities(model, map(renumbered, unknown))
        self.assertEqual(shuffled, [answer["probabilities"] for answer in batch])
        self.assertEqual([answer.get("truncated", False) for answer in batch], [False, True, False])

    def test_one_example_gives_a_usable_model(self):
        (answer,) = self.ask("classify", self.learn(WORDS[:1]), [word("xy")], "--top", "5")
        self.assertEqual((answer["probabilities"], len(answer["matches"])), ({"a": 1}, 1))

    def test_a_format_variant_is_read_in_full_or_refused_by_name(self):
        relations = WORDS[0]["edges"]
        nodes = {"nodes": WORDS[0]["nodes"]}
        info = self.claret("info", "-", "--format", "json", input=lines([nodes | {"links": relations}]))
        self.assertEqual(json.loads(info.stdout)["relations"], 2)
        data = self.write("odd.jsonl", lines([WORDS[0], nodes | {"arcs": relations}]))
        self.assertRegex(self.claret("info", data, status=1).stderr, 'odd.jsonl: line 2.*"arcs"')
