"""Masks, hashes over a field, and trees whose lowest layers are not stored."""

import hashlib
import json
import random

from support import CommandTest

DATA = random.Random(3).randbytes(1 << 16)


class Rules(CommandTest):
    def test_hash_takes_a_mask(self):
        digest = hashlib.blake2s(DATA[:64]).hexdigest()
        words = ["hash", "--hash", "blake2s-256", self.write("data", DATA[:64])]
        self.assertEqual(self.output(*words, "--mask", "first:20"), f"{digest[:40]:0<64}  data\n")
        self.assertEqual(self.output(*words, "--mask", "last:31", "--row-size", 64), f"00{digest[2:]}\n")

    def test_a_record_keeps_its_mask(self):
        record = self.output("root", "--json", "--scheme", "plain", "--mask", "last:20", self.write("data", DATA))
        self.assertEqual(json.loads(record)["rules"]["mask"], "last:20")
        self.call("root", "--check", self.write("list", record))
        self.call("root", "--check", self.write("list", record.replace("last", "first")), status=1)

    def test_a_prehashed_leaf_must_be_masked(self):
        rules = ["--scheme", "plain", "--mask", "first:20", "--prehashed", "--input", "hex"]
        self.fails(2, "line 2: a prehashed leaf", "root", *rules, input=b"11" * 20 + b"00" * 12 + b"\n" + b"11" * 32)

    def test_a_few_proofs_are_those_of_the_whole_tree(self):
        self.write("data", DATA)
        self.write("short", DATA[:64])
        for rules in (["plonky3", "--matrix=short:8"], ["stwo", "--matrix=short:8"], ["winterfell"], ["counted"]):
            words = ["prove", "--matrix=data:32", "--scheme", *rules]
            self.assertEqual(self.output(*words, "--index", 1234), self.output(*words, "--all").splitlines(True)[1234])

    def test_a_word_outside_the_field_is_named(self):
        if "poseidon2-babybear" not in self.output("info"):
            self.skipTest("this build has no hash over a field")
        modulus = 2**31 - 2**27 + 1
        rules = ["root", "--scheme", "plonky3", "--hash", "poseidon2-babybear"]
        largest, wrong = (bytes(24) + word.to_bytes(4, "little") + bytes(4) for word in (modulus - 1, modulus))
        self.call(*rules, f"--matrix={self.write('good', largest)}:16")
        self.fails(2, "bad: row 1, byte 8", *rules, "--matrix=good:16", f"--matrix={self.write('bad', wrong)}:16")
        self.fails(2, "line 2: byte 24", *rules, "--input", "hex", input=f"{largest.hex()}\n{wrong.hex()}".encode())
