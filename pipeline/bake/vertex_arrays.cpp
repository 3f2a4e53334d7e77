#include "pipeline/bake/vertex_arrays.hpp"

#include <fmt/core.h>
#include <meshoptimizer.h>

#include <bit>
#include <cassert>
#include <cfloat>

#include "meshkiln/diagnostic.hpp"
#include "pipeline/bake/enum_names.hpp"

namespace meshkiln {
namespace {

using g3::FieldType;
using g3::Semantic;

/// What a stored integer of 1 stands for is 1 / `scale`.
struct FieldRange {
  float lowest, highest, scale;
};

FieldRange rangeOf(FieldType type) {
  constexpr FieldRange kRanges[] = {{-FLT_MAX, FLT_MAX, 1}, {-65504, 65504, 1}, {-1, 1, 32767}, {0, 1, 65535},
                                    {0, 65535, 1},          {-1, 1, 127},       {0, 1, 255},    {0, 255, 1}};
  return kRanges[static_cast<size_t>(type)];
}

void storeField(FieldType type, float value, uint8_t* out) {
  const auto bits = type == FieldType::Float32   ? std::bit_cast<uint32_t>(value)
                    : type == FieldType::Float16 ? uint32_t{meshopt_quantizeHalf(value)}
                                                 : static_cast<uint32_t>(std::lround(value * rangeOf(type).scale));
  std::memcpy(out, &bits, bytesOf(type));
}

float loadField(FieldType type, const uint8_t* in) {
  if (type == FieldType::Float32) return loadValue<float>(in);
  const int bits = bytesOf(type) == 1 ? *in : loadValue<uint16_t>(in);
  if (type == FieldType::Float16) {
    const int exponent = bits >> 10 & 31;
    return std::ldexp(static_cast<float>((bits & 1023) + (exponent > 0 ? 1024 : 0)), std::max(exponent, 1) - 25) *
           (bits >> 15 != 0 ? -1.0f : 1.0f);
  }
  const int whole = type == FieldType::Snorm8    ? static_cast<int8_t>(bits)
                    : type == FieldType::Snorm16 ? static_cast<int16_t>(bits)
                                                 : bits;
  return static_cast<float>(whole) / rangeOf(type).scale;
}

/// One attribute of every vertex.
struct FieldValues {
  size_t components;
  std::vector<float> numbers;  ///< Empty where the primitive has none.
  vec4f fallback{};
};

template <class Vector>
FieldValues valuesOf(const std::vector<Vector>& vectors, vec4f fallback = {}) {
  const auto* numbers = reinterpret_cast<const float*>(vectors.data());
  return {sizeof(Vector) / 4, {numbers, numbers + vectors.size() * sizeof(Vector) / 4}, fallback};
}

/// Weights are rounded so that the stored ones sum to exactly 1.
FieldValues influencesOf(const Primitive& primitive, const VertexField& field, size_t width) {
  const auto own = static_cast<size_t>(primitive.influences);
  const bool isJoints = field.semantic == Semantic::Joints;
  const float scale = rangeOf(field.type).scale;
  FieldValues values{width, std::vector<float>(own == 0 ? 0 : primitive.positions.size() * width)};
  for (size_t vertex = 0; own > 0 && vertex < primitive.positions.size(); ++vertex) {
    float exact = 0, given = 0;
    for (size_t slot = 0; slot < own; ++slot) {
      const float weight = primitive.weights[vertex * own + slot];
      exact += weight;
      const float rounded =
          scale == 1 ? weight : (std::round(exact * scale) - std::exchange(given, std::round(exact * scale))) / scale;
      values.numbers[vertex * width + slot] =
          isJoints ? static_cast<float>(primitive.joints[vertex * own + slot]) : rounded;
    }
  }
  return values;
}

FieldValues valuesOf(const Primitive& primitive, const VertexField& field, int influences) {
  switch (field.semantic) {
    case Semantic::Position:
      return valuesOf(primitive.positions);
    case Semantic::Normal:
      return valuesOf(primitive.normals);
    case Semantic::Tangent:
      return valuesOf(primitive.tangents);
    case Semantic::Uv0:
    case Semantic::Uv1:
      return valuesOf(primitive.uvs[field.semantic == Semantic::Uv0 ? 0 : 1]);
    case Semantic::Color:
      return valuesOf(primitive.colors, {1, 1, 1, 1});
    default:
      return influencesOf(primitive, field, static_cast<size_t>(influences));
  }
}

void requireRange(const FieldValues& values, const VertexField& field) {
  constexpr float kRounding = 1e-3f;
  const FieldRange range = rangeOf(field.type);
  for (const float value : values.numbers)
    if (value < range.lowest - kRounding || value > range.highest + kRounding)
      throw Error(Fault::Asset, {.message = fmt::format("a vertex's {} holds {}, and {} reaches from {} to {}",
                                                        enumeratorOf(field.semantic).name, value,
                                                        enumeratorOf(field.type).name, range.lowest, range.highest),
                                 .remedy = "Name a wider type in --vertex-layout"});
}

template <class Vector>
void assignVectors(std::vector<Vector>& vectors, const std::vector<vec4f>& values) {
  vectors.resize(values.size());
  for (size_t i = 0; i < values.size(); ++i) std::memcpy(&vectors[i], &values[i], sizeof(Vector));
}

/// Joints or weights, from all the fields that hold some.
template <class Number>
std::vector<Number> joinFields(const std::vector<std::vector<vec4f>>& fields) {
  std::vector<Number> numbers;
  for (size_t vertex = 0; !fields.empty() && vertex < fields[0].size(); ++vertex)
    for (const std::vector<vec4f>& field : fields)
      for (const float number : std::bit_cast<std::array<float, 4>>(field[vertex]))
        numbers.push_back(static_cast<Number>(std::fmin(std::fmax(number, 0.0f), float{UINT16_MAX})));
  return numbers;
}

}  // namespace

InterleavedVertices interleave(const Primitive& primitive, const VertexLayout& layout) {
  assert(primitive.influences <= layout.influences);
  InterleavedVertices result;
  std::vector<std::pair<FieldValues, VertexField>> chosen;
  for (const VertexField& field : layout.fields) {
    FieldValues values = valuesOf(primitive, field, layout.influences);
    if (layout.isAsNeeded && values.numbers.empty() && field.semantic != Semantic::Position) continue;
    requireRange(values, field);
    for (size_t first = 0; first < values.components; first += 4) {
      const auto components = static_cast<uint8_t>(std::min<size_t>(values.components - first, 4));
      result.fields.push_back({field.semantic, static_cast<uint16_t>(result.stride), field.type, components});
      result.stride += (components * bytesOf(field.type) + 3) / 4 * 4;
    }
    chosen.emplace_back(std::move(values), field);
  }
  result.bytes.resize(primitive.positions.size() * result.stride);
  for (const auto& [values, field] : chosen) {
    const size_t offset = std::ranges::find(result.fields, field.semantic, &g3::VertexFieldRecord::semantic)->offset;
    const auto fallback = std::bit_cast<std::array<float, 4>>(values.fallback);
    const FieldRange range = rangeOf(field.type);
    for (size_t vertex = 0; vertex < primitive.positions.size(); ++vertex) {
      for (size_t c = 0; c < values.components; ++c) {
        const float value = values.numbers.empty() ? fallback[c % 4] : values.numbers[vertex * values.components + c];
        storeField(field.type, std::clamp(value, range.lowest, range.highest),
                   &result.bytes[vertex * result.stride + offset + c * bytesOf(field.type)]);
      }
    }
  }
  return result;
}

void readInterleaved(const g3::Model& model, size_t index, Primitive& primitive) {
  const g3::VertexArrayRecord& record = model.vertexArrays[index];
  const size_t count = model.primitives[index].vertexCount;
  if (count == 0) return;
  const auto* bytes = static_cast<const uint8_t*>(model.array(record.array));
  std::vector<std::vector<vec4f>> joints, weights;
  for (const g3::VertexFieldRecord& field : model.vertexFields[record.fields]) {
    std::vector<vec4f> values(count);
    for (size_t vertex = 0; vertex < count; ++vertex) {
      std::array<float, 4> numbers{};
      for (size_t c = 0; c < field.components; ++c)
        numbers[c] = loadField(field.type, bytes + vertex * record.stride + field.offset + c * bytesOf(field.type));
      values[vertex] = std::bit_cast<vec4f>(numbers);
    }
    const bool isGiven = std::ranges::any_of(values, [](vec4f value) { return !(value == vec4f{}); });
    if (field.semantic == Semantic::Position) assignVectors(primitive.positions, values);
    if (field.semantic == Semantic::Normal && isGiven) assignVectors(primitive.normals, values);
    if (field.semantic == Semantic::Tangent && isGiven) assignVectors(primitive.tangents, values);
    if (field.semantic == Semantic::Uv0) assignVectors(primitive.uvs[0], values);
    if (field.semantic == Semantic::Uv1) assignVectors(primitive.uvs[1], values);
    if (field.semantic == Semantic::Color) assignVectors(primitive.colors, values);
    if (field.semantic == Semantic::Joints) joints.push_back(values);
    if (field.semantic == Semantic::Weights) weights.push_back(values);
  }
  for (vec3f& normal : primitive.normals) normal = normalize(normal);
  if (model.primitives[index].jointCount == 0) return;
  primitive.influences = static_cast<int>(4 * joints.size());
  primitive.joints = joinFields<uint16_t>(joints);
  primitive.weights = joinFields<float>(weights);
}

}  // namespace meshkiln
