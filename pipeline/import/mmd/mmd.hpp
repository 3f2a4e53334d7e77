// MikuMikuDance models, with the .vmd files among ImportSettings::motions baked into ordinary clips.
#pragma once

#include "pipeline/import/common/context.hpp"

namespace meshkiln {

/// Reads PMD, PMX 2.0 or PMX 2.1, whichever the bytes are.
Document importMmd(Bytes file, ImportContext& context);

/// The .vmd files among the context's motions, as clips of a skeleton with the bones that dances are made for.
Document importVmdOnStandardSkeleton(ImportContext& context);

}  // namespace meshkiln
