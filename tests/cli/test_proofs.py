"""Proof files, and what `verify` says of them."""

import json
import os
import random
import resource
from base64 import b64encode

from support import MIB, PROJECT, CommandTest, limit, measures_memory

DATA = random.Random(2).randbytes(5000)


class ProofFiles(CommandTest):
    def setUp(self):
        super().setUp()
        self.verify = ["verify", "--root", self.root(self.write("data", DATA))]
        self.proof = self.prove("--index", "4,1,4", "data")
        self.text = json.dumps(self.proof)

    def test_the_fields_and_the_verdict(self):
        self.assertEqual(list(self.proof), ["format", "scheme", "hash", "leaf_count", "indices", "leaves", "siblings"])
        self.assertEqual(self.proof["leaves"], [DATA[1024:2048].hex(), DATA[4096:].hex()])
        self.assertRegex(
            self.output(*self.verify, "proof.json"), r"^valid: leaf 1 of 5: 0x.*\nvalid: leaf 4 of 5: .*\n$"
        )

    def test_a_proof_as_other_programs_save_it(self):
        turned = {**self.proof, "indices": [4, 1, 4], "leaves": [self.proof["leaves"][i].upper() for i in (1, 0, 1)]}
        pretty = "\ufeff" + json.dumps(turned, indent=2, sort_keys=True).replace("\n", "\r\n")
        self.assertEqual(self.output(*self.verify, input=pretty.encode()).count("valid"), 2)
        self.fails(1, "UTF-8", *self.verify, input=self.text.encode("utf-16"))

    def test_a_number_is_read_exactly(self):
        vast = json.dumps({**self.proof, "leaf_count": 2**64 - 1})
        self.fails(1, f"{2**64 - 1}", *self.verify, "--leaves", 5, input=vast.encode())
        self.fails(1, "not JSON", *self.verify, input=self.text.replace('count": 5', 'count": 5 0').encode())
        tail = self.text.replace('"leaf_count": 5', '"leaf_count": 0.' + "0" * 30 + "5")
        self.fails(1, "leaf_count must be", *self.verify, input=tail.encode())

    def test_malformed_proofs(self):
        sibling, other = self.proof["siblings"][:2]
        changes = [
            ("leaf_count", 2**64),
            ("leaf_count", -5),
            ("leaf_count", 5.0),
            ("leaf_count", "5"),
            ("leaf_count", [5]),
            ("leaf_count", None),
            ("indices", 1),
            ("indices", [2**64, 4]),
            ("indices", [-1, 4]),
            ("indices", [[1], 4]),
            ("indices", [True, 4]),
            ("indices", {}),
            ("leaves", ["abc", "00"]),
            ("leaves", [1, 2]),
            ("siblings", [sibling[:-2], sibling[-2:] + other]),
            ("siblings", [sibling + other]),
            ("siblings", [sibling, "", other]),
            ("format", "merklize-proof-v2"),
            ("scheme", "\x1b[2J"),
            ("hash", 3),
            ("comment", "hello"),
        ]
        texts = [json.dumps({**self.proof, key: value}) for key, value in changes]
        texts += [json.dumps({key: value for key, value in self.proof.items() if key != gone}) for gone in self.proof]
        texts += [self.text[:-1] + ', "leaf_count": 5}', self.text + "{}", self.text + "\0x", f"[{self.text}]", "5", ""]
        for text in texts:
            with self.subTest(text[-80:]):
                self.fails(1, "malformed proof", *self.verify, input=text.encode())

    def test_digests_with_0x_or_in_base64(self):
        for rules in ([], ["--hash", "blake3-192"]):
            root, proof = self.root(*rules, "data"), self.prove(*rules, "--index", 1, "data")
            for spell in (lambda digest: "0x" + digest, lambda digest: b64encode(bytes.fromhex(digest)).decode()):
                spelt = {**proof, "siblings": [*map(spell, proof["siblings"])], "leaves": ["0x" + proof["leaves"][0]]}
                text = json.dumps(dict(reversed(spelt.items())))
                self.call("verify", *rules, "--root", spell(root), input=text.encode())
                self.call("root", *rules, "--check", self.write("list", f"{spell(root)}  data"))
                record = self.output("root", *rules, "--json", "data").replace(root, spell(root))
                self.call("root", "--check", self.write("list", record))

    def test_escapes_and_a_long_list_of_flags(self):
        escaped = self.text.replace("counted", "cou\\u006eted").replace('"hash"', '"\\u0068ash"')
        self.call(*self.verify, input=escaped.encode())
        rules = ["--scheme", "openzeppelin", "--prehashed"]
        reading = [*rules, "--input", "chunks", self.write("digests", random.Random(4).randbytes(32 * 3000))]
        self.assertEqual(len(self.prove(*reading, "--index", ",".join(map(str, range(3000))))["proof_flags"]), 2999)
        self.call("verify", *rules, "--root", self.root(*reading), "proof.json")

    def test_many_proofs_at_once(self):
        lines = self.output("prove", "--all", "data").splitlines()
        verdicts = [self.output(*self.verify, input=line.encode()) for line in lines]
        indented = [json.dumps(json.loads(line), indent=2) for line in lines]
        for text in (
            "\n".join(lines),
            "\ufeff" + "\r\n\r\n".join(lines) + "\r\n",
            "\r".join(lines),
            "\n".join(indented),
        ):
            self.assertEqual(self.output(*self.verify, input=text.encode()), "".join(verdicts))
        self.fails(2, "one at a time", *self.verify, "--file", "data", input="\n".join(lines).encode())

    def test_each_of_many_proofs_that_fails_is_named(self):
        lines = self.output("prove", "--all", "data").splitlines() * 400
        lines[0] = lines[0][:-9]
        lines[1001] = lines[1001].replace('"indices": [1]', '"indices": [0]')
        lines[1999] = "a note"
        done = self.call(*self.verify, input="\r\n".join(lines).encode(), status=1)
        self.assertEqual(done.stdout.count(b"valid: leaf"), 1997)
        self.assertEqual(
            [line.split(": ")[1:3] for line in done.stderr.decode().splitlines()],
            [
                ["line 1", "malformed proof"],
                ["line 1002", "invalid proof"],
                ["line 2000", "malformed proof"],
                ["3 of 2000 proofs failed"],
            ],
        )

    @measures_memory
    def test_many_proofs_take_bounded_memory(self):
        text = self.output("prove", "--all", "data").encode() * 8000
        two_cores = sorted(os.sched_getaffinity(0))[:2]

        def confine():
            os.sched_setaffinity(0, two_cores)
            limit(resource.RLIMIT_DATA, len(text) // 2)()

        self.assertEqual(self.output(*self.verify, input=text, preexec_fn=confine).count("valid"), 40_000)

    def test_wrong_proofs(self):
        for key, value, message in [
            ("leaf_count", 2**64 - 1, "invalid"),
            ("leaf_count", 0, "no leaves"),
            ("scheme", "plain", "plain scheme, but the verifier's is counted"),
            ("hash", "sha256", "sha256, but the verifier's is blake3"),
            ("proof_flags", [], "no proof_flags"),
            ("batch_proof", "", "no batch_proof"),
        ]:
            self.fails(1, message, *self.verify, input=json.dumps({**self.proof, key: value}).encode())
        self.fails(1, "the tree has 6", *self.verify, "--leaves", 6, "proof.json")

    def test_every_truncation(self):
        verify = ["verify", "--root", self.root("--leaf-size", 2, input=b"abcd")]
        text = self.output("prove", "--leaf-size", 2, "--index", 0, input=b"abcd").strip().encode()
        self.call(*verify, input=text)
        for length in range(len(text)):
            self.call(*verify, input=text[:length], status=1)

    @measures_memory
    def test_limits_are_met_at_once_and_in_little_memory(self):
        tight = {"preexec_fn": limit(resource.RLIMIT_AS, 200 * MIB), "timeout": 10}
        self.fails(1, "at most 134217728 bytes", *self.verify, self.sparse("huge", 1 << 40), **tight)
        self.fails(1, "must be a list", *self.verify, input=b'{"indices": ' + b"[" * (50 * MIB), **tight)
        self.fails(1, "at most 1048576 leaves", *self.verify, input=b'{"leaves": [' + b'"",' * (20 * MIB), **tight)
        vast = json.dumps({**self.proof, "leaf_count": 2**64 - 1})
        self.fails(1, "invalid proof", *self.verify, input=vast.encode(), **tight)
        for kind in (["lines"], ["hex"], ["csv", "--types", "bool"]):
            self.fails(
                2,
                "line 1 is longer than",
                "root",
                "--device",
                "cpu",
                "--scheme",
                "plain",
                "--input",
                *kind,
                "/dev/zero",
                **tight,
            )
        many = ["--leaf-size", 16 * MIB, "--index", "0,1,2,3,4,5"]
        self.fails(2, "prove fewer leaves", "prove", "--device", "cpu", *many, "huge", **tight)
        self.fails(3, "out of memory", "root", "--device", "cpu", "--scheme", "plonky3", "huge", **tight)

    def test_a_list_is_refused_at_the_line_that_overfills_its_proof(self):
        lines = (b"x" * (15 * MIB) + b"\n") * 6
        words = ["prove", "--device", "cpu", "--input", "lines", "--index", "0,1,2,3,4,5"]
        self.fails(2, "line 5: a proof file holds at most", *words, input=lines)

    def test_a_trusted_shape_says_how_to_cut_the_file(self):
        reading = ["--scheme", "plonky3", "--leaf-size", 50, "data"]
        self.prove(*reading, "--index", 5)
        verify = ["verify", "--scheme", "plonky3", "--shape", "100x50", "--root", self.root(*reading), "proof.json"]
        self.call(*verify, "--file", "data")
        self.fails(2, "contradicts --shape", *verify, "--file", "data", "--leaf-size", 100)
        self.fails(1, "of other, read in chunks of 50 bytes", *verify, "--file", self.write("other", DATA[1:]))

    def test_rows_are_not_reported_against_a_count(self):
        rules = ["--scheme", "plain", "--matrix", "data:8", "--matrix", "data:8"]
        self.prove(*rules, "--index", 1)
        verdict = self.output("verify", *rules[:2], "--leaves", 625, "--root", self.root(*rules), "proof.json")
        self.assertEqual(verdict, f"valid: leaf 1 of 625: 0x{DATA[8:16].hex() * 2}\n")

    def test_the_leaves_must_be_the_files(self):
        self.call(*self.verify, "--file", "data", "proof.json")
        self.call(*self.verify, "--file", "-", "proof.json", input=DATA)
        for other in (DATA[:1024] + b"x" + DATA[1025:], DATA[:-1], DATA + bytes(MIB), DATA[:1024]):
            self.fails(1, "is not leaf", *self.verify, "--file", self.write("other", other), "proof.json")

    def test_rows_are_reported_against_the_trusted_shape(self):
        matrices = [
            "--matrix",
            self.write("tall", DATA[:32]) + ":4",
            "--matrix",
            self.write("short", DATA[32:48]) + ":8",
        ]
        verdicts = {}
        for scheme in ("plonky3", "stwo"):
            self.prove("--scheme", scheme, "--index", 6, *matrices)
            verify = [
                "verify",
                "--scheme",
                scheme,
                "--shape",
                "8x4,2x8",
                "--root",
                self.root("--scheme", scheme, *matrices),
                "proof.json",
            ]
            verdicts[scheme] = self.output(*verify, *matrices)
            self.fails(1, "is not leaf", *verify, *matrices[:3], "tall:8")
        self.assertIn(f"matrix 1, row 1: 0x{DATA[40:48].hex()}", verdicts["plonky3"])
        self.assertEqual(verdicts["stwo"], f"valid: lifted position 6 of 8: 0x{(DATA[24:28] + DATA[32:40]).hex()}\n")

    def test_stored_proofs_and_lists_still_verify(self):
        stored = PROJECT / "data/stored"
        lines = (stored / "proofs-v1.jsonl").read_text().splitlines()
        self.assertEqual(len(lines), 7)
        for line in lines:
            case = json.loads(line)
            self.call("verify", *case["trusted"], input=json.dumps(case["proof"]).encode())
        self.write("data", bytes(range(256)) * 16)
        for name in ("roots.txt", "roots-v1.jsonl"):
            self.assertIn(": OK", self.output("root", "--check", stored / name))
