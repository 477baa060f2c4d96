/* Plans, builds, opens and verifies through the C API, on the CPU. */
#include <merklize/merklize.h>
#include <stdio.h>
#include <stdlib.h>

enum { rows = 1000, columns = 6, queries = 2 };

static void expect(merklize_status status, merklize_status wanted) {
  if (status == wanted) return;
  printf("status %d, not %d: %s\n", status, wanted, merklize_message());
  exit(1); /* NOLINT(concurrency-mt-unsafe) */
}

static merklize_buffer allocate(uint64_t bytes) { return (merklize_buffer){malloc(bytes), bytes}; }

int main(void) {
  static uint32_t trace[columns][rows];
  for (uint32_t i = 0; i < rows * columns; ++i) trace[i / rows][i % rows] = i;
  const merklize_matrix matrix = {.data = trace,
                                  .rows = rows,
                                  .columns = columns,
                                  .row_stride = sizeof trace[0][0],
                                  .column_stride = sizeof trace[0],
                                  .element_bytes = 4};
  const merklize_scheme scheme = {.name = "plonky3", .hash = "keccak256"};
  const merklize_shape shape = {rows, columns * sizeof(uint32_t)};
  const merklize_place cpu = {.on_gpu = 0};

  merklize_plan* plan = NULL;
  merklize_sizes sizes;
  expect(merklize_plan_create(&scheme, &shape, 1, 0, 1, &plan, &sizes), MERKLIZE_OK);
  const merklize_buffer nodes = allocate(sizes.node_bytes);
  const merklize_buffer no_scratch = {NULL, 0};
  expect(merklize_build(plan, &matrix, (merklize_buffer){nodes.data, nodes.bytes - 1}, no_scratch, cpu),
         MERKLIZE_BAD_ARGUMENT);
  expect(merklize_build(plan, &matrix, nodes, no_scratch, cpu), MERKLIZE_OK);

  const uint64_t positions[queries] = {999, 4};
  const merklize_opening opening = {.positions = positions,
                                    .count = queries,
                                    .rows = allocate(queries * sizes.row_bytes),
                                    .paths = allocate(queries * sizes.path_bytes)};
  expect(merklize_open(plan, &matrix, nodes, &opening, cpu), MERKLIZE_OK);

  const merklize_commitment commitment = {scheme, &shape, 1, (const uint8_t*)nodes.data + sizes.cap_offset,
                                          sizes.cap_bytes};
  expect(merklize_verify(&commitment, &opening, NULL), MERKLIZE_OK);
  ++*(uint32_t*)opening.rows.data;
  expect(merklize_verify(&commitment, &opening, NULL), MERKLIZE_INVALID_PROOF);
  printf("merklize %s takes the opening, and refuses a changed one: %s\n", merklize_version(), merklize_message());

  free(opening.paths.data);
  free(opening.rows.data);
  free(nodes.data);
  merklize_plan_destroy(plan);
  return 0;
}
