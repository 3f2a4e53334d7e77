// The commands' own definitions, written out for people and for shells.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace meshkiln::cli {

std::string markdownReference(const std::vector<Command>& commands);
std::string manPage(const std::vector<Command>& commands);
std::string bashCompletion(const std::vector<Command>& commands);

}  // namespace meshkiln::cli
