/* The C API of libmerklize, for Rust, Go, Python and the like. docs/c-api.md shows it in use.
 *
 * Every call that can fail gives a status, and no exception crosses. A struct that is all zeros but for the fields
 * that you set has the defaults. All memory is the caller's. A plan may be used by many threads at once. */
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

/* As on the command line. */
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

/* As a width: only the number of leaves is known. It serves to verify, and not to plan. */
#define MERKLIZE_ANY_LENGTH UINT64_MAX

enum { MERKLIZE_RAW = 0, MERKLIZE_MERSENNE31 = 1, MERKLIZE_GOLDILOCKS = 2, MERKLIZE_GOLDILOCKS_MONTGOMERY = 3 };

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
  uint32_t element_bytes; /* 1, 4, 8 or 16 */
  uint32_t encoding;
  uint32_t rows_per_leaf; /* 0 is 1 */
  uint32_t is_bit_reversed;
  uint32_t is_column_table;
} merklize_matrix;

/* On a GPU, all buffers are memory that the current device can reach, and a call only enqueues work on the stream. */
typedef struct {
  uint32_t on_gpu;
  uint32_t threads; /* on the CPU; 0 is all */
  void* stream;     /* a cudaStream_t or a CUstream */
} merklize_place;

typedef struct {
  void* data;
  uint64_t bytes;
} merklize_buffer;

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
MERKLIZE_API void merklize_plan_destroy(merklize_plan* plan);

/* `sources` has a matrix for each of the plan's, and is itself in host memory. */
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

/* What a verifier trusts. */
typedef struct {
  merklize_scheme scheme;
  const merklize_shape* shape;
  size_t matrices;
  const uint8_t* root;
  uint64_t root_bytes;
} merklize_commitment;

enum { MERKLIZE_POSITIONS = 1, MERKLIZE_MEMBERSHIP = 2, MERKLIZE_LEAF_OR_INNER_NODE = 3 };

/* Checks an opening's positions, shift, rows and paths, all in host memory, with no GPU. Every byte is checked, and
 * the buffers have exactly their sizes. With MERKLIZE_ANY_LENGTH the rows are all equally long. If it is valid,
 * `claim`, unless that is null, says what it has shown. */
MERKLIZE_API merklize_status merklize_verify(const merklize_commitment* commitment, const merklize_opening* opening,
                                             uint32_t* claim);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */
#endif
