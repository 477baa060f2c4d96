/* The C API of libmerklize, for Rust, Go, Python and the like. docs/c-api.md shows it in use.
 *
 * Every call that can fail gives a status, and no exception crosses. A struct that is all zeros but for the fields
 * that you set has the defaults. No struct here will ever change: new options go through `merklize_options`.
 *
 * Every buffer is the caller's, and no call keeps a pointer to a struct. A handle is the caller's from the call that
 * gives it until its `_destroy`, which takes null too. Many threads may use a handle at once where calls take it as
 * const, and one at a time elsewhere. */
#ifndef MERKLIZE_H
#define MERKLIZE_H

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MERKLIZE_API __attribute__((visibility("default")))

typedef enum {
  MERKLIZE_OK = 0,
  MERKLIZE_INVALID_PROOF = 1,
  MERKLIZE_BAD_ARGUMENT = 2,
  MERKLIZE_DEVICE_FAILURE = 3,
  MERKLIZE_OUT_OF_MEMORY = 4,
  MERKLIZE_OTHER_FAILURE = 5
} merklize_status;

/* Why the last call on this thread failed. It lasts until the thread's next call. */
MERKLIZE_API const char* merklize_message(void);
MERKLIZE_API const char* merklize_version(void);

/* Names and options are those of the command line, except that `openzeppelin` needs MERKLIZE_LEAF_ORDER. */
typedef struct {
  const char* name;   /* null is "counted" */
  const char* hash;   /* null is the scheme's default */
  const uint8_t* key; /* 32 bytes, or null */
  uint64_t partition_bytes;
  uint32_t cap_height;
  uint32_t lift; /* 0 is the tallest matrix's */
  uint32_t prehashed;
  uint32_t sorted_pairs;
} merklize_scheme;

/* A row is what one matrix gives one leaf. */
typedef struct {
  uint64_t rows;
  uint64_t row_bytes;
} merklize_shape;

/* As a width, all ones: only the number of leaves is known. It serves to verify, and to plan under MERKLIZE_RAGGED. */
#define MERKLIZE_ANY_LENGTH UINT64_MAX

enum {
  MERKLIZE_RAW = 0,
  MERKLIZE_MERSENNE31 = 1,
  MERKLIZE_GOLDILOCKS = 2,
  MERKLIZE_GOLDILOCKS_MONTGOMERY = 3,
  MERKLIZE_BIG_ENDIAN = 4
};

/* Cell (r, c) of tree t is `r * row_stride + c * column_stride + t * tree_stride` bytes from `data`. With
 * `is_column_table`, `data` is a table of pointers, which take the place of `data` and `column_stride`.
 * Strides have no default: zero is refused where there is more than one row, column or tree. Only while another
 * matrix has a `tree_stride` may one be shared by all trees. */
typedef struct {
  const void* data;
  uint64_t rows;
  uint64_t columns;
  int64_t row_stride;
  int64_t column_stride;
  int64_t tree_stride;
  uint32_t element_bytes; /* a power of two up to 256 */
  uint32_t encoding;
  uint32_t rows_per_leaf; /* 0 is 1 */
  uint32_t is_bit_reversed;
  uint32_t is_column_table;
} merklize_matrix;

/* Under MERKLIZE_RAGGED, a matrix has its `rows`, a `data` that points to one of these in host memory, and zeros in
 * its other fields. Row r is the bytes of `data` here from `offsets[r]` up to `offsets[r + 1]`. */
typedef struct {
  const void* data;
  uint64_t bytes;
  const uint64_t* offsets; /* one more than there are rows, in the same kind of memory as `data` */
} merklize_ragged;

/* On a GPU, all buffers are memory that the stream's device can reach, and a call only enqueues work on the
 * stream, unless it gives a proof. */
typedef struct {
  uint32_t on_gpu;
  uint32_t threads; /* on the CPU; 0 is all */
  void* stream;     /* a cudaStream_t or a CUstream */
} merklize_place;

typedef struct {
  void* data;
  uint64_t bytes;
} merklize_buffer;

/* ---- Options. Wherever a call takes them, null is none, and it reads those that concern it. */

typedef struct merklize_options merklize_options;

enum {
  MERKLIZE_DROPPED_LAYERS = 1,
  MERKLIZE_TREES = 2,
  /* 1: the leaves' digests are at the start of each tree's nodes already. */
  MERKLIZE_GIVEN_LEAVES = 3,
  /* Keep this many bytes at that end of every digest, and zero the rest. */
  MERKLIZE_MASK_FIRST = 4,
  MERKLIZE_MASK_LAST = 5,
  /* MERKLIZE_AS_GIVEN, or MERKLIZE_BY_DIGEST for given leaves that come from `merklize_sort_leaves`. */
  MERKLIZE_LEAF_ORDER = 6,
  /* 1: the several rows of a leaf are taken column by column. */
  MERKLIZE_JOIN_BY_COLUMN = 7,
  /* 1: the plan or stream is for one shard of a tree, with no seal and no cap. */
  MERKLIZE_SHARD = 8,
  /* Each matrix is this many stripes of rows, which give a row in turn: row q * n + j is stored row q + j * rows / n.
   */
  MERKLIZE_INTERLEAVED = 9,
  /* Stop at this layer, and seal nothing: 0 only hashes the leaves. The plan's cap is that layer, and no commitment. */
  MERKLIZE_TOP_LAYER = 10,
  /* The last row is this much shorter than the others. There is one matrix, of single bytes that lie side by side. */
  MERKLIZE_MISSING_BYTES = 11,
  /* 1: there is one matrix, whose rows differ in length. See `merklize_ragged`. A plan's `row_bytes` is then 0, since
   * an opening writes paths alone. */
  MERKLIZE_RAGGED = 12
};
enum { MERKLIZE_AS_GIVEN = 1, MERKLIZE_BY_DIGEST = 2 };

MERKLIZE_API merklize_status merklize_options_create(merklize_options** options);
/* An option that this release does not know is a bad argument. */
MERKLIZE_API merklize_status merklize_options_set(merklize_options* options, uint32_t option, uint64_t value);
MERKLIZE_API void merklize_options_destroy(merklize_options* options);

/* ---- Building and opening */

typedef struct merklize_plan merklize_plan;

typedef struct {
  uint64_t leaves;
  uint64_t digest_bytes;
  uint64_t node_bytes;
  uint64_t scratch_bytes;
  /* The root or cap of tree t is `cap_bytes` from `cap_offset + t * tree_bytes` in the nodes. */
  uint64_t cap_offset;
  uint64_t cap_bytes;
  uint64_t tree_bytes;
  /* What an opening writes for each position. */
  uint64_t row_bytes;
  uint64_t path_bytes;
} merklize_sizes;

/* `trees` of 0 is 1. */
MERKLIZE_API merklize_status merklize_plan_create(const merklize_scheme* scheme, const merklize_shape* shape,
                                                  size_t matrices, uint32_t dropped_layers, uint64_t trees,
                                                  merklize_plan** plan, merklize_sizes* sizes);
MERKLIZE_API merklize_status merklize_plan_create_with(const merklize_scheme* scheme, const merklize_options* options,
                                                       const merklize_shape* shape, size_t matrices,
                                                       merklize_plan** plan, merklize_sizes* sizes);
MERKLIZE_API void merklize_plan_destroy(merklize_plan* plan);

/* Loads the kernels of the plan's hash on the current GPU, so that no later call waits for CUDA's lazy loading. */
MERKLIZE_API merklize_status merklize_load_kernels(const merklize_plan* plan);
/* Gives back the memory that `merklize_prove` keeps on the current GPU for its next call. */
MERKLIZE_API merklize_status merklize_release_kept_memory(void);

/* `sources` has a matrix for each of the plan's, and is itself in host memory. It may be null where none is read: for
 * given leaves, and for paths alone if every layer is stored. */
MERKLIZE_API merklize_status merklize_build(const merklize_plan* plan, const merklize_matrix* sources,
                                            merklize_buffer nodes, merklize_buffer scratch, merklize_place place);

/* Query q opens leaf `positions[q] >> shift` of `tree`. Its rows and whole path are written in query order. */
typedef struct {
  const uint64_t* positions;
  uint64_t count;
  uint64_t tree;
  uint32_t shift;
  merklize_buffer rows; /* may be empty, for paths alone */
  merklize_buffer paths;
  /* Becomes 0, or 1 more than the first query that is out of range. The CPU can do without. */
  uint32_t* status;
} merklize_opening;

MERKLIZE_API merklize_status merklize_open(const merklize_plan* plan, const merklize_matrix* sources,
                                           merklize_buffer nodes, const merklize_opening* opening,
                                           merklize_place place);

/* The same with `opening->count` positions of 32 bits, in place of the opening's own. */
MERKLIZE_API merklize_status merklize_open32(const merklize_plan* plan, const merklize_matrix* sources,
                                             merklize_buffer nodes, const uint32_t* positions,
                                             const merklize_opening* opening, merklize_place place);

/* Orders leaves in host memory by their digests, as OpenZeppelin's StandardMerkleTree.of does. For each position,
 * `indices` gets the leaf that goes there, as a uint64_t, and `digests` gets its digest. */
MERKLIZE_API merklize_status merklize_sort_leaves(const merklize_plan* plan, const merklize_matrix* sources,
                                                  merklize_buffer indices, merklize_buffer digests);

/* ---- Columns a batch at a time, as merklize/batches.hpp describes */

typedef struct merklize_batches merklize_batches;

MERKLIZE_API merklize_status merklize_batches_create(const merklize_plan* plan, merklize_batches** batches,
                                                     uint64_t* state_bytes);
/* `columns` begin at `first_column` of the plan's matrix number `matrix`. */
MERKLIZE_API merklize_status merklize_batches_absorb(merklize_batches* batches, const merklize_matrix* columns,
                                                     uint64_t first_column, uint32_t matrix, merklize_buffer states,
                                                     merklize_buffer nodes, merklize_place place);
/* `shorter` are the `count` matrices that enter above the leaves. */
MERKLIZE_API merklize_status merklize_batches_build(const merklize_batches* batches, const merklize_matrix* shorter,
                                                    size_t count, merklize_buffer nodes, merklize_place place);
MERKLIZE_API void merklize_batches_destroy(merklize_batches* batches);

/* ---- Hashing with no tree. `hash` and `key` are as in a scheme. */

/* Writes `output_bytes` for each row, or a digest if that is 0. */
MERKLIZE_API merklize_status merklize_hash_rows(const char* hash, const uint8_t* key, const merklize_options* options,
                                                const merklize_matrix* rows, merklize_buffer output,
                                                uint64_t output_bytes, merklize_place place);
/* Digest `output_offset + i` of `digests` becomes the parent of digests `input_offset + 2i` and the next. */
MERKLIZE_API merklize_status merklize_hash_layer(const char* hash, const uint8_t* key, const merklize_options* options,
                                                 merklize_buffer digests, uint64_t input_offset, uint64_t output_offset,
                                                 uint64_t parents, merklize_place place);

/* ---- Pruned proofs, which have no repeated position or sibling. They lie in host memory. */

typedef struct merklize_proof merklize_proof;

enum {
  MERKLIZE_LEAF_COUNT = 0,  /* one uint64_t */
  MERKLIZE_INDICES = 1,     /* a uint64_t for each leaf */
  MERKLIZE_LEAVES = 2,      /* joined, and equally long unless they have lengths */
  MERKLIZE_SIBLINGS = 3,    /* joined */
  MERKLIZE_PROOF_FLAGS = 4, /* a byte each, 0 or 1, under openzeppelin */
  MERKLIZE_BATCH_PROOF = 5, /* under winterfell */
  MERKLIZE_LEAF_LENGTHS = 6 /* a uint64_t for each leaf; merklize leaves it empty if all are equal */
};

/* Opens positions that are in host memory, and waits. */
MERKLIZE_API merklize_status merklize_prove(const merklize_plan* plan, const merklize_matrix* sources,
                                            merklize_buffer nodes, const uint64_t* host_positions, uint64_t count,
                                            uint64_t tree, merklize_place place, merklize_proof** proof);
/* From an opening whose positions, rows and paths have been copied to the host. */
MERKLIZE_API merklize_status merklize_prune(const merklize_plan* plan, const merklize_opening* opening,
                                            merklize_proof** proof);
/* The same for rows that differ in length, which you have joined in `opening->rows`. Each query has a length. */
MERKLIZE_API merklize_status merklize_prune_ragged(const merklize_plan* plan, const merklize_opening* opening,
                                                   const uint64_t* lengths, merklize_proof** proof);
/* With every part empty, for a verifier to set. */
MERKLIZE_API merklize_status merklize_proof_create(merklize_proof** proof);
/* Copies the bytes. */
MERKLIZE_API merklize_status merklize_proof_set(merklize_proof* proof, uint32_t part, const void* data, uint64_t bytes);
/* Lends the bytes, until that part is set or the proof is destroyed. */
MERKLIZE_API merklize_status merklize_proof_get(const merklize_proof* proof, uint32_t part, const void** data,
                                                uint64_t* bytes);
MERKLIZE_API void merklize_proof_destroy(merklize_proof* proof);

/* ---- Shards, as merklize/shard.hpp describes. Build each by a plan with MERKLIZE_SHARD. */

typedef struct {
  uint64_t first;
  uint64_t count;
  /* The builder that `merklize_split` gives it to. */
  uint64_t part;
} merklize_range;

/* Sets `*count` to the number of ranges, and then fails if that is more than `capacity`. */
MERKLIZE_API merklize_status merklize_split(const merklize_scheme* scheme, uint64_t leaves, uint32_t parts,
                                            merklize_range* ranges, size_t capacity, size_t* count);

typedef struct {
  merklize_range range;
  const uint8_t* top;            /* one digest, in host memory */
  const merklize_proof* opening; /* or null */
} merklize_shard;

/* `plan` is the whole tree's, and `root` gets its `cap_bytes`. `proof` may be null, and gets null if no shard is
 * opened. */
MERKLIZE_API merklize_status merklize_merge(const merklize_plan* plan, const merklize_shard* shards, size_t count,
                                            merklize_buffer root, merklize_proof** proof);

/* ---- Streams of input in host memory, as merklize/stream.hpp describes. Every call waits. */

/* A CPU or a GPU that keeps its buffers for reuse. Calls on one device and on its streams must not overlap. */
typedef struct merklize_device merklize_device;

/* At most `threads` hash, or feed the GPU; 0 is as many as help. */
MERKLIZE_API merklize_status merklize_device_create_cpu(uint32_t threads, merklize_device** device);
MERKLIZE_API merklize_status merklize_device_create_gpu(int32_t ordinal, uint32_t threads, merklize_device** device);
/* Its buffers stay until its last stream is destroyed too. */
MERKLIZE_API void merklize_device_destroy(merklize_device* device);

/* Bytes that merklize reads for itself, on threads of its own, and only during the call that is given this. */
typedef struct {
  /* Fills `into` from `offset`, sets `*count`, and gives 0. Any other result fails the call. It must not unwind. */
  int (*read)(void* context, uint64_t offset, merklize_buffer into, uint64_t* count);
  void* context;
  /* With a size, reads come several at once and in any order, and must fill `into`. With MERKLIZE_ANY_LENGTH they
   * come one at a time and in order, until one falls short. */
  uint64_t bytes;
} merklize_input;

/* Fills all of `output` with the hash of `input` as one message. Only an extendable hash gives other than a digest. */
MERKLIZE_API merklize_status merklize_hash_message(const char* hash, const uint8_t* key,
                                                   const merklize_options* options, merklize_device* device,
                                                   const merklize_input* input, merklize_buffer output);

/* A stream ends when any call that adds to it or finishes it fails, so that no leaf is silently left out. */
typedef struct merklize_stream merklize_stream;

/* Bytes are cut into leaves of `leaf_bytes`, or 1024 if that is 0. It collects the proof of `count` positions. */
MERKLIZE_API merklize_status merklize_stream_create(const merklize_scheme* scheme, const merklize_options* options,
                                                    merklize_device* device, uint64_t leaf_bytes,
                                                    const uint64_t* positions, uint64_t count,
                                                    merklize_stream** stream);
/* These two add bytes, which need not end where a leaf does. */
MERKLIZE_API merklize_status merklize_stream_write(merklize_stream* stream, const void* data, uint64_t bytes);
MERKLIZE_API merklize_status merklize_stream_write_input(merklize_stream* stream, const merklize_input* input);
/* Adds one leaf of any length. A stream takes leaves or bytes, not both. */
MERKLIZE_API merklize_status merklize_stream_add_leaf(merklize_stream* stream, const void* leaf, uint64_t bytes);
/* The leaves so far, whose width is MERKLIZE_ANY_LENGTH if they differ, and how short a last chunk falls. */
MERKLIZE_API merklize_status merklize_stream_shape(const merklize_stream* stream, merklize_shape* shape,
                                                   uint64_t* missing_bytes);
/* Ends the stream, and lends its root or cap until it is destroyed. `proof` may be null, and gets null if the stream
 * has no positions. */
MERKLIZE_API merklize_status merklize_stream_finish(merklize_stream* stream, const uint8_t** root, uint64_t* root_bytes,
                                                    uint64_t* leaves, merklize_proof** proof);
MERKLIZE_API void merklize_stream_destroy(merklize_stream* stream);

/* ---- Verifying, in host memory and with no GPU */

/* What a verifier trusts. */
typedef struct {
  merklize_scheme scheme;
  const merklize_shape* shape;
  size_t matrices;
  const uint8_t* root;
  uint64_t root_bytes;
} merklize_commitment;

/* What a valid proof has shown, as merklize/verify.hpp describes. */
enum {
  MERKLIZE_POSITIONS = 1,
  MERKLIZE_MEMBERSHIP = 2,
  MERKLIZE_LEAF_OR_INNER_NODE = 3,
  MERKLIZE_MEMBERSHIP_UNLESS_A_LEAF_POSES = 4
};

/* Checks an opening's positions, shift, rows and paths. Every byte is checked, and
 * the buffers have exactly their sizes. With MERKLIZE_ANY_LENGTH the rows are all equally long. If it is valid,
 * `claim`, unless that is null, says what it has shown. */
MERKLIZE_API merklize_status merklize_verify(const merklize_commitment* commitment, const merklize_opening* opening,
                                             uint32_t* claim);
MERKLIZE_API merklize_status merklize_verify_with(const merklize_commitment* commitment,
                                                  const merklize_options* options, const merklize_opening* opening,
                                                  uint32_t* claim);
MERKLIZE_API merklize_status merklize_verify_proof(const merklize_commitment* commitment,
                                                   const merklize_options* options, const merklize_proof* proof,
                                                   uint32_t* claim);
/* One leaf and its bare path: the siblings that it has, from the leaf up. If pairs are sorted and there is no cap,
 * `index` may be null and the commitment may have no shape. */
MERKLIZE_API merklize_status merklize_verify_path(const merklize_commitment* commitment,
                                                  const merklize_options* options, const uint64_t* index,
                                                  const void* leaf, uint64_t leaf_bytes, const void* siblings,
                                                  uint64_t sibling_bytes, uint32_t* claim);

/* ---- Single digests, in host memory and on this thread. Each call writes one digest at the start of `digest`. */

/* The size of that digest. It is at most 32. */
MERKLIZE_API merklize_status merklize_digest_bytes(const merklize_scheme* scheme, uint64_t* bytes);
/* The digest that a leaf has in layer 0. */
MERKLIZE_API merklize_status merklize_leaf_digest(const merklize_scheme* scheme, const merklize_options* options,
                                                  const void* leaf, uint64_t leaf_bytes, merklize_buffer digest);
/* The parent of two digests, which have `child_bytes` each. `digest` may be either of them. */
MERKLIZE_API merklize_status merklize_node_digest(const merklize_scheme* scheme, const merklize_options* options,
                                                  const uint8_t* left, const uint8_t* right, uint64_t child_bytes,
                                                  merklize_buffer digest);
/* What RISC Zero and SP1 put in their transcripts, as merklize/provers.hpp describes. */
MERKLIZE_API merklize_status merklize_root_of_cap(const merklize_commitment* commitment,
                                                  const merklize_options* options, merklize_buffer digest);
MERKLIZE_API merklize_status merklize_sp1_commitment(const merklize_commitment* commitment,
                                                     const merklize_options* options, merklize_buffer digest);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */
#endif
