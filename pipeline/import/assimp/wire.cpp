#include "pipeline/import/assimp/wire.hpp"

#include <tuple>
#include <type_traits>

namespace meshkiln {
namespace {

// The members that the worker reads or fills. One list serves both directions.
auto fields(ImportSettings& v) {
  return std::tie(v.searchPaths, v.inputFolders, v.limits, v.up, v.unitScale, v.tickRate);
}
auto fields(WorkerRequest& v) { return std::tie(v.path, v.settings, v.file); }
auto fields(WorkerReply& v) { return std::tie(v.document, v.materials, v.images, v.findings); }
auto fields(ClassicMaterial& v) { return std::tie(v.name, v.surface); }
auto fields(EncodedImage& v) { return std::tie(v.name, v.pointer, v.data, v.failure, v.tiles); }
auto fields(UdimTile& v) { return std::tie(v.column, v.row, v.data); }
auto fields(Document& v) { return std::tie(v.sources, v.scenes, v.nodes, v.meshes, v.skins, v.clips); }
auto fields(Scene& v) { return std::tie(v.name, v.roots); }
auto fields(Node& v) { return std::tie(v.name, v.transform, v.matrix, v.children, v.mesh, v.skin); }
auto fields(Mesh& v) { return std::tie(v.name, v.primitives, v.morphs); }
auto fields(Morph& v) { return std::tie(v.name, v.restWeight); }
auto fields(MorphTarget& v) { return std::tie(v.vertices, v.positions, v.normals); }
auto fields(Skin& v) { return std::tie(v.name, v.joints, v.jointFromMesh); }
auto fields(Clip& v) { return std::tie(v.name, v.duration, v.tracks); }
auto fields(Track& v) { return std::tie(v.node, v.target, v.interpolation, v.times, v.values); }
auto fields(Finding& v) {
  return std::tie(v.code, v.severity, v.handling, v.pointer, v.message, v.count, v.measured, v.allowed, v.line);
}
auto fields(Primitive& v) {
  return std::tie(v.topology, v.indices, v.positions, v.normals, v.uvs[0], v.uvs[1], v.colors, v.influences, v.joints,
                  v.weights, v.targets, v.material);
}

/// Writes values to `out`, or reads them from `in`.
struct Wire {
  std::string* out = nullptr;
  SharedBytes in;
  bool isSound = true;

  Bytes take(size_t size) {
    isSound &= size <= in.bytes.size();
    const Bytes taken = in.bytes.first(isSound ? size : 0);
    in.bytes = in.bytes.subspan(taken.size());
    return taken;
  }

  void copy(void* data, size_t size) {
    if (size == 0) return;
    if (out != nullptr)
      out->append(static_cast<const char*>(data), size);
    else if (const Bytes taken = take(size); isSound)
      std::memcpy(data, taken.data(), size);
  }

  void pass(SharedBytes& value) {
    size_t size = value.bytes.size();
    pass(size);
    if (out != nullptr)
      out->append(asText(value.bytes));
    else
      value = {take(size), in.owner};
  }

  void pass(std::filesystem::path& value) {
    std::string text = value;
    pass(text);
    value = text;
  }

  template <class Value>
  void pass(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      copy(&value, sizeof value);
    } else if constexpr (requires { value.resize(0); }) {
      size_t size = value.size();
      pass(size);
      isSound &= out != nullptr || size <= in.bytes.size();
      value.resize(isSound ? size : 0);
      if constexpr (std::is_trivially_copyable_v<typename Value::value_type>)
        copy(value.data(), value.size() * sizeof value[0]);
      else
        for (auto& element : value) pass(element);
    } else {
      std::apply([this](auto&... field) { (this->pass(field), ...); }, fields(value));
    }
  }

  /// A message starts with a few sizes, by which a worker left from another build is likely to be noticed.
  template <class Message>
  bool passMessage(Message& message) {
    const std::array<size_t, 3> build = {allCodes().size(), sizeof(ImportSettings), sizeof(ClassicSurface)};
    std::array<size_t, 3> theirs = build;
    pass(theirs);
    isSound &= theirs == build;
    pass(message);
    return isSound;
  }
};

template <class Message>
std::string written(Message& message) {
  std::string bytes;
  Wire{&bytes}.passMessage(message);
  return bytes;
}

}  // namespace

std::string toWire(WorkerRequest& request) { return written(request); }
std::string toWire(WorkerReply& reply) { return written(reply); }
bool fromWire(const SharedBytes& wire, WorkerRequest& request) { return Wire{.in = wire}.passMessage(request); }
bool fromWire(const SharedBytes& wire, WorkerReply& reply) { return Wire{.in = wire}.passMessage(reply); }

}  // namespace meshkiln
