// The numbers inside accessors.
#include <cmath>

#include "pipeline/import/gltf/check/checks.hpp"
#include "pipeline/import/gltf/read/draw_mode.hpp"

namespace meshkiln::gltf {
namespace {

// How far from 1 the length of a unit vector can be once it is rounded to bytes.
constexpr double kUnitSlack3 = 0.00674;
constexpr double kUnitSlack4 = 0.00769;
constexpr double kWeightSlack = 2e-7;  ///< For each weight in a sum.

/// Counts a fault's occurrences and keeps the first.
struct Tally {
  size_t count = 0;
  size_t element = 0;
  double value = 0;

  void note(bool isAtFault, size_t where, double what) {
    if (!isAtFault || count++ > 0) return;
    element = where;
    value = what;
  }
};

/// `message` takes the first element at fault and its value.
Finding* reportTally(Asset& asset, const Tally& tally, Code code, const Item& place, std::string_view message) {
  if (tally.count == 0) return nullptr;
  return &asset.context.findings.add(
      code, place.pointer(), fmt::vformat(message, fmt::make_format_args(tally.element, tally.value)), tally.count);
}

/// Calls `visit(index, components)` for each element, converting a cacheful at a time.
template <class Number, class Visit>
void forEachElement(const Accessor& accessor, bool normalize, const Visit& visit) {
  Number block[4096];
  const size_t width = accessor.width();
  Accessor part{accessor.component, accessor.normalized && normalize, accessor.rows, accessor.columns};
  part.stride = accessor.stride;
  for (size_t first = 0; first < accessor.count; first += part.count) {
    part.count = std::min(accessor.count - first, std::size(block) / width);
    part.data = accessor.data + first * accessor.stride;
    part.copyTo(block, width, width);
    for (size_t i = 0; i < part.count; ++i) visit(first + i, block + i * width);
  }
}

/// An accessor with neither a view nor sparse data stands for data that an extension may supply.
bool holdsOwnData(const Accessor* accessor, size_t width = 0) {
  return accessor != nullptr && accessor->data != nullptr && accessor->stride > 0 && !accessor->decompressed &&
         (width == 0 || accessor->width() == width);
}

void checkFinite(Asset& asset, const Item& item, const Accessor& accessor) {
  Tally tally;
  const size_t width = accessor.width();
  forEachElement<float>(accessor, false, [&](size_t i, const float* values) {
    for (size_t c = 0; c < width; ++c) tally.note(!std::isfinite(values[c]), i, values[c]);
  });
  Finding* finding = reportTally(asset, tally, Code::ACCESSOR_INVALID_FLOAT, item, "element {} holds {}");
  if (finding != nullptr && (accessor.isRepairable || accessor.use == Use::None)) finding->handling = Handling::Warn;
}

/// `sign` is 1 for the maximum and -1 for the minimum.
void checkBound(Asset& asset, const Item& item, const Accessor& accessor, const std::vector<double>& bound,
                double sign) {
  if (bound.empty()) return;
  std::vector<double> extremes(bound.size(), -HUGE_VAL);
  std::vector<Tally> beyond(bound.size());
  forEachElement<double>(accessor, false, [&](size_t i, const double* values) {
    for (size_t c = 0; c < bound.size(); ++c) {
      if (!std::isfinite(values[c])) continue;
      extremes[c] = std::max(extremes[c], sign * values[c]);
      beyond[c].note(sign * values[c] > sign * bound[c], i, values[c]);
    }
  });
  for (size_t c = 0; c < bound.size(); ++c) {
    if (sign * extremes[c] == bound[c] || !std::isfinite(extremes[c])) continue;
    const Item place = item.at(static_cast<int>(c));
    asset
        .report(sign > 0 ? Code::ACCESSOR_MAX_MISMATCH : Code::ACCESSOR_MIN_MISMATCH, place,
                "{:.9g} is declared, and the data's is {:.9g}", bound[c], sign * extremes[c])
        .compare(sign * extremes[c], bound[c]);
    reportTally(asset, beyond[c],
                sign > 0 ? Code::ACCESSOR_ELEMENT_OUT_OF_MAX_BOUND : Code::ACCESSOR_ELEMENT_OUT_OF_MIN_BOUND, place,
                "element {} holds {:.9g}");
  }
}

void checkDirections(Asset& asset, const Item& reference, size_t width) {
  const Accessor* accessor = asset.accessor(reference);
  if (!holdsOwnData(accessor, width) || (accessor->component != Component::F32 && !accessor->normalized)) return;
  Tally lengths, signs;
  forEachElement<float>(*accessor, true, [&](size_t i, const float* v) {
    const double square = double{v[0]} * v[0] + double{v[1]} * v[1] + double{v[2]} * v[2];
    if (square < (1 - kUnitSlack3) * (1 - kUnitSlack3) || square > (1 + kUnitSlack3) * (1 + kUnitSlack3))
      lengths.note(std::isfinite(square), i, std::sqrt(square));
    if (width == 4) signs.note(std::fabs(v[3]) != 1 && std::isfinite(v[3]), i, v[3]);
  });
  reportTally(asset, signs, Code::ACCESSOR_INVALID_SIGN, reference, "tangent {} has a w of {:g}, not 1 or -1");
  reportTally(asset, lengths, Code::ACCESSOR_VECTOR3_NON_UNIT, reference, "vector {} has a length of {:g}");
}

void checkColors(Asset& asset, const Item& reference) {
  const Accessor* accessor = asset.accessor(reference);
  if (!holdsOwnData(accessor) || accessor->component != Component::F32 || accessor->width() < 3) return;
  Tally tally;
  forEachElement<float>(*accessor, false, [&](size_t i, const float* color) {
    for (size_t c = 0; c < accessor->width(); ++c) tally.note(color[c] < 0 || color[c] > 1, i, color[c]);
  });
  reportTally(asset, tally, Code::ACCESSOR_NON_CLAMPED, reference, "colour {} holds {:g}, outside 0 to 1");
}

void checkIndices(Asset& asset, const Item& primitive) {
  const Item reference = primitive["indices"], attributes = primitive["attributes"];
  const Accessor* accessor = asset.accessor(reference);
  const Accessor* vertices = asset.accessor(attributes["POSITION"]);
  if (vertices == nullptr && attributes.size() > 0) vertices = asset.accessor(attributes[attributes.keys().front()]);
  if (!holdsOwnData(accessor, 1) || vertices == nullptr || vertices->count == 0 || accessor->normalized) return;
  const Component type = accessor->component;
  if (type != Component::U8 && type != Component::U16 && type != Component::U32) return;

  const uint32_t restart = UINT32_MAX >> (32 - 8 * sizeOf(type));
  const bool findsDegenerates = asset.context.purpose.allFindings && drawModeOf(primitive) == DrawMode::Triangles;
  const size_t vertexCount = vertices->count;
  Tally outside, restarts, degenerate;
  uint32_t last = 0, beforeLast = 0;
  forEachElement<uint32_t>(*accessor, false, [&](size_t i, const uint32_t* index) {
    outside.note(*index >= vertexCount, i, *index);
    restarts.note(*index == restart, i, *index);
    if (!findsDegenerates) return;
    degenerate.note(i % 3 == 2 && (*index == last || *index == beforeLast || last == beforeLast), i / 3, 0);
    beforeLast = std::exchange(last, *index);
  });
  if (Finding* finding = reportTally(asset, outside, Code::ACCESSOR_INDEX_OOB, reference,
                                     fmt::format("index {{}} is {{}}, and there are {} vertices", vertexCount)))
    finding->compare(outside.value, static_cast<double>(vertexCount - 1));
  reportTally(asset, restarts, Code::ACCESSOR_INDEX_PRIMITIVE_RESTART, reference, "index {} is {}, the restart value");
  reportTally(asset, degenerate, Code::ACCESSOR_INDEX_TRIANGLE_DEGENERATE, reference, "triangle {} repeats a vertex");
}

/// One JOINTS_n with its WEIGHTS_n.
struct InfluenceSet {
  Item jointsPlace;
  Item weightsPlace;
  std::vector<uint16_t> joints;
  std::vector<float> weights;
  Tally outside, outsideAndUsed, repeated, idle, negative;
};

/// Empty unless all sets can be read and are of one length.
std::vector<InfluenceSet> readInfluenceSets(const Asset& asset, const Item& attributes) {
  std::vector<InfluenceSet> sets;
  while (const Item jointsPlace = attributes[fmt::format("JOINTS_{}", sets.size())]) {
    const Item weightsPlace = attributes[fmt::format("WEIGHTS_{}", sets.size())];
    const Accessor *joints = asset.accessor(jointsPlace), *weights = asset.accessor(weightsPlace);
    if (!holdsOwnData(joints, 4) || !holdsOwnData(weights, 4) || joints->count != weights->count ||
        sizeOf(joints->component) == 4 || (!sets.empty() && sets[0].joints.size() != joints->count * 4))
      return {};
    sets.push_back({jointsPlace, weightsPlace, joints->read<uint16_t>(), weights->read<float>()});
  }
  return sets;
}

void reportInfluences(Asset& asset, const InfluenceSet& set, size_t jointCount) {
  const Tally& outside = set.outsideAndUsed.count > 0 ? set.outsideAndUsed : set.outside;
  Finding* finding = reportTally(asset, outside, Code::ACCESSOR_JOINTS_INDEX_OOB, set.jointsPlace,
                                 fmt::format("vertex {{}} names joint {{}}, and the skin has {}", jointCount));
  if (finding != nullptr && set.outsideAndUsed.count == 0) finding->handling = Handling::Warn;
  reportTally(asset, set.repeated, Code::ACCESSOR_JOINTS_INDEX_DUPLICATE, set.jointsPlace,
              "vertex {} names joint {} twice");
  reportTally(asset, set.idle, Code::ACCESSOR_JOINTS_USED_ZERO_WEIGHT, set.jointsPlace,
              "vertex {} names joint {} with no weight");
  reportTally(asset, set.negative, Code::ACCESSOR_WEIGHTS_NEGATIVE, set.weightsPlace, "vertex {} has a weight of {:g}");
}

void checkInfluences(Asset& asset, const Item& attributes, size_t jointCount) {
  std::vector<InfluenceSet> sets = readInfluenceSets(asset, attributes);
  if (sets.empty()) return;
  std::vector<size_t> lastVertexOfJoint(std::min<size_t>(jointCount, 65536), SIZE_MAX);
  Tally sums;
  for (size_t vertex = 0; vertex < sets[0].joints.size() / 4; ++vertex) {
    float sum = 0;
    double slack = 0;
    for (InfluenceSet& set : sets) {
      for (size_t at = vertex * 4; at < vertex * 4 + 4; ++at) {
        const uint16_t joint = set.joints[at];
        const float weight = set.weights[at];
        set.outside.note(joint >= jointCount, vertex, joint);
        set.outsideAndUsed.note(joint >= jointCount && weight != 0, vertex, joint);
        if (joint >= jointCount) continue;
        set.idle.note(weight == 0 && joint != 0, vertex, joint);
        if (weight == 0) continue;
        const bool isRepeat = std::exchange(lastVertexOfJoint[joint], vertex) == vertex;
        set.repeated.note(isRepeat, vertex, joint);
        set.negative.note(weight < 0, vertex, weight);
        if (weight < 0 || isRepeat) continue;
        sum += weight;
        slack += kWeightSlack;
      }
    }
    sums.note(std::fabs(double{sum} - 1) > slack, vertex, sum);
  }
  for (const InfluenceSet& set : sets) reportInfluences(asset, set, jointCount);
  for (const InfluenceSet& set : sets)
    reportTally(asset, sums, Code::ACCESSOR_WEIGHTS_NON_NORMALIZED, set.weightsPlace,
                "the weights of vertex {} sum to {:.8g}");
}

void checkMeshData(Asset& asset) {
  const std::vector<Item> meshes = asset.root()["meshes"].items();
  std::vector<size_t> fewestJoints(meshes.size(), SIZE_MAX);
  for (const Item& node : asset.root()["nodes"].items())
    if (const size_t joints = asset.follow("skins", node["skin"])["joints"].size(); joints > 0 && node["mesh"])
      fewestJoints[node["mesh"].index()] = std::min(fewestJoints[node["mesh"].index()], joints);
  for (size_t i = 0; i < meshes.size(); ++i) {
    for (const Item& primitive : meshes[i]["primitives"].items()) {
      const Item attributes = primitive["attributes"];
      checkDirections(asset, attributes["NORMAL"], 3);
      checkDirections(asset, attributes["TANGENT"], 4);
      if (asset.context.purpose.allFindings) checkColors(asset, attributes["COLOR_0"]);
      checkIndices(asset, primitive);
      if (fewestJoints[i] != SIZE_MAX) checkInfluences(asset, attributes, fewestJoints[i]);
    }
  }
}

void checkBindMatrices(Asset& asset, const Item& reference) {
  const Accessor* accessor = asset.accessor(reference);
  if (!holdsOwnData(accessor, 16) || accessor->component != Component::F32) return;
  Tally tally;
  forEachElement<float>(*accessor, false, [&](size_t i, const float* matrix) {
    for (size_t c = 3; c < 16; c += 4) tally.note(matrix[c] != (c == 15 ? 1.0f : 0.0f), i, matrix[c]);
  });
  reportTally(asset, tally, Code::ACCESSOR_INVALID_IBM, reference,
              "matrix {} has {:g} in a last row that must be 0, 0, 0, 1");
}

void checkKeyTimes(Asset& asset, const Item& reference) {
  const Accessor* accessor = asset.accessor(reference);
  if (!holdsOwnData(accessor, 1) || accessor->component != Component::F32) return;
  Tally negative, stalled;
  bool goesBack = false;
  float last = -HUGE_VALF;
  forEachElement<float>(*accessor, false, [&](size_t i, const float* time) {
    negative.note(*time < 0, i, *time);
    goesBack |= *time < last;
    stalled.note(*time >= 0 && *time <= last, i, *time);
    last = *time;
  });
  Finding* finding =
      reportTally(asset, negative, Code::ACCESSOR_ANIMATION_INPUT_NEGATIVE, reference, "key {} is at {:g} s");
  if (finding != nullptr && goesBack) finding->handling = Handling::Refuse;
  finding = reportTally(asset, stalled, Code::ACCESSOR_ANIMATION_INPUT_NON_INCREASING, reference,
                        "key {}, at {:g} s, is no later than the one before");
  if (finding != nullptr && goesBack) finding->handling = Handling::Refuse;
}

void checkRotationKeys(Asset& asset, const Item& channel, const Item& sampler) {
  const Accessor* accessor = asset.accessor(sampler["output"]);
  if (!holdsOwnData(accessor, 4) || (accessor->component != Component::F32 && !accessor->normalized)) return;
  const bool hasTangents = sampler["interpolation"].text() == "CUBICSPLINE";
  Tally tally;
  forEachElement<float>(*accessor, true, [&](size_t i, const float* q) {
    const float size = std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    tally.note((!hasTangents || i % 3 == 1) && std::fabs(size - 1) > kUnitSlack4, i, size);
  });
  reportTally(asset, tally, Code::ACCESSOR_ANIMATION_SAMPLER_OUTPUT_NON_NORMALIZED_QUATERNION, channel["sampler"],
              "rotation {} has a length of {:g}");
}

}  // namespace

void checkData(Asset& asset) {
  const Item root = asset.root();
  for (size_t i = 0; i < asset.accessors.size(); ++i) {
    const Accessor& accessor = asset.accessors[i];
    if (!holdsOwnData(&accessor)) continue;
    const Item item = root["accessors"].at(static_cast<int>(i));
    if (accessor.component == Component::F32) checkFinite(asset, item, accessor);
    if (!asset.context.purpose.allFindings) continue;
    checkBound(asset, item["min"], accessor, accessor.min, -1);
    checkBound(asset, item["max"], accessor, accessor.max, 1);
  }
  checkMeshData(asset);
  for (const Item& skin : root["skins"].items()) checkBindMatrices(asset, skin["inverseBindMatrices"]);
  for (const Item& animation : root["animations"].items()) {
    const Item samplers = animation["samplers"];
    for (const Item& sampler : samplers.items()) checkKeyTimes(asset, sampler["input"]);
    for (const Item& channel : animation["channels"].items())
      if (channel["target"]["path"].text() == "rotation")
        checkRotationKeys(asset, channel, samplers.at(channel["sampler"].index()));
  }
}

}  // namespace meshkiln::gltf
