// The types of all the built-in hashes.
#pragma once

#include "hashes/blake2.hpp"
#include "hashes/blake3.hpp"
#include "hashes/keccak.hpp"
#include "hashes/sha256.hpp"
