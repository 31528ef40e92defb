"""Each model in tests/models must go on giving the answers that stand beside it. See its README."""

import json

from program import PROJECT, ProgramTest


class StoredModels(ProgramTest):
    def test_old_models_answer_as_they_did(self):
        models = sorted(PROJECT.glob("tests/models/*/*.claret"))
        self.assertGreaterEqual(len(models), 2)
        unknown = list(map(json.loads, (PROJECT / "tests/models/unknown.jsonl").read_text().splitlines()))
        for model in models:
            expected = map(json.loads, model.with_suffix(".jsonl").read_text().splitlines())
            for answer, old in zip(self.ask("classify", model, unknown), expected, strict=True):
                with self.subTest(model=model, pattern=old["name"]):
                    match, old_match = answer["matches"][0], old["matches"][0]
                    self.assertEqual(
                        (answer["class"], match["pattern"]), (old["class"], old_match["pattern"])
                    )
                    self.assertAlmostEqual(match["similarity"], old_match["similarity"], delta=0.002)
                    for name, probability in old["probabilities"].items():
                        self.assertAlmostEqual(answer["probabilities"].get(name, 0), probability, delta=0.002)
