// Faults that a model of any format can have once it is read.
#pragma once

#include "pipeline/document/document.hpp"
#include "pipeline/findings/findings.hpp"

namespace meshkiln {

void checkContent(const Document& document, Findings& findings);

/// For each of the document's images, whether a material uses it.
std::vector<bool> texturedImages(const Document& document);

}  // namespace meshkiln
