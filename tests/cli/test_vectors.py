"""The roots, proofs and digests in data/vectors, which other implementations computed."""

import csv
import hashlib
import io
import json

from support import PROJECT, CommandTest


class Vectors(CommandTest):
    def input_of(self, case):
        if "matrices" in case:
            return [
                f"--matrix={self.write(f'matrix{number}', bytes.fromhex(matrix['hex']))}:{matrix['row_bytes']}"
                for number, matrix in enumerate(case["matrices"])
            ]
        if "csv" in case:
            table = io.StringIO()
            csv.writer(table).writerows(case["csv"])
            content = table.getvalue()
        elif "hex_leaves" in case:
            content = "\n".join("0x" + leaf for leaf in case["hex_leaves"])
        elif "pattern_bytes" in case:
            content = (bytes(range(251)) * (case["pattern_bytes"] // 251 + 1))[: case["pattern_bytes"]]
        else:
            content = hashlib.shake_128(case["name"].encode()).digest(case["random_bytes"])
        return [self.write("input", content)]

    def rules_of(self, case):
        rules = list(case["rules"])
        if "--key" in rules:
            at = rules.index("--key")
            rules[at : at + 2] = "--key-file", self.write("key", rules[at + 1])
        return rules

    def check(self, case):
        rules = self.rules_of(case)
        words = rules + case.get("reading", []) + self.input_of(case)
        if case.get("refused"):
            self.fails(2, "merklize: ", "root", *words)
        elif "digests" in case:
            self.assertEqual([line.split()[0] for line in self.output("hash", *words).splitlines()], case["digests"])
        else:
            self.assertEqual(self.root(*words), case["root"])
        for expected in case.get("proofs", []):
            proof = self.prove(*words, *(f"--index={index}" for index in expected.pop("ask")))
            self.assertEqual({key: proof[key] for key in expected}, expected)
            self.call("verify", *rules, *case.get("trusted", []), "--root", case["root"], "proof.json")

    def test_every_case(self):
        paths = sorted((PROJECT / "data/vectors").glob("*.json"))
        self.assertEqual(len(paths), 11)
        for path in paths:
            for case in json.loads(path.read_text())["cases"]:
                with self.subTest(f"{path.stem}/{case['name']}"):
                    self.check(case)
