#include "cli/check.hpp"
#include "cli/command.hpp"
#include "cli/commit.hpp"
#include "cli/dump.hpp"
#include "cli/files.hpp"
#include "cli/rules.hpp"
#include "io/whole_file.hpp"

namespace merklize::cli {
namespace {

Commitment commit_and_dump(const std::string& path, const std::string& dump_path, const Scheme& scheme,
                           const Reading& reading, Devices& devices) {
  check_dump_path(dump_path, path);
  Values values;
  const Leaves leaves(path, scheme, reading, {.values = &values});
  const cpu::Tree tree = about_file(path, [&] { return build_tree(scheme, leaves, devices, all_leaves); });
  check_dump_path(dump_path, path);  // again, since a file may have come there during the build
  io::write_whole_file(dump_path, [&](io::Output& file) { write_dump(tree, reading.table.types, values, file); });
  return tree.commitment();
}

Status run_root(const Arguments& arguments, io::Output& output) {
  if (const auto list = arguments.text("check")) return check_list(*list, arguments, output);
  arguments.allow("quiet", false, "goes only with --check");
  const Scheme scheme = parse_scheme(arguments);
  const Reading reading = parse_reading(arguments, scheme);
  const std::vector<std::string> names = input_names(arguments);
  const std::optional<std::string> dump_path = arguments.text("dump");
  arguments.allow("dump", scheme.format == Format::openzeppelin, "goes only with --scheme openzeppelin");
  arguments.allow("dump", scheme.prehashed || (reading.is_typed() && !reading.table.is_packed),
                  "holds values for abi.encode, so it needs --types and no --packed");
  arguments.allow("dump", names.size() == 1, "takes one input");
  Devices devices(arguments);

  return for_each_file(names, output, [&](const std::string& name) {
    const Commitment commitment = dump_path ? commit_and_dump(name, *dump_path, scheme, reading, devices)
                                            : commit(name, scheme, reading, {}, devices).commitment;
    if (arguments.has("json")) {
      output << about_file(name, [&] { return json::write_record(make_record(name, commitment, reading, arguments)); });
    } else {
      const auto [before, after] = listing_around(name);
      output << before << to_hex(commitment.root) << after;
    }
  });
}

}  // namespace

Command root_command() {
  const OptionGroup own = {"Output",
                           {{"json", nullptr, "print a JSON object for each input, with its rules, reading and shape"},
                            {"check", "LIST", "compute the roots in a saved list again, and compare them"},
                            {"quiet", nullptr, "with --check, print only the files that fail"},
                            {"dump", "FILE", "also write the tree for OpenZeppelin's library to load"}}};
  return {"root",
          "[OPTIONS] [FILE...]",
          "Prints \"HEX  NAME\" for each file. A cap is its digests joined.",
          "  merklize root data.bin\n"
          "  merklize root *.bin > roots.txt && merklize root --check roots.txt\n"
          "  merklize root --scheme plonky3 --matrix trace.bin:256 --matrix quotient.bin:16\n"
          "  merklize root --scheme openzeppelin --input csv --types address,uint256 --dump tree.json airdrop.csv\n",
          {rules_options(), reading_options(), own, device_options()},
          run_root};
}

}  // namespace merklize::cli
