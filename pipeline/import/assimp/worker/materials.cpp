#include <fmt/core.h>

#include <iterator>
#include <map>

#include "pipeline/import/assimp/worker/worker.hpp"

namespace meshkiln::worker {
namespace {

struct MapSource {
  TextureMap ClassicSurface::*map;
  aiTextureType type;
};

constexpr MapSource kMapSources[] = {
    {&ClassicSurface::diffuseMap, aiTextureType_BASE_COLOR},
    {&ClassicSurface::diffuseMap, aiTextureType_DIFFUSE},
    {&ClassicSurface::opacityMap, aiTextureType_OPACITY},
    {&ClassicSurface::emissiveMap, aiTextureType_EMISSIVE},
    {&ClassicSurface::normalMap, aiTextureType_NORMALS},
    {&ClassicSurface::normalMap, aiTextureType_HEIGHT},
    {&ClassicSurface::metallicMap, aiTextureType_METALNESS},
    {&ClassicSurface::roughnessMap, aiTextureType_DIFFUSE_ROUGHNESS},
};

/// An embedded image is a file's bytes, or else BGRA pixels, which a header makes a TGA file.
SharedBytes encodedBytesOf(const aiTexture& texture) {
  const auto* data = reinterpret_cast<const uint8_t*>(texture.pcData);
  if (texture.mHeight == 0) return {{data, texture.mWidth}};
  constexpr uint8_t kTrueColor = 2, kTopDownWithAlpha = 0x28;
  std::vector<uint8_t> file = {0, 0, kTrueColor, 0, 0, 0, 0, 0, 0, 0, 0, 0};
  for (const unsigned side : {texture.mWidth, texture.mHeight})
    for (const int shift : {0, 8}) file.push_back(static_cast<uint8_t>(side >> shift));
  file.push_back(32);
  file.push_back(kTopDownWithAlpha);
  std::copy_n(data, size_t{4} * texture.mWidth * texture.mHeight, std::back_inserter(file));
  return share(std::move(file));
}

g3::Wrap wrapOf(const aiMaterial& material, const char* key, unsigned type, unsigned index) {
  int mode = aiTextureMapMode_Wrap;
  material.Get(key, type, index, mode);
  if (mode == aiTextureMapMode_Mirror) return g3::Wrap::Mirror;
  return mode == aiTextureMapMode_Wrap ? g3::Wrap::Repeat : g3::Wrap::Clamp;
}

class MaterialConverter {
 public:
  MaterialConverter(const aiScene& scene, WorkerReply& reply, ImportContext& context)
      : scene_(scene), images_(reply.images), context_(context) {}

  ClassicSurface convert(const aiMaterial& material, bool hasVertexColors) {
    const auto color = [&](const char* key, unsigned type, unsigned index, vec3f fallback) {
      aiColor4D value;
      if (material.Get(key, type, index, value) != aiReturn_SUCCESS) return fallback;
      return linearFromSrgb({value.r, value.g, value.b});
    };
    ClassicSurface surface;
    const std::string name = textOf(material.GetName());
    // Readers make up a material for a mesh that has none, some of them white or glowing.
    const bool isMadeUp = name == AI_DEFAULT_MATERIAL_NAME || name == "%%%DEFAULT";
    if (!name.empty() && !isMadeUp) surface.emissive = color(AI_MATKEY_COLOR_EMISSIVE, {});
    if (!isMadeUp) surface.diffuse = color(AI_MATKEY_COLOR_DIFFUSE, surface.diffuse);
    surface.specular = color(AI_MATKEY_COLOR_SPECULAR, {});
    material.Get(AI_MATKEY_SHININESS, surface.shininess);
    material.Get(AI_MATKEY_OPACITY, surface.opacity);
    material.Get(AI_MATKEY_METALLIC_FACTOR, surface.metallic);
    if (float value = 0; material.Get(AI_MATKEY_ROUGHNESS_FACTOR, value) == aiReturn_SUCCESS && value > 0 && value < 1)
      surface.roughness = value;
    for (const auto& [map, type] : kMapSources)
      if ((surface.*map).image == kNone) surface.*map = mapOf(material, type);
    whitenGrey(surface, hasVertexColors);
    if (surface.emissiveMap.image != kNone) surface.emissive = {1, 1, 1};
    if (surface.opacityMap.image != kNone) surface.opacity = 1;
    if (surface.opacity == 0 && (extensionOf(context_.path) == ".dae" || extensionOf(context_.path) == ".zae")) {
      surface.opacity = 1;
      context_.findings.add(Code::FEATURE_DROPPED, "/materials",
                            "an opacity of 0 is read as 1, since many Collada exporters write it inverted");
    }
    return surface;
  }

 private:
  TextureMap mapOf(const aiMaterial& material, aiTextureType type) {
    aiString path;
    if (material.Get(AI_MATKEY_TEXTURE(type, 0), path) != aiReturn_SUCCESS || path.length == 0) return {};
    const auto [entry, isNew] = imageIndices_.try_emplace(textOf(path), images_.size());
    if (const aiTexture* embedded = scene_.GetEmbeddedTexture(path.C_Str()); isNew && embedded != nullptr)
      images_.push_back({entry->first, fmt::format("/images/{}", images_.size()), encodedBytesOf(*embedded)});
    else if (isNew)
      images_.push_back(readImageFile(entry->first, images_.size(), context_));
    TextureMap map{
        entry->second,
        {wrapOf(material, AI_MATKEY_MAPPINGMODE_U(type, 0)), wrapOf(material, AI_MATKEY_MAPPINGMODE_V(type, 0))}};
    int set = 0;
    material.Get(AI_MATKEY_UVWSRC(type, 0), set);
    map.sampling.uvSet = set == 1 ? 1 : 0;
    if (aiUVTransform uv; material.Get(AI_MATKEY_UVTRANSFORM(type, 0), uv) == aiReturn_SUCCESS)
      setUvTransform(map.sampling, {uv.mScaling.x, uv.mScaling.y}, uv.mRotation,
                     {uv.mTranslation.x, uv.mTranslation.y});
    return map;
  }

  const aiScene& scene_;
  std::vector<EncodedImage>& images_;
  ImportContext& context_;
  std::map<std::string, int> imageIndices_;
};

}  // namespace

void convertMaterials(const aiScene& scene, WorkerReply& reply, ImportContext& context) {
  std::map<int, std::vector<Primitive*>> users;
  for (Mesh& mesh : reply.document.meshes)
    for (Primitive& primitive : mesh.primitives) users[primitive.material].push_back(&primitive);
  MaterialConverter converter(scene, reply, context);
  for (const auto& [source, primitives] : users) {
    if (static_cast<unsigned>(source) >= scene.mNumMaterials)
      context.refuse(Code::MODEL_INVALID, "/materials", "a mesh names a material that does not exist");
    const aiMaterial& material = *scene.mMaterials[source];
    const bool hasColors = std::ranges::none_of(primitives, [](const Primitive* user) { return user->colors.empty(); });
    ClassicSurface surface = converter.convert(material, hasColors);
    for (Primitive* primitive : primitives) {
      primitive->material = static_cast<int>(reply.materials.size());
      if (primitive->uvs[1].empty())
        for (const MapSource& map : kMapSources) (surface.*map.map).sampling.uvSet = 0;
    }
    reply.materials.push_back({textOf(material.GetName()), surface});
  }
}

}  // namespace meshkiln::worker
