#pragma once

#include "pipeline/import/context.hpp"
#include "pipeline/validate/content.hpp"

namespace meshkiln::test {

/// Reads the input as `validate` would and as `render` would, under limits that keep a run short.
inline void fuzzModel(const char* name, Bytes input) {
  const ImportSettings settings{
      .allowMissingTextures = true,
      .limits = {.elements = 1 << 16, .nodes = 1 << 12, .imageSide = 512, .decodedBytes = 1 << 24}};
  for (const bool validates : {true, false}) {
    ImportContext context(std::filesystem::path("fuzzed") / name, settings, {validates, !validates});
    if (const std::optional<Document> document = runImport(input, context)) checkContent(*document, context.findings);
  }
}

}  // namespace meshkiln::test
