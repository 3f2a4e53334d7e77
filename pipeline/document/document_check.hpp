// The promises of document.hpp, checked.
#pragma once

#include <optional>
#include <string>

#include "pipeline/document/document.hpp"

namespace meshkiln {

struct BrokenInvariant {
  std::string pointer;  ///< Into the Document, such as /meshes/0/primitives/1.
  std::string message;
};

/// The first broken promise: an index out of range, arrays of unequal length, a cycle or a number that is not finite.
std::optional<BrokenInvariant> checkDocument(const Document& document);

}  // namespace meshkiln
