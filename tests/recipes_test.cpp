// The recipes of docs/provers.md against each system's vectors, with the data laid out as that system has it.
#include <cstring>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "merklize/verify.hpp"
#include "recipes/airbender.hpp"
#include "recipes/openvm.hpp"
#include "recipes/plonky3.hpp"
#include "recipes/risc0.hpp"
#include "recipes/sp1.hpp"
#include "recipes/stone.hpp"
#include "recipes/stwo.hpp"
#include "recipes/winterfell.hpp"
#include "support/backend.hpp"

namespace merklize::test {
namespace {

using Json = nlohmann::json;

Json data_file(const std::string& name) {
  return Json::parse(std::ifstream(std::filesystem::path(__FILE__).parent_path() / "../data" / (name + ".json")));
}

Bytes hex_of(const Json& text) { return from_hex(text.get<std::string>()).value_or(Bytes{}); }

Bytes joined_hex_of(const Json& list) {
  std::string text;
  for (const Json& item : list) text += item.get<std::string>();
  return hex_of(text);
}

/// The bytes that a vector hashes, row by row.
template <class Element>
struct Table {
  explicit Table(const Json& matrix) : columns(matrix["row_bytes"].get<u64>() / sizeof(Element)) {
    const Bytes bytes = hex_of(matrix["hex"]);
    cells.resize(bytes.size() / sizeof(Element));
    std::memcpy(cells.data(), bytes.data(), bytes.size());
  }

  [[nodiscard]] u64 rows() const { return cells.size() / columns; }

  /// The cells by column, once each row has moved to `place(row)`.
  template <class Place = std::identity>
  [[nodiscard]] std::vector<Element> by_column(Place place = {}) const {
    std::vector<Element> moved(cells.size());
    for (u64 i = 0; i < cells.size(); ++i) moved[i % columns * rows() + place(i / columns)] = cells[i];
    return moved;
  }

  u64 columns;
  std::vector<Element> cells;
};

/// One opening of one case of data/vectors.
struct Known {
  [[nodiscard]] std::string option(const std::string& flag, const std::string& otherwise = "0") const {
    const auto found = std::ranges::find(rules, flag);
    return found == rules.end() ? otherwise : found[1];
  }
  [[nodiscard]] unsigned number(const std::string& flag) const { return std::stoul(option(flag)); }
  [[nodiscard]] Hash hash() const { return hash_named(option("--hash")).value_or(Hash::user); }

  std::string name;
  std::vector<std::string> rules;
  Json matrices;
  Shape shape;
  Bytes root;
  std::vector<u64> ask;
  Json proof;
};

std::vector<Known> known_openings(const std::string& file, const std::string& prefix = "") {
  std::vector<Known> all;
  const Json vectors = data_file("vectors/" + file);
  for (const Json& entry : vectors["cases"]) {
    const std::string name = entry["name"];
    if (!name.starts_with(prefix) || !entry.contains("proofs")) continue;
    Shape shape;
    for (const Json& matrix : entry["matrices"]) shape.push_back({Table<u8>(matrix).rows(), matrix["row_bytes"]});
    for (const Json& proof : entry["proofs"])
      all.push_back({name, entry["rules"], entry["matrices"], shape, hex_of(entry["root"]), proof["ask"], proof});
  }
  return all;
}

/// Records what a recipe commits to, and answers with fixed queries.
struct Transcript {
  void observe(const Bytes& commitment) { observed = commitment; }
  void send(const Bytes& digests) { sent = digests; }
  [[nodiscard]] Span<const u64> positions() const { return asked; }
  [[nodiscard]] Queries queries() const { return {beside_the_tree}; }

  std::vector<u64> asked;
  Memory<const u32> beside_the_tree;
  Bytes observed = {}, sent = {};
};

// Mersenne31 has two spellings of zero, and a prover may hold either.
std::vector<u32> with_other_zeros(std::vector<u32> words) {
  std::ranges::replace(words, 0U, 0x7fffffffU);
  return words;
}

class Recipes : public OnEveryBackend {
 protected:
  /// Calls `recipe` with a type of tree and the streams that it takes.
  template <class Recipe>
  static auto run(const Recipe& recipe) {
#ifdef MERKLIZE_HAS_GPU
    if (GetParam() == "gpu") return recipe.template operator()<gpu::Tree>(cuda::stream_ref(cudaStreamLegacy));
#endif
    return recipe.template operator()<cpu::Tree>();
  }

  template <class Element>
  const Element* put(const std::vector<Element>& cells) {
    return backend().put_all<const Element>(cells).data();
  }

  template <class Element>
  Memory<const Element* const> put_apart(const std::vector<Element>& by_column, u64 rows) {
    std::vector<const Element*> pointers;
    for (const Element* at = by_column.data(); at != by_column.data() + by_column.size(); at += rows)
      pointers.push_back(put(std::vector<Element>(at, at + rows)));
    return backend().put_all<const Element* const>(pointers);
  }

  Transcript asking(const std::vector<u64>& positions) {
    return {positions, backend().put_all<const u32>({positions.begin(), positions.end()})};
  }

  Openings room_for(const Plan& plan, u64 queries) {
    return {backend().poisoned(queries * plan.row_bytes()), backend().poisoned(queries * plan.path_bytes()),
            backend().put_all<u32>({1})};
  }

  static void check(const Scheme& scheme, const Known& known, const Transcript& transcript, const Proof& proof) {
    EXPECT_EQ(to_hex(transcript.observed), to_hex(known.root));
    if (known.proof.contains("batch_proof")) {
      EXPECT_EQ(proof.batch_proof, hex_of(known.proof["batch_proof"]));
    } else {
      EXPECT_EQ(proof.siblings, joined_hex_of(known.proof["siblings"]));
    }
    EXPECT_EQ(verify({scheme, known.shape, known.root}, proof).reason, "");
  }

  /// The vectors hold whole paths pruned, so those of several queries are verified too.
  void check_paths(const Plan& plan, const Bytes& root, const Known& known, const Openings& openings) {
    const Bytes rows = backend().get(openings.rows);
    const Bytes paths = backend().get(openings.paths);
    EXPECT_EQ(backend().get(openings.status), Bytes(4, 0));
    EXPECT_EQ(make_proof(plan, known.ask, rows, paths).siblings, joined_hex_of(known.proof["siblings"]));
    EXPECT_EQ(verify_paths({plan.scheme(), plan.shape(), root}, known.ask, rows, paths).reason, "");
  }

  template <class Element>
  void check_stone(const Known& known, u64 columns) {
    Table<Element> table(known.matrices[0]);
    table.columns = columns;
    for (Element& element : table.cells) std::ranges::reverse(element);
    const auto pointers = put_apart(table.by_column(), table.rows());
    HashFunction hash = known.hash();
    if (const std::string mask = known.option("--mask", ""); !mask.empty()) {
      const unsigned kept = std::stoul(mask.substr(mask.find(':') + 1));
      hash = hash.masked(mask.starts_with("first") ? Mask::first(kept) : Mask::last(kept));
    }
    Transcript transcript = asking(known.ask);
    check(Scheme::plain(hash), known, transcript, run([&]<class Tree>(auto... stream) {
            return recipes::stone<Tree>(pointers, table.rows(), hash, transcript, stream...);
          }));
  }

  /// Gives the commitment, and the rows and paths that the queries opened.
  std::array<Bytes, 3> openvm(const Table<u32>& table, const std::vector<u32>& stored, u64 rows_per_query,
                              const std::vector<u64>& queries) {
    const Plan by_query(Scheme::plonky3(), {{table.rows() / rows_per_query, 4 * table.columns * rows_per_query}});
    const Openings openings = room_for(by_query, queries.size());
    Transcript transcript = asking(queries);
    run([&]<class Tree>(auto... stream) {
      recipes::openvm<Tree>(put(stored), table.rows(), table.columns, rows_per_query, transcript, openings, stream...);
    });
    return {transcript.observed, backend().get(openings.rows), backend().get(openings.paths)};
  }
};

// A recipe leaves the CPU's vector width to the library, so one width serves.
INSTANTIATE_TEST_SUITE_P(, Recipes, testing::Values("portable", "gpu"),
                         [](const auto& test) { return test.param == "gpu" ? "gpu" : "cpu"; });

TEST_P(Recipes, Plonky3) {
  unsigned checked = 0;
  for (const auto& [file, prefix] : {std::pair{"plonky3", ""}, {"poseidon2", "bb"}, {"poseidon2", "kb"}}) {
    for (Known known : known_openings(file, prefix)) {
      SCOPED_TRACE(known.name);
      std::vector<recipes::RowMajorMatrix> parts;
      for (const Json& matrix : known.matrices) {
        const Table<u32> table(matrix);
        parts.push_back({put(table.cells), table.rows(), table.columns});
      }
      if (parts.size() != 2) continue;
      const unsigned cap_height = known.number("--cap-height");
      Transcript transcript = asking(known.ask);
      check(Scheme::plonky3(known.hash(), cap_height), known, transcript, run([&]<class Tree>(auto... stream) {
              return recipes::plonky3<Tree>(parts[0], parts[1], known.hash(), cap_height, transcript, stream...);
            }));
      ++checked;
    }
  }
  EXPECT_EQ(checked, 23);
}

TEST_P(Recipes, Sp1) {
  unsigned checked = 0;
  const Json answers = data_file("poseidon2-answers");
  for (const Json& answer : answers["sp1_commitments"]) {
    for (Known known : known_openings("poseidon2", answer["case"])) {
      SCOPED_TRACE(known.name);
      // These cases end with the sealed row, which is no tensor.
      if (known.name.ends_with("_commitment")) known.shape.pop_back();
      const Plan plan(Scheme::plonky3(Hash::poseidon2_sp1), known.shape);
      EXPECT_EQ(sp1_commitment(plan.commitment(hex_of(answer["root"]))), hex_of(answer["commitment"]));

      std::vector<u32> tensors;
      for (std::size_t i = 0; i < known.shape.size(); ++i)
        std::ranges::copy(Table<u32>(known.matrices[i]).by_column(), std::back_inserter(tensors));
      const Openings openings = room_for(plan, known.ask.size());
      Transcript transcript = asking(known.ask);
      run([&]<class Tree>(auto... stream) {
        recipes::sp1<Tree>(put(tensors), answer["height"], answer["columns"], transcript, openings, stream...);
      });
      EXPECT_EQ(transcript.observed, hex_of(answer["commitment"]));
      EXPECT_EQ(transcript.sent, hex_of(answer["root"]));
      check_paths(plan, transcript.sent, known, openings);
      ++checked;
    }
  }
  EXPECT_EQ(checked, 9);
}

TEST_P(Recipes, OpenVm) {
  const std::vector<Known> all = known_openings("poseidon2", "openvm_");
  ASSERT_EQ(all.size(), 6);
  for (const Known& known : all) {
    SCOPED_TRACE(known.name);
    const Table<u32> table(known.matrices[0]);
    const u64 per_query = std::stoul(known.name.substr(std::strlen("openvm_")));
    const auto stored =
        table.by_column([&](u64 leaf) { return leaf / per_query + leaf % per_query * (table.rows() / per_query); });
    std::vector<u64> queries;
    std::vector<u32> asked_cells;
    for (const u64 leaf : known.ask) {
      if (leaf % per_query == 0) queries.push_back(leaf / per_query);
      std::copy_n(&table.cells[leaf * table.columns], table.columns, std::back_inserter(asked_cells));
    }
    const auto [root, rows, paths] = openvm(table, stored, per_query, queries);
    EXPECT_EQ(root, known.root);
    EXPECT_EQ(to_hex(rows), to_hex({reinterpret_cast<const u8*>(asked_cells.data()), 4 * asked_cells.size()}));
    const Plan by_query(Scheme::plonky3(known.hash()), {{table.rows() / per_query, 4 * table.columns * per_query}});
    EXPECT_EQ(make_proof(by_query, queries, rows, paths).siblings, joined_hex_of(known.proof["siblings"]));
  }
}

TEST_P(Recipes, OpenVmInItsOwnOrder) {
  const Json answer = data_file("poseidon2-answers")["openvm_queries"].at(0);
  const Table<u32> table(answer["matrix"]);
  const auto [root, rows, path] =
      openvm(table, table.by_column(), answer["rows_per_query"], {answer["query"].get<u64>()});
  EXPECT_EQ(root, hex_of(answer["root"]));
  EXPECT_EQ(path, joined_hex_of(answer["path"]));
}

TEST_P(Recipes, RiscZero) {
  const std::vector<Known> all = known_openings("poseidon2", "risc0_");
  ASSERT_EQ(all.size(), 11);
  for (const Known& known : all) {
    SCOPED_TRACE(known.name);
    const Table<u32> table(known.matrices[0]);
    const Plan plan(Scheme::plonky3(known.hash(), known.number("--cap-height")), known.shape);
    const Openings openings = room_for(plan, known.ask.size());
    const auto commit = [&](u64 query_count, const std::vector<u64>& positions, const Openings& into) {
      Transcript transcript = asking(positions);
      run([&]<class Tree>(auto... stream) {
        recipes::risc0<Tree>(put(table.by_column()), table.rows(), table.columns, query_count, transcript, into,
                             stream...);
      });
      return transcript;
    };
    // With one query the top layer is the root, and RISC Zero itself asks 50.
    const Transcript transcript = commit(plan.scheme().cap_height == 0 ? 1 : 50, known.ask, openings);
    EXPECT_EQ(transcript.sent, known.root);
    check_paths(plan, known.root, known, openings);
    const Plan whole(Scheme::plonky3(known.hash()), known.shape);
    const Bytes root = commit(1, {0}, room_for(whole, 1)).sent;
    EXPECT_EQ(transcript.observed, root);
    EXPECT_EQ(commit(50, {0}, room_for(whole, 1)).observed, root);
  }
}

TEST_P(Recipes, Winterfell) {
  constexpr u64 modulus = 0xffffffff00000001;
  const std::vector<Known> all = known_openings("winterfell");
  ASSERT_EQ(all.size(), 75);
  for (const Known& known : all) {
    SCOPED_TRACE(known.name);
    const Table<u64> table(known.matrices[0]);
    const u64 row_stride = (table.columns + 7) / 8 * 8;
    std::vector<u64> stored(table.rows() * row_stride, 0xf111e4);
    for (u64 i = 0; i < table.cells.size(); ++i) {
      stored[i / table.columns * row_stride + i % table.columns] =
          static_cast<u64>((static_cast<__uint128_t>(table.cells[i]) << 64) % modulus);
    }
    const u64 partition_bytes = known.number("--partition-size");
    Transcript transcript = asking(known.ask);
    check(Scheme::winterfell(known.hash(), partition_bytes), known, transcript, run([&]<class Tree>(auto... stream) {
            return recipes::winterfell<Tree>(put(stored), table.rows(), table.columns, row_stride, known.hash(),
                                             partition_bytes, transcript, stream...);
          }));
  }
}

TEST_P(Recipes, Stwo) {
  unsigned checked = 0;
  for (const Known& known : known_openings("stwo")) {
    SCOPED_TRACE(known.name);
    std::vector<recipes::Columns> parts;
    for (const Json& matrix : known.matrices) {
      const Table<u32> table(matrix);
      parts.push_back({put_apart(with_other_zeros(table.by_column()), table.rows()), table.rows()});
    }
    // The columns of one length may be cut anywhere.
    if (const auto [pointers, length] = parts[0]; parts.size() == 1 && pointers.size() > 1)
      parts = {{{pointers.data(), 1}, length}, {{pointers.data() + 1, pointers.size() - 1}, length}};
    if (parts.size() != 2) continue;
    const unsigned lift = std::max(known.number("--lift"), ceil_log2(std::max(parts[0].length, parts[1].length)));
    Transcript transcript = asking(known.ask);
    check(Scheme::stwo(lift), known, transcript, run([&]<class Tree>(auto... stream) {
            return recipes::stwo<Tree>(parts[0], parts[1], lift, transcript, stream...);
          }));
    ++checked;
  }
  EXPECT_EQ(checked, 27);
}

TEST_P(Recipes, Stone) {
  const std::vector<Known> all = known_openings("stone");
  ASSERT_EQ(all.size(), 16);
  for (const Known& known : all) {
    SCOPED_TRACE(known.name);
    // A case's name ends with the bytes in a row of Stone's table.
    const u64 row_bytes = std::stoul(known.name.substr(known.name.rfind('x') + 1));
    if (row_bytes % 32 == 0) {
      check_stone<std::array<u8, 32>>(known, row_bytes / 32);
    } else {
      check_stone<std::array<u8, 8>>(known, row_bytes / 8);
    }
  }
}

TEST_P(Recipes, Airbender) {
  const std::vector<Known> all = known_openings("airbender");
  ASSERT_EQ(all.size(), 17);
  for (const Known& known : all) {
    SCOPED_TRACE(known.name);
    const unsigned log_cosets = known.name == "two_cosets" ? 1 : 0;
    const Table<u32> table(known.matrices[0]);
    const u64 rows = table.rows() >> log_cosets;
    const Plan plan(Scheme::plain(known.hash(), known.number("--cap-height")), known.shape);
    const Openings all_openings = room_for(plan, known.ask.size());
    Bytes caps;
    for (u64 coset = 0; coset < u64{1} << log_cosets; ++coset) {
      Table<u32> part = table;
      part.cells.assign(&table.cells[coset * rows * table.columns],
                        table.cells.data() + (coset + 1) * rows * table.columns);
      const u32* stored = put(with_other_zeros(part.by_column([&](u64 leaf) {
        u64 row = 0;
        for (u64 bit = 1; bit < rows; bit *= 2) row = 2 * row + ((leaf & bit) == 0 ? 0 : 1);
        return row;
      })));
      const auto commit = [&](u64 leaf, const Openings& into) {
        Transcript transcript = asking({leaf});
        run([&]<class Tree>(auto... stream) {
          recipes::airbender<Tree>(stored, rows, table.columns, plan.scheme().cap_height - log_cosets, transcript, into,
                                   stream...);
        });
        return transcript.observed;
      };
      std::ranges::copy(commit(0, room_for(plan, 1)), std::back_inserter(caps));
      for (std::size_t query = 0; query < known.ask.size(); ++query) {
        if (known.ask[query] / rows != coset) continue;
        commit(known.ask[query] % rows, {{all_openings.rows.data() + query * plan.row_bytes(), plan.row_bytes()},
                                         {all_openings.paths.data() + query * plan.path_bytes(), plan.path_bytes()},
                                         all_openings.status});
      }
    }
    EXPECT_EQ(caps, known.root);
    check_paths(plan, known.root, known, all_openings);
  }
}

TEST(Provers, RefuseWhatTheirSystemCannotCommitTo) {
  const Scheme scheme = Scheme::plonky3(Hash::poseidon2_sp1);
  const Bytes root(32);
  EXPECT_REFUSED(sp1_commitment({Scheme::plonky3(Hash::blake3), {{4, 8}}, root}), "a hash over a field");
  EXPECT_REFUSED(sp1_commitment({Scheme::plonky3(Hash::poseidon2_sp1, 1), {{4, 8}}, Bytes(64)}), "not a cap");
  EXPECT_REFUSED(sp1_commitment({scheme, {{3, 8}}, root}), "a power of two of rows");
  EXPECT_REFUSED(sp1_commitment({scheme, {{4, 8}, {2, 8}}, root}), "equally tall");
  EXPECT_TRUE(is_refused([&] { return sp1_commitment({scheme, {}, root}); }));
  for (const unsigned bytes : {0, 31, 96})
    EXPECT_TRUE(is_refused([&] { return root_of_cap({Scheme::plonky3({}, 2), {{8, 8}}, Bytes(bytes)}); })) << bytes;
}

}  // namespace
}  // namespace merklize::test
