#include "cli/check.hpp"

#include <filesystem>

#include "cli/commit.hpp"
#include "cli/files.hpp"
#include "cli/key_file.hpp"
#include "cli/leaves.hpp"
#include "cli/rules.hpp"
#include "io/root_list.hpp"
#include "io/text.hpp"
#include "support/json_events.hpp"
#include "support/message.hpp"

namespace merklize::cli {
namespace {

constexpr u64 most_malformed_at_start = 10;
constexpr u64 most_malformed = 100;

/// One entry of a list: what to build, and what must come of it.
struct Entry {
  json::RootRecord saved;
  Scheme scheme;
  Reading reading;
  bool has_shape = false;
};

/// What the command line says of every entry of a text list.
Entry text_list_rules(const Arguments& arguments, const std::optional<Key>& key) {
  const Scheme scheme = parse_scheme(arguments, key);
  if (scheme.format != Format::counted && (scheme.format != Format::rfc6962 || scheme.prehashed)) {
    refuse(
        "under these rules a file of inner nodes has the root of the file that they came from, so check a list made "
        "with --json");
  }
  return {{}, scheme, parse_reading(arguments, scheme, Purpose::check_listed_root)};
}

void check_json_list_options(const Arguments& arguments) {
  for (const OptionGroup& group : {rules_options(), reading_options()}) {
    for (const auto& [name, values] : arguments.values_in(group)) {
      arguments.allow(name, name == key_file_name, "does not go with a JSON list, which has its own rules and reading");
    }
  }
}

Entry parse_text_entry(std::string_view line, Entry entry) {
  io::ListedRoot listed = io::parse_listed_root(line, entry.scheme.digest_bytes());
  entry.saved.name = std::move(listed.name);
  entry.saved.root = std::move(listed.root);
  return entry;
}

Entry parse_json_entry(std::string_view text, const std::optional<Key>& key) {
  static const std::vector groups{reading_options(), OptionGroup{"", {{numbered_columns_key, nullptr, ""}}}};
  json::RootRecord saved = json::read_record(text);
  if (saved.is_keyed != key.has_value()) {
    refuse(saved.is_keyed ? "this root is keyed, so it needs --key-file"
                          : "this root is not keyed, but there is a --key-file");
  }
  const Scheme scheme = json::commitment_of(saved, key).scheme;
  const Arguments recorded(saved.reading, groups);
  for (const char* name : {"sort-leaves", "keep-order"}) recorded.allow(name, false, "does not go with this scheme");
  return {std::move(saved), scheme, parse_reading(recorded, scheme, Purpose::check_record), true};
}

std::string describe_malformed(const io::ListEntry& listed, const InvalidArgument& error) {
  if (const std::optional<BadJson> fault = syntax_fault_behind(error))
    return concat("line ", listed.line + fault->line - 1, ": the record is malformed: ", fault->cause());
  return concat("line ", listed.line, ": ", error.what());
}

/// A name is taken exactly as it is listed, and an editor does not show the spaces around it.
std::string advice_on_name(const std::string& name) {
  std::error_code missing;
  const std::string_view trimmed = io::trim(name);
  if (std::filesystem::exists(name, missing) || !std::filesystem::exists(trimmed, missing)) return "";
  return concat(". The name ", io::quote(name), " has spaces at an end: remove them from the list");
}

/// Checks a list's entries one by one, and keeps count.
class ListCheck {
 public:
  ListCheck(const std::string& path, const Arguments& arguments, io::Output& output)
      : path_(path), arguments_(arguments), output_(output), devices_(arguments), key_(read_key(arguments)) {}

  void add(const io::ListEntry& listed) {
    if (entries_++ == 0) {
      if (listed.is_record) {
        check_json_list_options(arguments_);
      } else {
        text_rules_ = text_list_rules(arguments_, key_);
      }
    }
    try {
      const Entry entry =
          text_rules_ ? parse_text_entry(listed.text, *text_rules_) : parse_json_entry(listed.text, key_);
      const bool is_right = holds(entry);
      if (is_right && arguments_.has("quiet")) return;
      output_ << listing_around(entry.saved.name).first << io::escape(entry.saved.name)
              << (is_right ? ": OK\n" : ": FAILED\n");
      output_.flush();
    } catch (const InvalidArgument& error) {
      tell(concat(name_in_messages(path_), ": ", describe_malformed(listed, error)));
      if (++malformed_ == entries_ && entries_ == most_malformed_at_start) refuse("this is no list of roots");
      if (malformed_ == most_malformed) refuse(most_malformed, " entries are malformed, so the rest is not read");
    }
  }

  [[nodiscard]] Status finish() const {
    if (entries_ == 0) refuse("the list has no roots");
    const u64 failures = unread_ + mismatches_;
    if (failures > 0) tell(concat(failures, " of ", entries_, " did not match"));
    // A line of text does not say how it was made, and one match would show that it was made this way.
    if (text_rules_ && mismatches_ > 0 && failures + malformed_ == entries_) {
      tell(
          "if the files have not changed, the options (--hash, --scheme, --leaf-size, --input, --key-file) must be "
          "those that made the list");
      tell(
          "or the list may hold digests and not roots, as from merklize hash, b3sum or sha256sum: check those with "
          "b3sum -c or sha256sum -c");
    }
    return malformed_ > 0 ? Status::bad_input : failures > 0 ? Status::wrong : Status::done;
  }

 private:
  bool holds(const Entry& entry) try {
    const json::RootRecord& saved = entry.saved;
    if (saved.name.find('\0') != std::string::npos) refuse("no file has a zero byte in its name");
    if (saved.name == "-" && path_ == "-") refuse("standard input cannot be both the list and a file in it");
    const json::RootRecord now =
        json::record_of("", commit(saved.name, entry.scheme, entry.reading, {}, devices_).commitment);
    const bool is_right =
        now.root == saved.root && (!entry.has_shape || (now.leaves == saved.leaves && now.shape == saved.shape));
    mismatches_ += is_right ? 0 : 1;
    return is_right;
  } catch (const InvalidArgument& error) {
    tell(concat(error.what(), advice_on_name(entry.saved.name)));
    ++unread_;
    return false;
  }

  const std::string& path_;
  const Arguments& arguments_;
  io::Output& output_;
  Devices devices_;
  std::optional<Key> key_;
  /// Unless it is a JSON list.
  std::optional<Entry> text_rules_;
  u64 entries_ = 0;
  u64 malformed_ = 0;
  u64 unread_ = 0;
  u64 mismatches_ = 0;
};

}  // namespace

json::RootRecord make_record(const std::string& name, const Commitment& commitment, const Reading& reading,
                             const Arguments& arguments) {
  json::RootRecord record = json::record_of(name, commitment);
  record.reading = arguments.values_in(reading_options());
  if (!reading.table.numbers.empty()) record.reading[numbered_columns_key] = {""};
  // Defaults are written out, so that the record stands on its own.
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
  ListCheck check(path, arguments, output);
  Status status = Status::done;
  with_file(path, [&](const io::InputFile& file) {
    io::for_each_list_entry(file.input(), [&](const io::ListEntry& entry) { check.add(entry); });
    status = check.finish();
  });
  return status;
}

}  // namespace merklize::cli
