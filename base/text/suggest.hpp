#pragma once

#include <span>
#include <string>
#include <string_view>

namespace meshkiln {

/// A remedy for a misspelt `word`: the nearest of `known` if one is near, else a list of them if it is short.
std::string suggestSpelling(std::string_view word, std::span<const std::string_view> known);

}  // namespace meshkiln
