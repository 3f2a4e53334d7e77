#pragma once

#include "pipeline/import/common/context.hpp"

namespace meshkiln {

/// Reads glTF 2.0, as JSON or as GLB. The checks that make this safe are the conformance checks.
Document importGltf(Bytes file, ImportContext& context);

}  // namespace meshkiln
