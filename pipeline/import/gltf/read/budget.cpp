// Any number of objects can share one accessor, so a small file can ask for any amount of work and memory.
#include "pipeline/import/gltf/read/asset.hpp"
#include "pipeline/import/gltf/read/draw_mode.hpp"

namespace meshkiln::gltf {
namespace {

uint64_t unpackedBytes(const Accessor* accessor) {
  return accessor == nullptr || accessor->data == nullptr ? 0 : accessor->count * accessor->width() * sizeof(float);
}

void reservePrimitive(Asset& asset, const Item& primitive) {
  const auto bytesOf = [&](const Item& reference) { return unpackedBytes(asset.accessor(reference)); };
  std::vector<Item> holders = primitive["targets"].items();
  holders.push_back(primitive["attributes"]);
  uint64_t bytes = primitive["indices"] ? bytesOf(primitive["indices"]) : bytesOf(holders.back()["POSITION"]) / 3;
  if (drawModeOf(primitive) != DrawMode::Triangles) bytes *= 3;
  for (const Item& holder : holders)
    for (const std::string& name : holder.keys()) bytes += bytesOf(holder[name]);
  if (primitive.extension("KHR_materials_variants"))
    bytes += asset.root().extension("KHR_materials_variants")["variants"].size() * sizeof(int);
  asset.context.reserveDecoded(bytes, primitive.pointer());
}

}  // namespace

void reserveUnpacking(Asset& asset) {
  const Item root = asset.root();
  const auto reserve = [&](const Item& reference) {
    asset.context.reserveDecoded(unpackedBytes(asset.accessor(reference)), reference.pointer());
  };
  uint64_t allAccessors = 0;
  for (const Accessor& accessor : asset.accessors)
    asset.context.checkLimit(&InputLimits::decodedBytes, allAccessors += unpackedBytes(&accessor), "/accessors");
  for (const Item& mesh : root["meshes"].items())
    for (const Item& primitive : mesh["primitives"].items()) reservePrimitive(asset, primitive);
  for (const Item& skin : root["skins"].items()) reserve(skin["inverseBindMatrices"]);
  for (const Item& animation : root["animations"].items()) {
    const Item samplers = animation["samplers"];
    for (const Item& sampler : samplers.items()) reserve(sampler["input"]);
    for (const Item& channel : animation["channels"].items())
      for (const char* part : {"input", "output"}) reserve(samplers.at(channel["sampler"].index())[part]);
  }
}

}  // namespace meshkiln::gltf
