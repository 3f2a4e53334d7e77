// The kinds of fault that a model can have. One table serves the checks, `validate --explain` and the manual.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "meshkiln/diagnostic.hpp"

namespace meshkiln {

/// What the commands that use a model, such as `render` and `convert`, do about a fault.
enum class Handling : uint8_t {
  Ignore,  ///< It does not change the result.
  Warn,    ///< It is repaired or worked around.
  Refuse,  ///< It is unsafe or ambiguous.
};

enum class Code : uint16_t {
#define CODE(name, ...) name,
#include "pipeline/findings/codes_common.inc"
#include "pipeline/findings/codes_gltf.inc"
#undef CODE
};

struct CodeInfo {
  Code code;
  std::string_view name;
  Severity severity;
  Handling handling;
  std::string_view meaning;
  std::string_view remedy;
};

std::span<const CodeInfo> allCodes();
const CodeInfo& infoOf(Code code);
std::optional<Code> findCode(std::string_view name);

}  // namespace meshkiln
