#include "pipeline/findings/codes.hpp"

namespace meshkiln {
namespace {

constexpr CodeInfo kCodes[] = {
#define CODE(name, severity, handling, meaning, remedy) \
  {Code::name, #name, Severity::severity, Handling::handling, meaning, remedy},
#include "pipeline/findings/codes_common.inc"
#include "pipeline/findings/codes_gltf.inc"
#undef CODE
};

}  // namespace

std::span<const CodeInfo> allCodes() { return kCodes; }

const CodeInfo& infoOf(Code code) { return kCodes[static_cast<size_t>(code)]; }

std::optional<Code> findCode(std::string_view name) {
  for (const CodeInfo& info : kCodes)
    if (info.name == name) return info.code;
  return std::nullopt;
}

}  // namespace meshkiln
