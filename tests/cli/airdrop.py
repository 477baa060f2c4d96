"""A made-up airdrop, with the tree that @openzeppelin/merkle-tree 1.0.8 gives it."""

ADDRESSES = [
    "0xc6E7Da348b4C42B44E8FDf3ffb5311A005Bd9bA3",
    "0x17A3c013f8d370962C95c994D6780B44c2835d43",
    "0x7a12E4086a14072340Dc9E3935CB22e85b5ce6F4",
    "0x768d799a8908D846db2B3497A6c9aC04db5928b4",
    "0x9adad5d81aEb3707D6690671E4d47eA9128866e9",
]
ROWS = [[address, number * 10**18] for number, address in enumerate(ADDRESSES, 1)]
WHO, AMOUNT = ROWS[2]

OZ = ["--scheme", "openzeppelin", "--types", "address,uint256"]
JS = ["--scheme", "plain", "--hash", "keccak256", "--sort-pairs"]

TREE = [
    "0x909c700ade1ed0a70b99e57e0e4be7133083f82ca82f105c2ff56ee853d2df4a",
    "0x250b840fde6f4982b70252dd8af815b16bb3ae609b553e7e1b2a05c010e737e5",
    "0x864a7d1584d52ede914385e13186fd46ff4eab585e4505941575a181c3958a3e",
    "0xacd84c1d1e8155822c0b9155eb77ec743a7d789ecaac9323c59771baef133576",
    "0xc5dddc54b83954bee4232dc5a3cbe285d0f99eb6828af3bae87d60d8e49befa6",
    "0xa623f5c62381aeeaeabce6b3f4f683732454d746a380329fa36bff18532ba191",
    "0x4496490427e230eed24146fded8e409cb5aa8ba46c6fa42648c2bbac8d5c57b3",
    "0x3675503f50a2d8015ad84b08caa107858a8d982bad44f88dc529c4180b2c6b25",
    "0x0dfa224a3ab6641fe9b761f5f044d9666699884230ff4b49eb6d0c34349c6cfe",
]
ROOT = TREE[0][2:]
PATH = [TREE[3], TREE[2]]


def dump():
    values = [{"value": [to, str(wei)], "treeIndex": slot} for (to, wei), slot in zip(ROWS, (6, 8, 4, 5, 7))]
    return {"format": "standard-v1", "leafEncoding": ["address", "uint256"], "tree": list(TREE), "values": values}


def table(rows, header=None):
    return "".join(",".join(map(str, row)) + "\n" for row in ([header] if header else []) + list(rows)).encode()
