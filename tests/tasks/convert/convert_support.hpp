#pragma once

#include <nlohmann/json.hpp>

#include "pipeline/bake/bake.hpp"
#include "pipeline/emit/emit.hpp"
#include "tests/support/random_document.hpp"

namespace meshkiln::test {

inline fs::path sampleModel(const char* name) { return sourceDir() / "samples" / name; }

/// A blob stands in for any model file.
inline fs::path writeModel(const ScratchDir& scratch, const fs::path& name, Document document) {
  return scratch.write(name, emitBlob(bake(std::move(document))).bytes);
}

inline testing::AssertionResult succeeded(const RunResult& run) {
  if (run.status == 0) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "status " << run.status << '\n' << run.out << run.err;
}

}  // namespace meshkiln::test
