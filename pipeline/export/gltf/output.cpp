#include "pipeline/export/gltf/output.hpp"

#include <fmt/core.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <sstream>
#include <tuple>

#include "base/text/base64.hpp"

namespace meshkiln::gltf_out {
namespace {

constexpr const char* kMeshopt = "EXT_meshopt_compression";

size_t sizeOf(Component component) { return component <= Component::U8 ? 1 : component <= Component::U16 ? 2 : 4; }

void pad(std::string& bytes, char filler = 0) { bytes.resize((bytes.size() + 3) / 4 * 4, filler); }

std::string filtered(const Layout& layout, std::span<const float> numbers) {
  const size_t count = numbers.size() / layout.width, stride = layout.stride();
  std::string bytes(count * stride, 0);
  if (layout.filter == "EXPONENTIAL") {
#if MESHOPTIMIZER_VERSION >= 200
    meshopt_encodeFilterExp(bytes.data(), count, stride, layout.filterBits, numbers.data(),
                            meshopt_EncodeExpSharedVector);
#else
    meshopt_encodeFilterExp(bytes.data(), count, stride, layout.filterBits, numbers.data());
#endif
    return bytes;
  }
  std::vector<float> fours(4 * count);
  for (size_t i = 0; i < numbers.size(); ++i) fours[i / layout.width * 4 + i % layout.width] = numbers[i];
  (layout.filter == "QUATERNION" ? meshopt_encodeFilterQuat : meshopt_encodeFilterOct)(bytes.data(), count, stride,
                                                                                       layout.filterBits, fours.data());
  return bytes;
}

std::string encoded(const Layout& layout, std::span<const float> numbers) {
  if (!layout.filter.empty()) return filtered(layout, numbers);
  const size_t size = sizeOf(layout.component), stride = layout.stride();
  const bool isSigned = layout.component == Component::I8 || layout.component == Component::I16;
  const float scale = layout.isNormalized ? static_cast<float>((1 << (8 * size - (isSigned ? 1 : 0))) - 1) : 1;
  std::string bytes(numbers.size() / layout.width * stride, 0);
  for (size_t i = 0; i < numbers.size(); ++i) {
    const auto bits = layout.component == Component::F32 ? std::bit_cast<uint32_t>(numbers[i])
                                                         : static_cast<uint32_t>(std::lround(numbers[i] * scale));
    std::memcpy(&bytes[i / layout.width * stride + i % layout.width * size], &bits, size);
  }
  return bytes;
}

std::string encodedIndices(std::span<const uint32_t> indices, size_t size) {
  std::string bytes(indices.size() * size, 0);
  for (size_t i = 0; i < indices.size(); ++i) std::memcpy(&bytes[i * size], &indices[i], size);
  return bytes;
}

/// Also gives the extension's name for the codec.
std::pair<std::string, const char*> compressed(const Layout& layout, const std::string& bytes) {
  const size_t stride = layout.stride(), count = bytes.size() / stride;
  std::vector<uint8_t> packed;
  const auto asString = [&](size_t size) { return std::string(asText(Bytes(packed).first(size))); };
  if (layout.part != Part::Indices && layout.use != "sparse indices") {
    packed.resize(meshopt_encodeVertexBufferBound(count, stride));
    return {asString(meshopt_encodeVertexBuffer(packed.data(), packed.size(), bytes.data(), count, stride)),
            "ATTRIBUTES"};
  }
  [[maybe_unused]] static const bool kHasVersion = (meshopt_encodeIndexVersion(1), true);
  std::vector<unsigned> indices(count);
  for (size_t i = 0; i < count; ++i) std::memcpy(&indices[i], &bytes[i * stride], stride);
  const size_t vertices = size_t{std::ranges::max(indices)} + 1;
  if (layout.use == "triangles") {
    packed.resize(meshopt_encodeIndexBufferBound(count, vertices));
    return {asString(meshopt_encodeIndexBuffer(packed.data(), packed.size(), indices.data(), count)), "TRIANGLES"};
  }
  packed.resize(meshopt_encodeIndexSequenceBound(count, vertices));
  return {asString(meshopt_encodeIndexSequence(packed.data(), packed.size(), indices.data(), count)), "INDICES"};
}

std::string glbOf(std::string json, const std::string& binary) {
  pad(json, ' ');
  const auto word = [](size_t value) { return encodedIndices(std::array{static_cast<uint32_t>(value)}, 4); };
  const size_t size = 20 + json.size() + (binary.empty() ? 0 : 8 + binary.size());
  if (size > UINT32_MAX)
    throw Error(Fault::Asset, {.message = "the GLB would pass 4 GiB", .remedy = "Use --compact or --max-texture-size"});
  std::string file = "glTF" + word(2) + word(size) + word(json.size()) + "JSON" + json;
  if (!binary.empty()) file.append(word(binary.size())).append("BIN", 4).append(binary);
  return file;
}

/// 1.0 becomes 1, and an object that tinygltf wrote as null is one again.
void tidy(Json& value) {
  if (value.is_null()) value = Json::object();
  if (value.is_number_float() && std::fabs(value.get<double>()) < 1e9 && value == std::floor(value.get<double>()))
    value = value.get<int64_t>();
  if (value.is_structured())
    for (Json& inner : value) tidy(inner);
}

}  // namespace

size_t Layout::stride() const {
  const size_t size = width * sizeOf(component);
  return isPerVertex() ? (size + 3) / 4 * 4 : size;
}

double shortest(float value) {
  const std::string digits = fmt::format("{}", value);
  double parsed = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), parsed);
  return static_cast<float>(parsed) == value ? parsed : value;
}

std::vector<double> shortest(std::span<const float> values) {
  std::vector<double> numbers;
  for (const float value : values) numbers.push_back(shortest(value));
  return numbers;
}

void Output::use(const std::string& extension, bool isRequired) {
  if (std::ranges::count(model.extensionsUsed, extension) == 0) model.extensionsUsed.push_back(extension);
  if (isRequired && std::ranges::count(model.extensionsRequired, extension) == 0)
    model.extensionsRequired.push_back(extension);
}

void Output::setExtras(const std::string& owner, const std::string& text) {
  if (Json extras = Json::parse(text, nullptr, false); !extras.is_discarded())
    set(owner + "/extras", std::move(extras));
}

std::pair<int, size_t> Output::append(const Layout& layout, const std::string& bytes) {
  constexpr size_t kLargestView = size_t{1} << 30;
  const std::pair key(fmt::format("{} {} {}", layout.use, layout.filter, static_cast<int>(layout.part)),
                      layout.stride());
  if (const auto known = viewsByUse_.find(key);
      known == viewsByUse_.end() || views_[known->second].bytes.size() + bytes.size() > kLargestView) {
    viewsByUse_[key] = static_cast<int>(views_.size());
    views_.push_back({layout});
  }
  std::string& all = views_[viewsByUse_[key]].bytes;
  all += bytes;
  return {viewsByUse_[key], all.size() - bytes.size()};
}

int Output::addBareAccessor(const Layout& layout, size_t count, std::span<const float> bounded) {
  tinygltf::Accessor& accessor = model.accessors.emplace_back();
  accessor.componentType = static_cast<int>(layout.component);
  accessor.normalized = layout.isNormalized;
  accessor.count = count;
  accessor.type = layout.width == 1    ? TINYGLTF_TYPE_SCALAR
                  : layout.width == 16 ? TINYGLTF_TYPE_MAT4
                                       : static_cast<int>(layout.width);
  for (size_t component = 0; component < layout.width && !bounded.empty(); ++component) {
    float low = HUGE_VALF, high = -HUGE_VALF;
    for (size_t i = component; i < bounded.size(); i += layout.width)
      std::tie(low, high) = std::pair(std::min(low, bounded[i]), std::max(high, bounded[i]));
    accessor.minValues.push_back(shortest(low));
    accessor.maxValues.push_back(shortest(high));
  }
  return static_cast<int>(model.accessors.size() - 1);
}

int Output::addAccessor(const Layout& layout, std::span<const float> numbers, bool hasBounds) {
  const std::string bytes = encoded(layout, numbers);
  const auto [known, isNew] = accessorsByData_.try_emplace(
      {fmt::format("{} {} {}", layout.use, layout.width, static_cast<int>(layout.component)), bytes});
  if (!isNew) return known->second;
  known->second =
      addBareAccessor(layout, numbers.size() / layout.width, hasBounds ? numbers : std::span<const float>());
  std::tie(model.accessors.back().bufferView, model.accessors.back().byteOffset) = append(layout, bytes);
  return known->second;
}

int Output::addIndices(std::span<const uint32_t> indices, size_t vertexCount, bool areTriangles) {
  const Layout layout{Part::Indices, areTriangles ? "triangles" : "indices",
                      vertexCount <= UINT16_MAX ? Component::U16 : Component::U32};
  const int index = addBareAccessor(layout, indices.size());
  std::tie(model.accessors.back().bufferView, model.accessors.back().byteOffset) =
      append(layout, encodedIndices(indices, layout.stride()));
  return index;
}

int Output::addSparseAccessor(const Layout& layout, size_t count, std::span<const uint32_t> places,
                              std::span<const float> numbers, bool hasBounds) {
  std::vector<float> bounded(numbers.begin(), numbers.end());
  if (places.size() < count) bounded.resize(numbers.size() + layout.width);
  const int index = addBareAccessor(layout, count, hasBounds ? bounded : std::span<const float>());
  if (places.empty()) return index;
  const Layout ofPlaces{layout.part, "sparse indices", count <= UINT16_MAX ? Component::U16 : Component::U32};
  using SparseOffset = decltype(tinygltf::Accessor().sparse.values.byteOffset);  // It differs between versions.
  const auto [placesView, placesOffset] = append(ofPlaces, encodedIndices(places, ofPlaces.stride()));
  const Layout ofValues{layout.part, "sparse values", Component::F32, layout.width};
  const auto [valuesView, valuesOffset] = append(ofValues, encoded(ofValues, numbers));
  model.accessors.back().sparse = {
      static_cast<int>(places.size()),
      true,
      {static_cast<SparseOffset>(placesOffset), placesView, static_cast<int>(ofPlaces.component)},
      {valuesView, static_cast<SparseOffset>(valuesOffset)}};
  return index;
}

int Output::addFile(Part part, Bytes bytes) {
  views_.push_back({{part}, std::string(asText(bytes))});
  return static_cast<int>(views_.size() - 1);
}

std::string Output::joinViews(ModelSizes& sizes) {
  std::string binary;
  for (const auto& [layout, bytes] : views_) {
    const bool isFile = layout.use.empty();
    tinygltf::BufferView& view = model.bufferViews.emplace_back();
    view.buffer = 0;
    view.byteOffset = binary.size();
    view.byteLength = bytes.size();
    view.byteStride = !isFile && layout.isPerVertex() ? layout.stride() : 0;
    if (!isFile)
      view.target = layout.isPerVertex()           ? TINYGLTF_TARGET_ARRAY_BUFFER
                    : layout.part == Part::Indices ? TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER
                                                   : 0;

    const size_t start = binary.size();
    const bool canPack = usesMeshopt() && !isFile && (layout.stride() % 4 == 0 || layout.component == Component::U16);
    const auto [packed, mode] = canPack ? compressed(layout, bytes) : std::pair<std::string, const char*>();
    constexpr size_t kExtensionBytes = 130;
    if (canPack && (packed.size() + kExtensionBytes < bytes.size() || !layout.filter.empty())) {
      Json extension = {{"buffer", 0},
                        {"byteOffset", start},
                        {"byteLength", packed.size()},
                        {"byteStride", layout.stride()},
                        {"count", bytes.size() / layout.stride()},
                        {"mode", mode}};
      if (!layout.filter.empty()) extension["filter"] = layout.filter;
      set(fmt::format("/bufferViews/{}/extensions/{}", model.bufferViews.size() - 1, kMeshopt), std::move(extension));
      use(kMeshopt, true);
      view.buffer = 1;
      view.byteOffset = unpackedBytes_;
      unpackedBytes_ += (bytes.size() + 3) / 4 * 4;
      binary += packed;
    } else {
      binary += bytes;
    }
    pad(binary);
    sizes.addFlash(layout.part, binary.size() - start);
  }
  return binary;
}

Emitted Output::finish() {
  Emitted result;
  const std::string binary = joinViews(result.sizes);
  std::ostringstream text;
  tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, text, false, false);
  Json root = Json::parse(text.view());
  tidy(root);
  for (auto& [pointer, value] : additions_) {
    if (!pointer.ends_with("/extras")) tidy(value);
    root[Json::json_pointer(pointer)] = std::move(value);
  }
  if (!binary.empty()) root["buffers"][0]["byteLength"] = binary.size();
  if (!binary.empty() && !settings.isBinary)
    root["buffers"][0]["uri"] = "data:application/octet-stream;base64," + encodeBase64(asBytes(binary));
  if (unpackedBytes_ > 0)
    root["buffers"][1] = {{"byteLength", unpackedBytes_}, {"extensions", {{kMeshopt, {{"fallback", true}}}}}};

  const std::string json = root.dump(settings.isBinary ? -1 : 1, ' ', false, Json::error_handler_t::replace);
  result.bytes = settings.isBinary ? glbOf(json, binary) : json + '\n';
  result.sizes.addFlash(Part::Structure, result.bytes.size() - result.sizes.flash);
  return result;
}

}  // namespace meshkiln::gltf_out
