// merklize-mpi: `root` and `prove` of one file that every rank can read.
#include <sys/stat.h>

#include <algorithm>

#include "cli/command.hpp"
#include "cli/devices.hpp"
#include "cli/files.hpp"
#include "cli/indices.hpp"
#include "cli/leaves.hpp"
#include "cli/rules.hpp"
#include "merklize/json.hpp"
#include "merklize/mpi.hpp"
#include "support/message.hpp"

namespace merklize::cli {
namespace {

constexpr u64 sampled_blocks = 256;
constexpr u64 sampled_block_bytes = 4096;

int own_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

bool is_first_rank() { return own_rank() == 0; }

Scheme parse_scheme_that_streams(const Arguments& arguments) {
  const Scheme scheme = parse_scheme(arguments);
  if (!scheme.rules().streams)
    refuse("the ", scheme.rules().name, " tree is built whole, not in a stream or in shards");
  return scheme;
}

/// Of the input's size and of evenly spread blocks, the first and the last among them. They cover all of a small one.
Bytes digest_of_sample(const Input& input) {
  const u64 size = input.size.value_or(0);
  const u64 block = std::min(size, sampled_block_bytes);
  Bytes sample(sampled_blocks * block);
  const u64 step = (size - block + sampled_blocks - 2) / (sampled_blocks - 1);
  for (u64 i = 0; i < sampled_blocks; ++i)
    input.read(std::min(i * step, size - block), std::span(sample).subspan(i * block, block));
  std::ranges::copy(std::to_string(size), std::back_inserter(sample));
  return digest_of(Hash::blake3, sample);
}

/// Collective. One path may name a different file on each host.
void check_same_file(const Input& input, const std::string& path) {
  Bytes own;
  mpi::together(MPI_COMM_WORLD, [&] { own = digest_of_sample(input); });
  Bytes first = own;
  MPI_Bcast(first.data(), static_cast<int>(first.size()), MPI_BYTE, 0, MPI_COMM_WORLD);
  mpi::together(MPI_COMM_WORLD, [&] {
    if (own != first) refuse("ranks 0 and ", own_rank(), " differ in the size or the contents of ", path);
  });
}

/// What one rank has made ready.
class Job {
 public:
  explicit Job(const Arguments& arguments)
      : scheme(parse_scheme_that_streams(arguments)),
        reading(parse_reading(arguments, scheme)),
        options{reading.leaf_bytes, parse_indices(arguments)},
        path(arguments.only_operand()),
        devices(arguments) {
    arguments.allow("input", reading.input == InputKind::chunks, "is only chunks here: for a list, use merklize");
    struct stat status{};
    if (path == "-" || (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)))
      refuse("each rank reads its own part, so FILE must be a regular file");
    try {
      const io::InputFile& file = file_.emplace(path);
      check_raw_digests(file, reading);
      input = file.input();
      if (!input.size) input = io::input_of(small_file_ = io::read_all(input));
    } catch (const InvalidArgument& error) {
      refuse(path, ": ", error.what());
    }
  }

  Scheme scheme;
  Reading reading;
  StreamOptions options;
  std::string path;
  Devices devices;
  Input input;

 private:
  std::optional<io::InputFile> file_;
  Bytes small_file_;
};

Status run(const Arguments& arguments, bool proves, io::Output& output) try {
  const int ordinal =
      mpi::gpu_for_rank(MPI_COMM_WORLD, arguments.text("device") == "cpu" ? 0 : static_cast<int>(count_gpus()));
  std::optional<Job> job;
  Device* device = nullptr;
  mpi::together(MPI_COMM_WORLD, [&] {
    if (proves && !arguments.has("index")) refuse("prove needs --index");
    device = &job.emplace(arguments).devices.gpu_if_any(ordinal);
  });
  if (!job || device == nullptr) return Status::failure;
  check_same_file(job->input, job->path);
  const Committed done = mpi::commit(MPI_COMM_WORLD, job->scheme, *device, job->input, job->options);
  if (!is_first_rank()) return Status::done;
  const auto [before, after] = listing_around(job->path);
  output << (done.proof ? json::write_proof(*done.proof) : before + to_hex(done.commitment.root) + after);
  return Status::done;
} catch (const mpi::RankError& error) {
  if (is_first_rank()) tell(error.what());
  MPI_Barrier(MPI_COMM_WORLD);  // no rank ends the job before the message is out
  return error.is_bad_argument ? Status::bad_input : Status::failure;
}

std::vector<Command> commands() {
  const OptionGroup reading = {"Reading",
                               {{"input", "chunks", "confirms that FILE is bytes, and no list"}, leaf_size_option()}};
  const OptionGroup asked = {"What to prove", {index_option()}};
  return {{"root",
           "[OPTIONS] FILE",
           "Prints the root that `merklize root` does. Under --device auto, a rank uses a GPU if it has one.",
           "  mpirun -n 3 merklize-mpi root data.bin\n",
           {rules_options(), reading, device_options()},
           [](const Arguments& arguments, io::Output& output) { return run(arguments, false, output); }},
          {"prove",
           "[OPTIONS] --index I[,J...] FILE",
           "Prints the proof that `merklize prove` does.",
           "  mpirun -n 3 merklize-mpi prove --index 0,2 data.bin\n",
           {asked, rules_options(), reading, device_options()},
           [](const Arguments& arguments, io::Output& output) { return run(arguments, true, output); }}};
}

}  // namespace
}  // namespace merklize::cli

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const merklize::cli::Program program{
      "merklize-mpi", merklize::cli::commands(),
      "FILE is a regular file that every rank can read. The schemes are counted, plain and rfc6962."};
  const int status = merklize::cli::run_program(program, std::vector<std::string>(argv + 1, argv + argc));
  // A failure may be this rank's alone, such as its own bad usage, and the others must not wait for it.
  if (status != 0) MPI_Abort(MPI_COMM_WORLD, status);
  MPI_Finalize();
  return status;
}
