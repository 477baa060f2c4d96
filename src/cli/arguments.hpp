// A command line, as names and values that nothing has interpreted yet.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "merklize/json.hpp"

namespace merklize::cli {

struct Option {
  const char* name;
  /// What the help calls its value, or null for a flag.
  const char* value;
  std::string help;
  bool repeats = false;
};

struct OptionGroup {
  const char* title;
  std::vector<Option> options;
};

class Arguments {
 public:
  /// Throws at an option that is in none of the groups, or is repeated in vain.
  Arguments(std::span<const std::string> words, std::span<const OptionGroup> groups);
  /// The same for options that were saved.
  Arguments(const json::Settings& saved, std::span<const OptionGroup> groups);

  [[nodiscard]] bool has(std::string_view name) const { return values_.contains(name); }
  [[nodiscard]] std::optional<std::string> text(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> texts(std::string_view name) const;
  /// Throws unless it is a whole number in the range.
  [[nodiscard]] std::optional<u64> number(std::string_view name, u64 least = 0, u64 most = ~u64{0}) const;
  /// Hex with or without 0x, or base64 of digests if `digest_bytes` is not zero. Throws at anything else.
  [[nodiscard]] std::optional<Bytes> bytes(std::string_view name, unsigned digest_bytes) const;
  /// The words that are no options.
  [[nodiscard]] const std::vector<std::string>& operands() const { return operands_; }
  /// The one file that a command reads, which is "-" if none is named.
  [[nodiscard]] std::string only_operand() const;

  /// Those of the group's options that were given.
  [[nodiscard]] json::Settings values_in(const OptionGroup& group) const;
  /// Throws "--name", and then the complaint, if it was given and is not allowed.
  void allow(std::string_view name, bool is_allowed, std::string_view complaint) const;

 private:
  json::Settings values_;
  std::vector<std::string> operands_;
};

/// A word of the command line for a message, without any value that may be joined to it, since that may be a key.
std::string without_value(std::string_view word);

std::string describe_options(std::span<const OptionGroup> groups);

}  // namespace merklize::cli
