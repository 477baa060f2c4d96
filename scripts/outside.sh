# shellcheck shell=bash
# What the scripts that use merklize from outside the checkout share. They work in the temporary folder $outside.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

need git
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cp -rL "$project/tests/consumer" "$outside/source"

# The options that make the consumer fetch the last commit.
# shellcheck disable=SC2034
from_git=(-DMERKLIZE_URL="file://$project" -DMERKLIZE_TAG="$(git -C "$project" rev-parse HEAD)")

# configure_outside SOURCE NAME [CMAKE_OPTION...]
configure_outside() {
  cmake -S "$1" -B "$outside/$2" -G Ninja --log-level=WARNING --no-warn-unused-cli "${@:3}"
}

# configure_consumer NAME PARTS [CMAKE_OPTION...], with none of what only our own programs need.
configure_consumer() {
  configure_outside "$outside/source" "$1" -DPARTS="$2" -DCMAKE_DISABLE_FIND_PACKAGE_{Boost,nlohmann_json,GTest}=ON "${@:3}"
}

# consume NAME PARTS [CMAKE_OPTION...] builds only what the consumer's programs link, and runs them.
consume() {
  configure_consumer "$@"
  cmake --build "$outside/$1" --parallel "$(nproc)" --target programs
  ctest --test-dir "$outside/$1" --output-on-failure --no-tests=error
}

# expect TEXT PATTERN fails unless the text, with its white space squeezed, matches the extended regular expression.
expect() {
  [[ $(tr -s ' \n' ' ' <<<"$1") =~ $2 ]] && return
  printf '%s\nmerklize: the above does not match: %s\n' "$1" "$2" >&2
  return 1
}
