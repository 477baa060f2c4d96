"""Lists in JSON: rows, values, objects, maps and dumps."""

import json

from airdrop import ADDRESSES, OZ, ROOT, ROWS, TREE, WHO, dump, table
from support import CommandTest, csv

LIST = [*OZ, "--input", "json"]
NAMES = ["--columns", "to,wei"]


def typed(types):
    return [*OZ[:3], types, "--input", "json"]


class JsonLists(CommandTest):
    def root_of(self, value, *words):
        return self.root(*words, input=json.dumps(value).encode())

    def refuses(self, message, value, *words):
        self.fails(2, message, "root", *words, input=(value if isinstance(value, str) else json.dumps(value)).encode())

    def test_every_form_as_programs_save_it(self):
        for spell in (int, str, hex):
            rows = [[to, spell(wei)] for to, wei in ROWS]
            for value, options in [
                (rows, []),
                (dict(rows), []),
                ({to: [wei] for to, wei in rows}, []),
                (dump(), []),
                ([{"Wei": wei, "proof": [{"to": None}], "to": to} for to, wei in rows], NAMES),
                ([[wei, {"a": [1]}, to] for to, wei in rows], ["--columns", "3,1"]),
                ({to: {"index": 0, "wei": wei} for to, wei in rows}, ["--columns", "key,wei"]),
            ]:
                saved = "\ufeff" + json.dumps(value, indent="\t", sort_keys=True).replace("\n", "\r\n") + "\r\n"
                for text in (json.dumps(value, separators=",:"), saved):
                    with self.subTest(text):
                        self.assertEqual(self.root(*LIST, *options, input=text.encode()), ROOT)

    def test_single_values_and_every_kind_of_value(self):
        self.assertEqual(
            self.root_of(ADDRESSES, *typed("address")), self.root(*csv("address"), input=table(zip(ADDRESSES)))
        )
        numbers = [2**256 - 1, 2**64, 2**64 - 1, 2**53 + 1, 0]
        self.assertEqual(
            self.root_of(numbers, *typed("uint256")), self.root(*csv("uint256"), input=table(zip(numbers)))
        )
        types = "int256,bool,string,uint256:18"
        text = f'[[{-2**255}, true, " a\\"\\n\\ud83c\\udf33é", 12.000000000000000001], [-1, "false", "", 7]]'
        same = f'{-2**255},true," a""\n🌳é",12.000000000000000001\n-1,false,"",7'
        self.assertEqual(self.root(*typed(types), input=text.encode()), self.root(*csv(types), input=same.encode()))

    def test_values_across_the_blocks_of_the_reader(self):
        rows = [[f"{'x' * (number % 7)}{'é' * (number % 2)}{number}", number * 10**20] for number in range(40_000)]
        rows.append(["y" * 200_000, 1])
        root = self.root(*csv("string,uint256"), input=table(rows))
        for value in (rows, dict(rows)):
            self.assertEqual(self.root_of(value, *typed("string,uint256")), root)
        flags = [number % 3 == 0 for number in range(5000)]
        self.assertEqual(self.root_of(flags, *typed("bool")), self.root(*csv("bool"), input=table(zip(flags))))

    def test_a_fault_gets_its_line_its_path_and_its_cause(self):
        for message, value, options in [
            (
                'line 3, at .[1][1]: "1e18" is not a valid uint256: it is in scientific',
                f'[["{WHO}", 1],\n["{WHO}",\n1e18\n]]',
                [],
            ),
            ('at .[0][1]: "1.0" is not', [[WHO, 1.0]], []),
            ("at .[0][1]: it is null", [[WHO, None]], []),
            ("at .[0][1]: it is an array", [[WHO, [1]]], []),
            ("at .[0][1]: it is true or false", [[WHO, True]], []),
            ("at .[0][0]: it is a number", [[1, 1]], []),
            ("at .[1]: the row has 1 value, but --types has 2", [[WHO, 1], [WHO]], []),
            ("at .[0]: the row has 3 values", [[WHO, 1, 2]], []),
            ("at .[0]: the row has 1 value", [WHO, 1], []),
            ("--columns needs 3", [[WHO, 1]], ["--columns", "1,3"]),
            ("may have shifted", [[WHO, 1, 500], [WHO, 6]], ["--columns", "1,2"]),
            ("may have shifted", [[WHO, 6], [WHO, 1, 500]], ["--columns", "1,2"]),
            ("--columns must name", [{"to": WHO, "wei": 1}], []),
            ("the row is no object", [[WHO, 1]], NAMES),
            ('at .[1]: the row has no member "wei"', [{"to": WHO, "wei": 1}, {"to": WHO}], NAMES),
            ('at .[0]["wei"]: the row has this member twice', f'[{{"to": "{WHO}", "wei": 1, "wei": 2}}]', NAMES),
            (f'at .["{WHO}"]: "-1" is not', {WHO: -1}, []),
            ("take it out first", {"claims": dict(ROWS)}, []),
            ("a list is a JSON array or object", "5", []),
            ("cut short", json.dumps(ROWS)[:-1], []),
            ("line 2: it is not JSON", f'[["{WHO}", 1],\n]', []),
            ("a comma stands before", f'[["{WHO}", 1,]]', []),
            ("no comments", "// airdrop\n[]", []),
            ("a comma or a colon is missing", f'[["{WHO}" "1"]]', []),
            ("a comma or a colon is missing", f'[["{WHO}" 1]]', []),
            ('"N" is out of place', f'[["{WHO}", NaN]]', []),
            ("a control character", '["a\tb"]', []),
            ("more follows", json.dumps(ROWS) * 2, []),
            ("it is empty", "", []),
            ("at least 1 leaf", [], []),
        ]:
            with self.subTest(message):
                self.refuses(message, value, *LIST, *options)

    def test_a_repeated_key_is_an_error(self):
        text = json.dumps(dict(ROWS), indent=1)[:-2] + ',\n"%s": 1}'
        for key in (WHO, "\\u0030" + WHO[1:]):
            self.refuses(f'line 7, at .["{WHO}"]: the key is repeated from line 4', text % key, *LIST)
        self.assertIn(
            b"line 7 repeats the address of line 4",
            self.call("root", *LIST, input=(text % WHO.lower()).encode()).stderr,
        )
        for rest in ("", ',\n"c": 1', ',\n"c": [1],\n"d": 1'):
            text = '{"a": 1,\n"b": 1,\n"a": 1%s}' % rest
            self.refuses('line 3, at .["a"]: the key is repeated from line 1', text, *typed("string,uint8"))
        self.refuses("repeated", '{"a": 1, "a\\u0000": 1, "a": 1}', *typed("string,uint8"))
        self.root_of({"format": 1, "tree": 2, "a": 3, "a\0": 4}, *typed("string,uint8"))

    def test_repeats_on_one_line_are_named_by_row(self):
        done = self.call("root", *LIST, input=json.dumps([*ROWS, ROWS[1]]).encode())
        self.assertIn(b"row 5 repeats the address of row 1, counted from 0", done.stderr)

    def test_any_change_to_a_dump_is_found(self):
        other = "0x" + "11" * 32
        for slot in range(len(TREE)):
            self.refuses(f".tree[{slot}]", {**dump(), "tree": [*TREE[:slot], other, *TREE[slot + 1 :]]}, *LIST)
        first, *rest = dump()["values"]
        for message, change in [
            (".values[0] is not the leaf", {"values": [{**first, "value": [ADDRESSES[0], "9"]}, *rest]}),
            ("no leaf of its own", {"values": [{**first, "treeIndex": 3}, *rest]}),
            ("no leaf of its own", {"values": [{**first, "treeIndex": 2**64 - 1}, *rest]}),
            ("no leaf of its own", {"values": [first, {**rest[0], "treeIndex": 6}, *rest[1:]]}),
            ("4 values need 7", {"values": rest}),
            ("at .values[1]: it must be an object", {"values": [first, {"value": first["value"]}]}),
            ("at .values[0].value[1]", {"values": [{**first, "value": [WHO, "x"]}]}),
            ("at .tree[1]: it must be a digest", {"tree": [other, "0x12"]}),
            ('the type "uint96", where --types has uint256', {"leafEncoding": ["address", "uint96"]}),
            ("the dump has 1 types", {"leafEncoding": ["address"]}),
            ("at .format: it must be", {"format": "standard-v2"}),
            ('no key "notes"', {"notes": 1}),
            ("its author's own", {"hash": "custom"}),
        ]:
            with self.subTest(message):
                self.refuses(message, {**dump(), **change}, *LIST)
        for gone in dump():
            self.refuses(f"no {gone}", {key: value for key, value in dump().items() if key != gone}, *LIST)
        self.refuses("that of --scheme openzeppelin", dump(), "--scheme", "plain", *LIST[2:])
        self.refuses("decimal places", dump(), *typed("address,uint256:18"))

    def test_a_dump_in_the_order_of_its_rows(self):
        root = self.root(*csv(), "--keep-order", "--dump", "tree.json", input=table(ROWS))
        self.assertEqual(self.root(*LIST, "--keep-order", "tree.json"), root)
        self.fails(2, "pass --keep-order", "root", *LIST, "tree.json")
        self.refuses("leave out --keep-order", dump(), *LIST, "--keep-order")
