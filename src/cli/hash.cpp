#include <unistd.h>

#include <algorithm>
#include <utility>

#include "cli/command.hpp"
#include "cli/devices.hpp"
#include "cli/files.hpp"
#include "cli/key_file.hpp"
#include "cli/progress.hpp"
#include "cli/rules.hpp"
#include "io/text.hpp"
#include "support/host_buffer.hpp"
#include "support/message.hpp"

namespace merklize::cli {
namespace {

// The most input, and the most output, of one batch of rows.
constexpr u64 batch_bytes = max_stream_leaf_bytes;

struct HashRequest {
  HashFunction function;
  u64 output_bytes;
  u64 row_bytes;
};

/// As b3sum writes a name for BLAKE3, and sha256sum for the rest, since neither reads back any other escape.
std::string escape_for_checksum_tools(const std::string& name, bool is_blake3) {
  std::string escaped;
  for (const char c : name) {
    const bool is_special = c == '\\' || c == '\n' || (c == '\r' && !is_blake3);
    escaped += is_special ? io::escape({&c, 1}) : std::string(1, c);
  }
  return escaped;
}

void print_message_hash(const HashRequest& request, const std::string& name, const Input& input, Device& device,
                        io::Output& output) {
  // A terminal would obey the control characters that those tools leave as they are.
  static const bool is_terminal = isatty(STDOUT_FILENO) != 0;
  auto [before, after] = listing_around(
      name, is_terminal ? io::escape(name) : escape_for_checksum_tools(name, request.function.id == Hash::blake3));
  Progress progress(input);
  hash_message(request.function, device, progress.input(), request.output_bytes,
               [&, &prefix = before](ByteView more) { output << std::exchange(prefix, "") << to_hex(more); });
  output << after;
}

void print_row_hashes(const HashRequest& request, const Input& input, Device& device, io::Output& output) {
  const auto check_whole_rows = [&](u64 bytes) {
    if (bytes % request.row_bytes != 0)
      refuse("the last row has ", bytes % request.row_bytes, " bytes, not ", request.row_bytes);
  };
  check_whole_rows(input.size.value_or(0));
  HostBuffer memory;
  const Span<u8> batch =
      memory.take(batch_bytes / std::max(request.row_bytes, request.output_bytes) * request.row_bytes);
  io::Reader reader(input);
  for (u64 count = reader.read(batch); count > 0; count = reader.read(batch)) {
    check_whole_rows(count);
    const Bytes hashes = hash_rows(request.function, device, Matrix::chunks(batch.first(count), request.row_bytes),
                                   request.output_bytes);
    for (u64 at = 0; at < hashes.size(); at += request.output_bytes)
      output << to_hex(ByteView(hashes).subspan(at, request.output_bytes)) << "\n";
  }
}

Status run_hash(const Arguments& arguments, io::Output& output) {
  const HashFunction function = parse_hash(arguments, Hash::blake3, read_key(arguments));
  const u64 row_bytes = arguments.number("row-size", 1, batch_bytes).value_or(0);
  const HashRequest request{
      function, arguments.number("length", 1, row_bytes > 0 ? batch_bytes : ~u64{0}).value_or(function.digest_bytes()),
      row_bytes};
  check_hash(function, request.output_bytes);
  Devices devices(arguments);
  return for_each_file(input_names(arguments), output, [&](const std::string& name) {
    with_file(name, [&](const io::InputFile& file) {
      // Reading a message or printing its rows is the slow part, so `auto` stays on the CPU.
      devices.run({function, std::nullopt, row_bytes}, [&](Device& device) {
        if (row_bytes > 0) {
          print_row_hashes(request, file.input(), device, output);
        } else {
          print_message_hash(request, name, file.input(), device, output);
        }
      });
    });
  });
}

}  // namespace

Command hash_command() {
  std::vector<HashInfo> message_hashes;
  std::ranges::copy_if(all_hashes, std::back_inserter(message_hashes), &HashInfo::binds_length);
  const OptionGroup own = {"What to hash",
                           {{"hash", "NAME", names_in(message_hashes) + ". By default blake3"},
                            key_file_option(),
                            mask_option(),
                            {"length", "BYTES", "of the output, for blake3 and shake128"},
                            {"row-size", "BYTES", "hash each row of this size, and print a digest a line"}}};
  return {"hash",
          "[OPTIONS] [FILE...]",
          "Prints \"HEX  NAME\" with each file's ordinary digest, with no tree.",
          "  merklize hash --hash sha256 data.bin\n"
          "  merklize hash --hash shake128 --length 100 data.bin\n"
          "  merklize hash --row-size 32 rows.bin\n",
          {own, device_options()},
          run_hash};
}

}  // namespace merklize::cli
