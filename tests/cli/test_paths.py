"""`verify` of a bare path."""

import json
from base64 import b64encode

from airdrop import AMOUNT, JS, OZ, PATH, ROOT, ROWS, TREE, WHO, table
from support import CommandTest

CLAIM = ["verify", *OZ, "--root", ROOT]
VALUES = ["--values", f"{WHO},{AMOUNT}"]

# Entry 2 of a log of seven, from a model of RFC 6962.
LOG = ["verify", "--scheme", "rfc6962", "--root", "mMl/C6MXXNCLAx3QhLncTmSbZNGijm6mlGRlAxc6tYc="]
LOG_PATH = [
    "YcoROfaBWEHVuvLQ0tm9nf7pfImN1ve6DAqpQe5sAes=",
    "WkdmL9ijF9lgSaP59HxV3GfKZgUbqjaD27GbL+CaB7A=",
    "lK+4osoFHAVFjqOdzRmxvWjn4zUp8QtDnSphWlH2NuI=",
]


def lines(path):
    return "".join(digest + "\n" for digest in path).encode()


class Paths(CommandTest):
    def test_a_claim_in_every_spelling(self):
        in_base64 = [b64encode(bytes.fromhex(digest[2:])).decode() for digest in PATH]
        for path in (PATH, [digest[2:].upper() for digest in PATH], in_base64):
            for text in (
                json.dumps(path),
                "\n".join(path),
                "\ufeff " + "\r\n\r\n".join(path),
                "\ufeff" + json.dumps(path, indent=1),
            ):
                self.assertEqual(self.output(*CLAIM, *VALUES, input=text.encode()), f"valid: member: {WHO}, {AMOUNT}\n")
        self.fails(1, "do not lead to the root", *CLAIM, "--values", f"{WHO},{AMOUNT + 1}", input=lines(PATH))
        self.fails(1, "the path is empty", *CLAIM, *VALUES, input=b"")
        self.call(*CLAIM, *VALUES, "--input", "csv", "--file", self.write("list", table(ROWS)), input=lines(PATH))

    def test_a_proof_file_with_0x(self):
        proof = {"format": "merklize-proof-v1", "scheme": "openzeppelin", "hash": "keccak256", "leaf_count": 5}
        proof.update(indices=[0], leaves=[f"{int(WHO, 16):064x}{AMOUNT:064x}"], siblings=PATH)
        self.assertIn(WHO, self.output(*CLAIM, input=json.dumps(proof).encode()))

    def test_a_log_entry(self):
        place = ["--leaves", 7, "--index", 2, self.write("path", lines(LOG_PATH))]
        for leaf in (["--leaf", b"entry 2".hex()], ["--leaf-file", self.write("entry", "entry 2")]):
            self.assertEqual(self.output(*LOG, *place, *leaf), f"valid: leaf 2 of 7: 0x{b'entry 2'.hex()}\n")
        self.fails(1, "did not end with a line end", *LOG, *place, "--leaf-file", self.write("typed", "entry 2\n"))
        entry = [*LOG, "--leaf-file", "entry"]
        for leaves, index, path in [
            (7, 3, LOG_PATH),
            (7, 7, LOG_PATH),
            (7, 2**32 + 2, LOG_PATH),
            (4, 2, LOG_PATH),
            (0, 0, []),
            (7, 2, LOG_PATH[:-1]),
            (7, 2, LOG_PATH + LOG_PATH[:1]),
        ]:
            self.fails(1, "invalid proof", *entry, "--leaves", leaves, "--index", index, input=lines(path))

    def test_malformed_paths(self):
        for text in (
            json.dumps([PATH[0][:-2], PATH[1]]),
            json.dumps([PATH[0] + PATH[1][2:]]),
            json.dumps([PATH]),
            json.dumps([*PATH, None]),
            json.dumps({"proof": PATH}),
            json.dumps(PATH)[:-1],
            LOG_PATH[0].replace("s=", "t="),
            "\n" * (2 << 20),
        ):
            self.fails(1, "malformed path", *CLAIM, *VALUES, input=text.encode())
        self.fails(1, "give its leaf with --leaf", *CLAIM, input=json.dumps(PATH).encode())

    def test_every_scheme(self):
        self.write("data", bytes(range(128)))
        for rules in ("counted", "plain --cap-height 1", "plonky3", "winterfell --hash blake3-192", "stwo", "rfc6962"):
            scheme = ["--scheme", *rules.split()]
            proof = self.prove(*scheme, "--matrix=data:16", "--index", 5)
            verify = ["verify", *scheme, "--shape", "8x16", "--root", self.root(*scheme, "--matrix=data:16")]
            bare = [*verify, "--leaf", proof["leaves"][0], self.write("path", lines(proof["siblings"]))]
            self.assertEqual(self.output(*bare, "--index", 5), self.output(*verify, "proof.json"))
            self.fails(1, "invalid proof", *bare, "--index", 4)

    def test_a_tree_of_one_row_has_an_empty_path(self):
        typed = ["--scheme", "openzeppelin", "--types", "string,bool"]
        row = '" a,\n""b""",true'
        root = self.root(*typed, "--input", "csv", input=row.encode())
        self.assertEqual(
            self.output("verify", *typed, "--root", root, "--values", row, input=b"[]"),
            'valid: member: " a,\\n\\"b\\"", true\n',
        )

    def test_sorted_pairs_say_what_they_rely_on(self):
        words = [*JS, "--types", "address,uint256", "--input", "csv", self.write("list", table(ROWS))]
        verify = ["verify", *words[:7], "--root", self.root(*words), *VALUES]
        self.write("path", self.output("prove", *words, "--find", WHO, "--solidity"))
        self.assertIn("valid: member, provided that no other leaf", self.output(*verify, "path"))
        self.assertEqual(self.output(*verify, "--leaves", 5, "path"), f"valid: member: {WHO}, {AMOUNT}\n")
        self.fails(1, "has a path of 3 siblings", *verify, "--leaves", 4, "path")
        self.fails(1, "no leaf 5", *verify, "--leaves", 5, "--index", 5, "path")

    def test_an_inner_node_cannot_pose_as_a_leaf(self):
        words = [*JS, "--input", "lines", self.write("list", "a\nb\nc\nd\n")]
        root = self.root(*words)
        first, second = (self.prove(*words, "--index", index)["siblings"] for index in (0, 1))
        children = "".join(sorted([first[0], second[0]]))
        for count in ([], ["--leaves", 3], ["--leaves", 4]):
            self.fails(
                1, "invalid proof", "verify", *JS, *count, "--root", root, "--leaf", children, input=lines(first[1:])
            )
        verdict = self.output(
            "verify", *OZ[:2], "--prehashed", "--root", ROOT, "--leaf", TREE[1], input=lines([TREE[2]])
        )
        self.assertEqual(verdict, f"valid: leaf or inner node: {TREE[1]}\n")

    def test_prehashed_leaves_in_base64(self):
        rules = ["--scheme", "rfc6962", "--prehashed"]
        root = self.root(*rules, "--input", "hex", input=lines(LOG_PATH[:2]))
        self.call(
            "verify",
            *rules,
            "--root",
            root,
            "--leaves",
            2,
            "--index",
            0,
            "--leaf",
            LOG_PATH[0],
            input=lines(LOG_PATH[1:2]),
        )
