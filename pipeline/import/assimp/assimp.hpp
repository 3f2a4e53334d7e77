#pragma once

#include "pipeline/import/common/context.hpp"

namespace meshkiln {

/// Reads any format that assimp knows. assimp runs in the program meshkiln-assimp under limits on time and memory,
/// so that its crash is this one file's fault, and so that runs which do not need it do not load it.
Document importWithAssimp(Bytes file, ImportContext& context);

}  // namespace meshkiln
