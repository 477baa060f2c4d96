#include "cli/check.hpp"

#include <algorithm>

#include "cli/commit.hpp"
#include "cli/leaves.hpp"
#include "io/text.hpp"

namespace merklize::cli {
namespace {

constexpr u64 most_malformed_at_start = 10;

/// One line of a list: what to build, and what must come of it.
struct Entry {
  io::RootRecord saved;
  Scheme scheme;
  Reading reading;
  bool has_shape = false;
};

/// What the command line says of every entry of a text list.
Entry text_list_rules(const Arguments& arguments) {
  const Scheme scheme = parse_scheme(arguments);
  const Preset& rules = scheme.rules();
  if (!rules.seals_count && (!rules.tags || scheme.prehashed)) {
    refuse(
        "under these rules a file of inner nodes has the root of the file that they came from, so check a list made "
        "with --json");
  }
  return {{}, scheme, parse_reading(arguments, scheme)};
}

void check_json_list_options(const Arguments& arguments) {
  for (const OptionGroup& group : {rules_options(), reading_options()}) {
    for (const auto& [name, values] : arguments.values_in(group)) {
      arguments.allow(name, name == "key", "does not go with a JSON list, which has its own rules and reading");
    }
  }
}

Entry parse_text_entry(std::string_view line, Entry entry) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  const bool is_escaped = line.starts_with('\\');
  line.remove_prefix(is_escaped ? 1 : 0);
  const std::size_t digits = std::size_t{2} * entry.scheme.digest_bytes();
  const std::optional<Bytes> root = from_hex(line.substr(0, digits));
  const std::string_view rest = line.substr(std::min(digits, line.size()));
  const std::string_view written = rest.starts_with("  ") || rest.starts_with(" *") ? rest.substr(2) : "";
  const std::optional<std::string> name = is_escaped ? io::unescape(written) : std::string(written);
  if (!root || !name || name->empty()) refuse("it is not ", digits, " hex digits, two spaces and a name, in UTF-8");
  entry.saved.name = *name;
  entry.saved.root = *root;
  return entry;
}

Entry parse_json_entry(std::string_view line, const Arguments& arguments) {
  const io::RootRecord saved = io::read_record(line);
  if (saved.is_keyed != arguments.has("key"))
    refuse(saved.is_keyed ? "this root is keyed, so it needs --key" : "this root is not keyed, but there is a --key");
  std::vector<std::string> words;
  for (const io::OptionValues& options : {saved.rules, saved.reading}) {
    for (const auto& [name, values] : options) {
      for (const std::string& value : values) words.push_back(concat("--", name, value.empty() ? "" : "=", value));
    }
  }
  if (const auto key = arguments.text("key")) words.push_back("--key=" + *key);
  const Arguments recorded(words, std::vector{rules_options(), reading_options()});
  const Scheme scheme = parse_scheme(recorded);
  return {saved, scheme, parse_reading(recorded, scheme), true};
}

u64 count_leaves(const Commitment& commitment) { return geometry_of(commitment.scheme, commitment.shape).leaves; }

bool holds(const Entry& entry, const std::string& list_path, Devices& devices) try {
  const io::RootRecord& saved = entry.saved;
  if (saved.name.find('\0') != std::string::npos) refuse("no file has a zero byte in its name");
  if (saved.name == "-" && list_path == "-") refuse("standard input cannot be both the list and a file in it");
  const Commitment now = commit(saved.name, entry.scheme, entry.reading, {}, devices).commitment;
  return now.root == saved.root &&
         (!entry.has_shape || (count_leaves(now) == saved.leaves && describe_shape(now.shape) == saved.shape));
} catch (const InvalidArgument& error) {
  tell(error.what());
  return false;
}

}  // namespace

io::RootRecord make_record(const std::string& name, const Commitment& commitment, const Reading& reading,
                           const Arguments& arguments) {
  io::RootRecord record{name,
                        commitment.root,
                        count_leaves(commitment),
                        describe_shape(commitment.shape),
                        arguments.has("key"),
                        arguments.values_in(rules_options()),
                        arguments.values_in(reading_options())};
  record.rules.erase("key");
  // Defaults are written out, so that the record stands on its own.
  record.rules["scheme"] = {std::string(commitment.scheme.rules().name)};
  record.rules["hash"] = {std::string(info(commitment.scheme.hash.id).name)};
  if (reading.input == InputKind::chunks && reading.matrices.empty()) {
    record.reading["input"] = {"chunks"};
    record.reading["leaf-size"] = {std::to_string(reading.leaf_bytes)};
  }
  return record;
}

Status check_list(const std::string& path, const Arguments& arguments, io::Output& output) {
  for (const char* name : {"json", "dump"}) arguments.allow(name, false, "does not go with --check");
  arguments.allow("matrix", false, "does not go with --check: for matrices, check a list made with --json");
  arguments.allow("check", arguments.operands().empty(), "takes its files from the list");
  Devices devices(arguments);
  // The first line says which kind of list it is.
  std::optional<Entry> text_rules;
  u64 entries = 0;
  u64 failures = 0;
  u64 malformed = 0;
  const auto check_line = [&](const io::Line& line) {
    if (io::trim(line.text).empty()) return;
    if (entries == 0 && io::trim(line.text).starts_with('{')) {
      check_json_list_options(arguments);
    } else if (entries == 0) {
      text_rules = text_list_rules(arguments);
    }
    ++entries;
    try {
      const Entry entry =
          text_rules ? parse_text_entry(line.text, *text_rules) : parse_json_entry(line.text, arguments);
      const bool is_right = holds(entry, path, devices);
      failures += is_right ? 0 : 1;
      output << listing_around(entry.saved.name).first << io::escape(entry.saved.name)
             << (is_right ? ": OK\n" : ": FAILED\n");
      output.flush();
    } catch (const InvalidArgument& error) {
      tell(concat(path, ": line ", line.number, ": ", error.what()));
      if (++malformed == entries && entries == most_malformed_at_start) refuse("this is no list of roots");
    }
  };
  with_file(path, [&](const io::InputFile& file) {
    io::for_each_line(file.input(), check_line);
    if (entries == 0) refuse("the list has no roots");
  });
  if (failures > 0) tell(concat(failures, " of ", entries, " did not match"));
  return malformed > 0 ? Status::bad_input : failures > 0 ? Status::wrong : Status::done;
}

}  // namespace merklize::cli
