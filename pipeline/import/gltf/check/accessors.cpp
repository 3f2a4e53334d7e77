// Views and accessors: their own rules, and the uses to which they are put.
#include <cfloat>
#include <cmath>
#include <nlohmann/json.hpp>

#include "pipeline/import/gltf/check/checks.hpp"

namespace meshkiln::gltf {
namespace {

constexpr uint64_t kArrayBuffer = 34962;
constexpr uint64_t kElementArrayBuffer = 34963;

const char* nameOf(Use use) {
  constexpr const char* kNames[] = {"nothing",    "vertices",      "indices",  "key times",
                                    "key values", "bind matrices", "an image", "keys or sparse data"};
  return kNames[static_cast<size_t>(use)];
}

void checkView(Asset& asset, const Item& item, View& view) {
  const uint64_t target = item["target"].whole();
  if (target != 0) view.use = target == kArrayBuffer ? Use::Vertices : Use::Indices;
  view.hasTarget = target != 0;
  if (view.stride == 0) return;
  const Item stride = item["byteStride"];
  if (view.length > 0 && view.stride > view.length)
    asset.report(Code::BUFFER_VIEW_TOO_BIG_BYTE_STRIDE, stride, "the stride, {}, passes the view's {} bytes",
                 view.stride, view.length);
  if (view.stride % 4 != 0) asset.report(Code::VALUE_MULTIPLE_OF, stride, "{} is not a multiple of 4", view.stride);
  if (target == kElementArrayBuffer)
    asset.report(Code::BUFFER_VIEW_INVALID_BYTE_STRIDE, stride, "a view of indices has a byteStride").handling =
        Handling::Warn;
}

/// The fault of one number of `min` or `max`.
std::optional<Code> boundFault(const Item& item, const Accessor& accessor) {
  if (!item.json().is_number()) return Code::ARRAY_TYPE_MISMATCH;
  const double value = item.number();
  if (accessor.component == Component::F32)
    return std::fabs(value) < 0x1.ffffffp127 ? std::nullopt : std::optional(Code::VALUE_NOT_IN_RANGE);
  if (value != std::floor(value)) return Code::ARRAY_TYPE_MISMATCH;
  bool fits = false;
  accessor.withType([&]<class Stored>(Stored) {
    fits = value >= std::numeric_limits<Stored>::lowest() && value <= std::numeric_limits<Stored>::max();
  });
  return fits ? std::nullopt : std::optional(Code::INVALID_GL_VALUE);
}

/// meshkiln measures bounds itself, so no fault here stops it. Empty if the bounds are absent or at fault.
std::vector<double> readBounds(Asset& asset, const Item& item, const Accessor& accessor) {
  const auto fail = [&](Code code, const Item& place, std::string_view message) {
    asset.report(code, place, "{}", message).handling = Handling::Ignore;
    return std::vector<double>();
  };
  if (!item) return {};
  if (!item.json().is_array()) return fail(Code::TYPE_MISMATCH, item, "the bounds are not an array");
  if (item.size() == 0) return fail(Code::EMPTY_ENTITY, item, "the array is empty");
  if (item.size() != accessor.width())
    return fail(Code::ARRAY_LENGTH_NOT_IN_LIST, item,
                fmt::format("there are {} numbers, not {}", item.size(), accessor.width()));
  std::vector<double> bounds;
  for (const Item& number : item.items()) {
    if (const auto fault = boundFault(number, accessor))
      fail(*fault, fault == Code::VALUE_NOT_IN_RANGE ? number : item, "a bound does not suit " + accessor.format());
    else
      bounds.push_back(accessor.component == Component::F32 ? static_cast<float>(number.number()) : number.number());
  }
  return bounds.size() == accessor.width() ? bounds : std::vector<double>();
}

void checkAccessor(Asset& asset, const Item& item, Accessor& accessor) {
  if (accessor.normalized && (accessor.component == Component::F32 || accessor.component == Component::U32))
    asset.report(Code::ACCESSOR_NORMALIZED_INVALID, item["normalized"], "32-bit components are marked as normalized");
  if (accessor.columns > 1 && item["byteOffset"].whole() % 4 != 0)
    asset.report(Code::ACCESSOR_MATRIX_ALIGNMENT, item["byteOffset"], "the matrices do not start at a multiple of 4");
  if (!accessor.hasFormat()) return;
  accessor.min = readBounds(asset, item["min"], accessor);
  accessor.max = readBounds(asset, item["max"], accessor);
  if (!item.has("sparse")) return;
  for (const char* part : {"indices", "values"})
    if (const Item view = item["sparse"][part]["bufferView"]) claimView(asset, view.index(), view, Use::Other);
}

}  // namespace

void checkLayout(Asset& asset) {
  const std::vector<Item> views = asset.root()["bufferViews"].items(), accessors = asset.root()["accessors"].items();
  for (size_t i = 0; i < views.size(); ++i) checkView(asset, views[i], asset.views[i]);
  for (size_t i = 0; i < accessors.size(); ++i) checkAccessor(asset, accessors[i], asset.accessors[i]);
}

void claimView(Asset& asset, int index, const Item& place, Use use) {
  if (index < 0) return;
  View& view = asset.views[index];
  if (use == Use::KeyTimes || use == Use::KeyValues) use = Use::Other;
  if (view.use == Use::None) view.use = use;
  if (view.use != use)
    asset.report(Code::BUFFER_VIEW_TARGET_OVERRIDE, place, "view {} holds {}, and here {}", index, nameOf(view.use),
                 nameOf(use));
}

Accessor* claimAccessor(Asset& asset, const Item& reference, Use use) {
  if (!reference) return nullptr;
  Accessor& accessor = asset.accessors[reference.index()];
  if (accessor.use == Use::None) accessor.use = use;
  if (accessor.use != use)
    asset.report(Code::ACCESSOR_USAGE_OVERRIDE, reference, "accessor {} holds {}, and here {}", reference.index(),
                 nameOf(accessor.use), nameOf(use));
  claimView(asset, accessor.view, reference, use);
  if (accessor.view < 0) return &accessor;

  const View& view = asset.views[accessor.view];
  if ((use == Use::Vertices || use == Use::Indices) && !view.hasTarget && asset.context.purpose.allFindings)
    asset.report(Code::BUFFER_VIEW_TARGET_MISSING, reference, "view {} has no target", accessor.view);
  if (use != Use::Vertices && view.stride > 0) {
    Code code = Code::ANIMATION_SAMPLER_ACCESSOR_WITH_BYTESTRIDE;
    if (use == Use::Indices) code = Code::MESH_PRIMITIVE_INDICES_ACCESSOR_WITH_BYTESTRIDE;
    if (use == Use::BindMatrices) code = Code::SKIN_IBM_ACCESSOR_WITH_BYTESTRIDE;
    asset.report(code, reference, "view {} holds {} and has a byteStride", accessor.view, nameOf(use));
  }
  return &accessor;
}

bool checkFormat(Asset& asset, const Accessor& accessor, std::string_view formats, Code code, const Item& place) {
  const std::string format = accessor.format();
  for (size_t at = formats.find(format); at != std::string_view::npos; at = formats.find(format, at + 1))
    if (at + format.size() == formats.size() || formats[at + format.size()] == ',') return true;
  asset.report(code, place, "the accessor is {}, and must be {}", format, formats);
  return false;
}

}  // namespace meshkiln::gltf
