// KHR_draco_mesh_compression.
#include <draco/compression/decode.h>

#include <exception>
#include <map>

#include "pipeline/import/gltf/read/asset.hpp"
#include "pipeline/import/gltf/read/draw_mode.hpp"

namespace meshkiln::gltf {
namespace {

/// The number of points can differ from the accessor's count; the codec's is the one that the indices match.
uint8_t* resetAccessor(Asset& asset, const Item& reference, size_t count) {
  Accessor& accessor = asset.accessors[reference.index()];
  asset.context.checkLimit(&InputLimits::elements, count, reference.pointer());
  accessor.count = count;
  accessor.stride = accessor.elementBytes();
  accessor.decompressed = true;
  uint8_t* data = asset.allocate(count * accessor.stride, reference).data();
  accessor.data = data;
  return data;
}

bool copyAttribute(Asset& asset, const Item& reference, const draco::Mesh& mesh, const draco::PointAttribute* source) {
  const Accessor& accessor = asset.accessors[reference.index()];
  if (source == nullptr || !accessor.hasFormat() || accessor.columns > 1) return false;
  uint8_t* out = resetAccessor(asset, reference, mesh.num_points());
  bool sound = true;
  accessor.withType([&]<class Stored>(Stored) {
    for (draco::PointIndex point(0); sound && point < mesh.num_points(); ++point, out += accessor.stride) {
      Stored element[4] = {};
      const draco::AttributeValueIndex value = source->mapped_index(point);
      sound =
          value.value() < source->size() && source->ConvertValue(value, static_cast<int8_t>(accessor.rows), element);
      std::memcpy(out, element, accessor.stride);
    }
  });
  return sound;
}

void copyFaces(Asset& asset, const Item& reference, const draco::Mesh& mesh) {
  Accessor& accessor = asset.accessors[reference.index()];
  accessor = {Component::U32, false, 1, 1};
  uint8_t* out = resetAccessor(asset, reference, size_t{3} * mesh.num_faces());
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh.face(face)) {
      const uint32_t index = corner.value();
      out = std::copy_n(reinterpret_cast<const uint8_t*>(&index), sizeof index, out);
    }
  }
}

/// Returns the fault, or nothing.
std::string decodePrimitive(Asset& asset, const Item& primitive, const Item& extension, Bytes data) {
  if (drawModeOf(primitive) < DrawMode::Triangles || !primitive["indices"]) return "it is not of indexed triangles";
  draco::DecoderBuffer buffer;
  buffer.Init(asText(data).data(), data.size());
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) return decoded.status().error_msg_string();
  const draco::Mesh& mesh = *decoded.value();
  if (mesh.num_faces() == 0 || mesh.num_points() == 0) return "it is empty";
  copyFaces(asset, primitive["indices"], mesh);
  for (const std::string& name : extension["attributes"].keys()) {
    const Item reference = primitive["attributes"][name];
    const auto id = static_cast<uint32_t>(extension["attributes"][name].index());
    if (reference && !copyAttribute(asset, reference, mesh, mesh.GetAttributeByUniqueId(id)))
      return fmt::format("it lacks a sound {:.80}", name);
  }
  return {};
}

}  // namespace

void decompressDraco(Asset& asset) {
  std::map<int, int> viewOfAccessor;
  for (const Item& mesh : asset.root()["meshes"].items()) {
    for (const Item& primitive : mesh["primitives"].items()) {
      const Item extension = primitive.extension("KHR_draco_mesh_compression");
      const int view = extension["bufferView"].index(), positions = primitive["attributes"]["POSITION"].index();
      if (view < 0 || positions < 0 || asset.accessors[positions].view >= 0) continue;  // It has plain data too.
      if (asset.views[view].bytes.empty())
        asset.context.refuse(Code::DATA_UNAVAILABLE, extension.pointer(), "its buffer has no data that can be read");
      std::string fault;
      try {
        const bool isShared = viewOfAccessor.try_emplace(positions, view).first->second != view;
        fault = isShared ? "other compressed data has the same accessors"
                         : decodePrimitive(asset, primitive, extension, asset.views[view].bytes);
      } catch (const std::exception&) {  // The library sizes its arrays by counts in the data.
        fault = "it asks for too much memory";
      }
      if (!fault.empty())
        asset.context.refuse(Code::COMPRESSED_DATA_INVALID, extension.pointer(),
                             "the Draco data cannot be used: " + fault);
    }
  }
}

}  // namespace meshkiln::gltf
