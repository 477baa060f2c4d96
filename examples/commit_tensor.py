"""Commits to a CuPy matrix where it lies, through ctypes: python3 examples/commit_tensor.py build/libmerklize.so"""

import sys
from ctypes import CDLL, Structure, byref, c_char_p, c_int64, c_size_t, c_uint32, c_uint64, c_void_p

import cupy


class Scheme(Structure):
    _fields_ = [
        ("name", c_char_p),
        ("hash", c_char_p),
        ("key", c_char_p),
        ("partition_bytes", c_uint64),
        ("cap_height", c_uint32),
        ("lift", c_uint32),
        ("prehashed", c_uint32),
        ("sorted_pairs", c_uint32),
    ]


class Matrix(Structure):
    _fields_ = [
        ("data", c_void_p),
        ("rows", c_uint64),
        ("columns", c_uint64),
        ("row_stride", c_int64),
        ("column_stride", c_int64),
        ("tree_stride", c_int64),
        ("element_bytes", c_uint32),
        ("encoding", c_uint32),
        ("rows_per_leaf", c_uint32),
        ("is_bit_reversed", c_uint32),
        ("is_column_table", c_uint32),
    ]


class Place(Structure):
    _fields_ = [("on_gpu", c_uint32), ("threads", c_uint32), ("stream", c_void_p)]


class Buffer(Structure):
    _fields_ = [("data", c_void_p), ("bytes", c_uint64)]


class Sizes(Structure):
    _fields_ = [
        (name, c_uint64)
        for name in (
            "leaves",
            "digest_bytes",
            "node_bytes",
            "scratch_bytes",
            "cap_offset",
            "cap_bytes",
            "tree_bytes",
            "row_bytes",
            "path_bytes",
        )
    ]


def commit(library: CDLL, tensor: cupy.ndarray) -> bytes:
    """The `counted` BLAKE3 root over the rows of a 2-D tensor, row-major, column-major or a slice of either."""
    library.merklize_message.restype = c_char_p

    def check(status: int) -> None:
        if status != 0:
            raise RuntimeError(library.merklize_message().decode())

    rows, columns = tensor.shape
    shape = (c_uint64 * 2)(rows, columns * tensor.itemsize)
    plan, sizes = c_void_p(), Sizes()
    check(library.merklize_plan_create(byref(Scheme()), shape, c_size_t(1), 0, c_uint64(1), byref(plan), byref(sizes)))
    try:
        nodes = cupy.empty(sizes.node_bytes, cupy.uint8)
        matrix = Matrix(tensor.data.ptr, rows, columns, *tensor.strides, 0, tensor.itemsize)
        place = Place(on_gpu=1, stream=cupy.cuda.get_current_stream().ptr)
        check(library.merklize_build(plan, byref(matrix), Buffer(nodes.data.ptr, nodes.size), Buffer(), place))
        return bytes(nodes[sizes.cap_offset :].get())
    finally:
        library.merklize_plan_destroy(plan)


if __name__ == "__main__":
    trace = cupy.arange(1 << 22, dtype=cupy.uint32).reshape(-1, 16)
    merklize = CDLL(sys.argv[1])
    root = commit(merklize, trace)
    print(root.hex())
    sys.exit(0 if root == commit(merklize, cupy.asfortranarray(trace)) else "the two layouts give different roots")
