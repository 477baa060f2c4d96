# shellcheck shell=bash
# What the other scripts share. They source it, and it prints only to standard error.
project=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Installs those of these Debian or Ubuntu packages that are missing.
need() {
  local package missing=() sudo=()
  command -v dpkg-query >/dev/null || return 0 # elsewhere, CMake says what it lacks
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${Status}' "$package" 2>/dev/null) == *'ok installed' ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "merklize: installing ${missing[*]}" >&2
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq </dev/null >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" </dev/null >&2
}

need_for_programs() { need g++ cmake ninja-build libboost-program-options-dev libcsv-dev nlohmann-json3-dev; }
need_for_tests() { need libgtest-dev libssl-dev python3 libopenmpi-dev openmpi-bin; }

# configure FOLDER [CMAKE_OPTION...]
configure() {
  local folder=$project/$1 generator=()
  shift
  [[ -f $folder/CMakeCache.txt ]] || generator=(-G Ninja)
  cmake -S "$project" -B "$folder" "${generator[@]}" --log-level=WARNING "$@" </dev/null >&2
}

# build FOLDER [TARGET...]
build() {
  local folder=$project/$1
  shift
  cmake --build "$folder" --parallel "$(nproc)" ${1:+--target} "$@" </dev/null >&2
}
