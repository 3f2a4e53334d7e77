// Writes outputs so that Make and Ninja do no more work than they must, and no less.
#pragma once

#include "base/file/output_guard.hpp"
#include "pipeline/optimize/shape.hpp"

namespace meshkiln {

/// Leaves a file that is already right unwritten, so that a build does not compile its users again. If one of
/// `sources` is newer, its time stamp is renewed even so, or a rule for it would run for ever. Returns whether it
/// wrote.
bool writeIfChanged(const OutputPermit& output, std::string_view bytes,
                    std::span<const std::filesystem::path> sources = {});

/// A source whose name Make or Ninja cannot read is listed by way of a link, in a folder beside the depfile.
void writeDepfile(const OutputPermit& depfile, const std::filesystem::path& target,
                  std::vector<std::filesystem::path> sources, const LimitReporter& limits);

}  // namespace meshkiln
