#include "pipeline/import/gltf/check/schema.hpp"

#include <algorithm>
#include <cassert>
#include <numbers>

namespace meshkiln::gltf {
namespace {

using Key = std::string_view;

constexpr double kLargestWhole = 9007199254740991.0;  // 2^53 - 1, as in JavaScript.

Property flag(Key key) { return {key, Shape::Flag}; }
Property whole(Key key, double low = 0) { return Property{key, Shape::Whole}.within(low, kLargestWhole); }
Property number(Key key) { return {key, Shape::Number}; }
Property fraction(Key key) { return number(key).within(0, 1); }
Property text(Key key) { return {key, Shape::Text}; }
Property reference(Key key, Key array) { return {key, Shape::Reference, array}; }
Property references(Key key, Key array) { return {key, Shape::References, array}; }
Property object(Key key, Key kind) { return {key, Shape::Object, kind}; }
Property objects(Key key, Key kind) { return Property{key, Shape::Objects, kind}.required(); }
Property collection(Key key, Key kind) { return {key, Shape::Collection, kind}; }
Property numbers(Key key, size_t length = 0) { return {.key = key, .shape = Shape::Numbers, .length = length}; }
Property color(Key key, size_t channels = 3) { return numbers(key, channels).within(0, 1); }
Property texture(Key key) { return object(key, "textureInfo"); }
Property attributes() { return Property{"attributes", Shape::Attributes, "/accessors"}.required(); }
Property name() { return text("name"); }

std::vector<ObjectKind> dataKinds() {
  return {
      {"root",
       {{"extensionsUsed", Shape::Texts},
        Property{"extensionsRequired", Shape::Texts}.needs("extensionsUsed"),
        object("asset", "asset").required(),
        collection("accessors", "accessor"),
        collection("animations", "animation"),
        collection("buffers", "buffer"),
        collection("bufferViews", "bufferView"),
        collection("cameras", "camera"),
        collection("images", "image"),
        collection("materials", "material"),
        collection("meshes", "mesh"),
        collection("nodes", "node"),
        collection("samplers", "sampler"),
        reference("scene", "/scenes"),
        collection("scenes", "scene"),
        collection("skins", "skin"),
        collection("textures", "texture")}},
      {"asset", {text("copyright"), text("generator"), text("version").required(), text("minVersion")}},
      {"buffer", {name(), text("uri"), whole("byteLength", 1).required()}},
      {"bufferView",
       {name(), reference("buffer", "/buffers").required(), whole("byteOffset"), whole("byteLength", 1).required(),
        whole("byteStride").within(4, 252), whole("target").oneOf("34962 34963")}},
      {"accessor",
       {name(),
        reference("bufferView", "/bufferViews"),
        whole("byteOffset").needs("bufferView"),
        whole("componentType").oneOf("5120 5121 5122 5123 5125 5126").required(),
        flag("normalized"),
        whole("count", 1).required(),
        text("type").oneOf("SCALAR VEC2 VEC3 VEC4 MAT2 MAT3 MAT4").required(),
        {"max", Shape::Custom},
        {"min", Shape::Custom},
        object("sparse", "sparse")}},
      {"sparse",
       {whole("count", 1).required(), object("indices", "sparseIndices").required(),
        object("values", "sparseValues").required()}},
      {"sparseIndices",
       {reference("bufferView", "/bufferViews").required(), whole("byteOffset"),
        whole("componentType").oneOf("5121 5123 5125").required()}},
      {"sparseValues", {reference("bufferView", "/bufferViews").required(), whole("byteOffset")}},
      {"mesh", {name(), objects("primitives", "primitive"), numbers("weights")}},
      {"primitive",
       {attributes(),
        reference("indices", "/accessors"),
        reference("material", "/materials"),
        whole("mode").within(0, 6),
        {"targets", Shape::AttributeSets, "/accessors"}}},
  };
}

std::vector<ObjectKind> sceneKinds() {
  return {
      {"scene", {name(), references("nodes", "/nodes")}},
      {"node",
       {name(), reference("camera", "/cameras"), references("children", "/nodes"), reference("mesh", "/meshes"),
        reference("skin", "/skins").needs("mesh"), numbers("matrix", 16), numbers("rotation", 4).within(-1, 1),
        numbers("scale", 3), numbers("translation", 3), numbers("weights").needs("mesh")}},
      {"skin",
       {name(), reference("inverseBindMatrices", "/accessors"), reference("skeleton", "/nodes"),
        references("joints", "/nodes").required()}},
      {"camera",
       {name(), text("type").oneOf("orthographic perspective").required(), object("orthographic", "orthographic"),
        object("perspective", "perspective")}},
      {"orthographic",
       {number("xmag").required(), number("ymag").required(), number("zfar").above(0).required(),
        number("znear").atLeast(0).required()}},
      {"perspective",
       {number("aspectRatio").above(0), number("yfov").above(0).required(), number("zfar").above(0),
        number("znear").above(0).required()}},
      {"light",
       {name(), color("color"), number("intensity").atLeast(0), object("spot", "spot"),
        text("type").oneOf("directional point spot").required(), number("range").above(0)}},
      {"spot",
       {number("innerConeAngle").within(0, std::numbers::pi_v<float> / 2),
        number("outerConeAngle").within(0, std::numbers::pi_v<float> / 2).above(0)}},
      {"animation", {name(), objects("channels", "channel"), objects("samplers", "animationSampler")}},
      {"channel", {reference("sampler", "samplers").required(), object("target", "channelTarget").required()}},
      {"channelTarget",
       {reference("node", "/nodes"), text("path").oneOf("translation rotation scale weights pointer").required()}},
      {"animationSampler",
       {reference("input", "/accessors").required(), text("interpolation").oneOf("LINEAR STEP CUBICSPLINE"),
        reference("output", "/accessors").required()}},
  };
}

std::vector<ObjectKind> materialKinds() {
  const Property index = reference("index", "/textures").required();
  return {
      {"material",
       {name(), object("pbrMetallicRoughness", "pbr"), object("normalTexture", "normalTextureInfo"),
        object("occlusionTexture", "occlusionTextureInfo"), texture("emissiveTexture"), color("emissiveFactor"),
        text("alphaMode").oneOf("OPAQUE MASK BLEND"), number("alphaCutoff").atLeast(0), flag("doubleSided")}},
      {"pbr",
       {color("baseColorFactor", 4), texture("baseColorTexture"), fraction("metallicFactor"),
        fraction("roughnessFactor"), texture("metallicRoughnessTexture")}},
      {"textureInfo", {index, whole("texCoord")}},
      {"normalTextureInfo", {index, whole("texCoord"), number("scale")}},
      {"occlusionTextureInfo", {index, whole("texCoord"), fraction("strength")}},
      {"texture", {name(), reference("sampler", "/samplers"), reference("source", "/images")}},
      {"sampler",
       {name(), whole("magFilter").oneOf("9728 9729"), whole("minFilter").oneOf("9728 9729 9984 9985 9986 9987"),
        whole("wrapS").oneOf("33071 33648 10497"), whole("wrapT").oneOf("33071 33648 10497")}},
      {"image", {name(), text("uri"), text("mimeType"), reference("bufferView", "/bufferViews").needs("mimeType")}},
      {"variant", {name().required()}},
      {"variantMapping",
       {name(), references("variants", "/extensions/KHR_materials_variants/variants").required(),
        reference("material", "/materials").required()}},
  };
}

std::vector<ExtensionKind> materialExtensions() {
  using enum ExtensionTrait;
  return {
      {"KHR_materials_anisotropy",
       "material",
       {fraction("anisotropyStrength"), number("anisotropyRotation"), texture("anisotropyTexture")}},
      {"KHR_materials_clearcoat",
       "material",
       {fraction("clearcoatFactor"), texture("clearcoatTexture"), fraction("clearcoatRoughnessFactor"),
        texture("clearcoatRoughnessTexture"), object("clearcoatNormalTexture", "normalTextureInfo")}},
      {"KHR_materials_diffuse_transmission",
       "material",
       {fraction("diffuseTransmissionFactor"), texture("diffuseTransmissionTexture"),
        color("diffuseTransmissionColorFactor"), texture("diffuseTransmissionColorTexture")}},
      {"KHR_materials_dispersion", "material", {number("dispersion").atLeast(0)}},
      {"KHR_materials_emissive_strength", "material", {number("emissiveStrength").atLeast(0)}},
      {"KHR_materials_ior", "material", {number("ior").atLeast(0)}},
      {"KHR_materials_iridescence",
       "material",
       {fraction("iridescenceFactor"), texture("iridescenceTexture"), number("iridescenceIor").atLeast(1),
        number("iridescenceThicknessMinimum").atLeast(0), number("iridescenceThicknessMaximum").atLeast(0),
        texture("iridescenceThicknessTexture")}},
      {"KHR_materials_pbrSpecularGlossiness",
       "material",
       {color("diffuseFactor", 4), texture("diffuseTexture"), color("specularFactor"), fraction("glossinessFactor"),
        texture("specularGlossinessTexture")},
       StandsAlone},
      {"KHR_materials_sheen",
       "material",
       {color("sheenColorFactor"), texture("sheenColorTexture"), fraction("sheenRoughnessFactor"),
        texture("sheenRoughnessTexture")}},
      {"KHR_materials_specular",
       "material",
       {fraction("specularFactor"), texture("specularTexture"), numbers("specularColorFactor", 3).atLeast(0),
        texture("specularColorTexture")}},
      {"KHR_materials_transmission", "material", {fraction("transmissionFactor"), texture("transmissionTexture")}},
      {"KHR_materials_unlit", "material", {}, StandsAlone},
      {"KHR_materials_volume",
       "material",
       {number("thicknessFactor").atLeast(0), texture("thicknessTexture"), number("attenuationDistance").above(0),
        color("attenuationColor")}},
  };
}

std::vector<Property> meshopt(Key filters) {
  return {reference("buffer", "/buffers").required(),
          whole("byteOffset"),
          whole("byteLength", 1).required(),
          whole("byteStride").within(1, 256).required(),
          whole("count", 1).required(),
          text("mode").oneOf("ATTRIBUTES TRIANGLES INDICES").required(),
          text("filter").oneOf(filters)};
}

std::vector<ExtensionKind> otherExtensions() {
  const std::vector<Property> transform = {numbers("offset", 2), number("rotation"), numbers("scale", 2),
                                           whole("texCoord")};
  return {
      {"CESIUM_RTC", "root", {numbers("center", 3)}},
      {"EXT_mesh_gpu_instancing", "node", {attributes()}},
      {"EXT_meshopt_compression", "buffer", {flag("fallback")}},
      {"EXT_meshopt_compression", "bufferView", meshopt("NONE OCTAHEDRAL QUATERNION EXPONENTIAL")},
      {"KHR_meshopt_compression", "buffer", {flag("fallback")}},
      {"KHR_meshopt_compression", "bufferView", meshopt("NONE OCTAHEDRAL QUATERNION EXPONENTIAL COLOR")},
      {"EXT_texture_webp", "texture", {reference("source", "/images")}},
      {"KHR_animation_pointer", "channelTarget", {text("pointer").required()}},
      {"KHR_draco_mesh_compression",
       "primitive",
       {reference("bufferView", "/bufferViews").required(), Property{"attributes", Shape::Attributes}.required()}},
      {"KHR_lights_punctual", "root", {objects("lights", "light")}},
      {"KHR_lights_punctual", "node", {reference("light", "/extensions/KHR_lights_punctual/lights").required()}},
      {"KHR_materials_variants", "root", {objects("variants", "variant")}},
      {"KHR_materials_variants", "primitive", {objects("mappings", "variantMapping")}},
      {"KHR_mesh_quantization"},
      {"KHR_node_visibility", "node", {flag("visible")}},
      {"KHR_texture_basisu", "texture", {reference("source", "/images")}},
      {"KHR_texture_transform", "textureInfo", transform},
      {"KHR_texture_transform", "normalTextureInfo", transform},
      {"KHR_texture_transform", "occlusionTextureInfo", transform},
      {"MSFT_texture_dds", "texture", {reference("source", "/images")}},
  };
}

template <class Entry>
std::vector<Entry> joined(std::vector<Entry> first, const std::vector<Entry>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

const ObjectKind& objectKind(std::string_view kindName) {
  static const std::vector<ObjectKind> kKinds = joined(joined(sceneKinds(), dataKinds()), materialKinds());
  const auto found = std::ranges::find(kKinds, kindName, &ObjectKind::name);
  assert(found != kKinds.end());
  return *found;
}

std::span<const ExtensionKind> extensionKinds() {
  static const std::vector<ExtensionKind> kKinds = joined(materialExtensions(), otherExtensions());
  return kKinds;
}

const ExtensionKind* findExtension(std::string_view extensionName) {
  const auto found = std::ranges::find(extensionKinds(), extensionName, &ExtensionKind::name);
  return found == extensionKinds().end() ? nullptr : &*found;
}

}  // namespace meshkiln::gltf
