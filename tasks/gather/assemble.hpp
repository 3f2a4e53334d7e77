#pragma once

#include "tasks/manifest/record.hpp"

namespace meshkiln {

/// Makes an animation of `parts`, which are its frames in order, and returns the records of what it wrote.
std::vector<OutputRecord> assemble(const TargetRecord& target, std::span<const OutputRecord> parts,
                                   const SinkSettings& picture, OutputGuard& guard);

}  // namespace meshkiln
