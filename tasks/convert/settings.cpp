#include "tasks/convert/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text/byte_size.hpp"
#include "pipeline/emit/cpp_text.hpp"
#include "tasks/options/color.hpp"
#include "tasks/options/import_options.hpp"

namespace meshkiln {
namespace {

Option namespaceOption(ConvertSettings& settings) {
  return textOption("namespace", "NAME", "The header's C++ namespace (default: the model's file name)",
                    [&settings](const std::string& text) {
                      if (!isNamespace(text)) throw callError(fmt::format("\"{}\" cannot name a C++ namespace", text));
                      settings.header.cppNamespace = text;
                    });
}

Option strictOption(ConvertSettings& settings) {
  return flagOption("strict",
                    "Fail instead of changing the model to meet a limit, or leaving out what the output cannot hold",
                    settings.strict);
}

Option vertexFormatOption(ConvertSettings& settings) {
  return choiceOption<bool>("vertex-format", "For ShapoGFX: vertices of 36 or 16 bytes (default: float)",
                            settings.header.packedVertices, {{"float", false}, {"packed", true}});
}

Option animatedOption(ConvertSettings& settings) {
  return flagOption("animated", "For ShapoGFX: keep clips, skins and morphs, and add a Player", settings.isAnimated);
}

/// glTF's codecs go by the same flag as the pixel formats of headers and blobs.
Option withImageCodecs(Option format, ConvertSettings& settings) {
  const std::map<std::string, ImageCodec> codecs = {
      {"png", ImageCodec::Png}, {"jpeg", ImageCodec::Jpeg}, {"webp", ImageCodec::WebP}};
  for (const auto& [name, codec] : codecs) format.choices.push_back(name);
  format.set = [&settings, codecs, choices = format.choices, setFormat = format.set](const std::string& text) {
    parseChoice(text, choices);
    settings.imageCodec = codecs.contains(text) ? std::optional(codecs.at(text)) : std::nullopt;
    settings.textureFormat.reset();
    if (!settings.imageCodec) setFormat(text);
  };
  return format;
}

Options textureOptions(ConvertSettings& settings, std::vector<std::pair<std::string, TextureFormat>> moreFormats,
                       std::string formatHelp) {
  moreFormats.insert(moreFormats.begin(), {{"auto", TextureFormat::Auto},
                                           {"rgb565_swapped", TextureFormat::Rgb565Swapped},
                                           {"rgb565be", TextureFormat::Rgb565Swapped},
                                           {"rgb565", TextureFormat::Rgb565},
                                           {"argb4444", TextureFormat::Argb4444},
                                           {"rgb444", TextureFormat::Rgb444},
                                           {"gray1", TextureFormat::Gray1}});
  Option format = choiceOption("texformat", std::move(formatHelp), settings.textureFormat, std::move(moreFormats));
  format.valueName = "FORMAT";
  return {
      std::move(format),
      choiceOption<Dither>("dither", "How colours are rounded to fewer bits (default: none)", settings.dither,
                           {{"none", Dither::None}, {"diffusion", Dither::Diffusion}, {"pattern", Dither::Pattern}}),
      textOption("key-color", "COLOR", "Make this colour of the textures transparent, such as #ff00ff or magenta",
                 [&settings](const std::string& text) { settings.shape.keyColor = parseRgb(text); }),
      integerOption("max-texture-size", "Shrink textures to at most this many pixels a side; 0 is unlimited",
                    settings.shape.images.maxSide, 0, 65536),
  };
}

Options depfileOptions(ConvertSettings& settings) {
  return {
      pathOption("depfile", "FILE", "Also write the files that were read, as a rule for Make or Ninja",
                 settings.depfile),
      pathOption("depfile-target", "FILE", "The target of that rule (default: the output)", settings.depfileTarget)};
}

Options sizeOptions(ConvertSettings& settings) {
  Option clip = textOption("clip", "NAME|INDEX", "Keep this clip; may be repeated (default: all)",
                           [&settings](const std::string& text) { settings.clips.push_back(text); });
  clip.repeatable = true;
  return {
      flagOption("compact", "Weld, prune, merge primitives, reorder, reduce keys, quantise and use 16-bit textures",
                 settings.compact),
      flagOption("no-textures", "Drop textures, and give materials their average colours", settings.shape.dropTextures),
      std::move(clip),
      flagOption("no-clips", "Drop all clips", settings.noClips),
      textOption("fit", "SIZE", "Search for the best-looking result within this much flash, such as 150K",
                 [&settings](const std::string& text) { settings.fit.bytes = parseByteSize(text); }),
      numberOption("min-psnr", "DB", "With --fit: fail if the result is farther from the source (default: 24)",
                   settings.fit.minPsnr, 0, 100),
      textOption("display", "WIDTHxHEIGHT", "With --fit: judge the look on a screen of this size",
                 [&settings](const std::string& text) {
                   const std::vector<std::string_view> sides = splitAt(text, 'x');
                   if (sides.size() != 2) throw callError('"' + text + "\" is not a size such as 240x240");
                   settings.fit.displaySide =
                       static_cast<int>(std::min(parseInteger(sides[0], 16, 4096), parseInteger(sides[1], 16, 4096)));
                 }),
      integerOption("fit-vertices", "Simplify until the model has at most this many vertices", settings.fit.vertices, 3,
                    INT32_MAX),
      integerOption("fit-triangles", "Simplify until the model has at most this many triangles", settings.fit.triangles,
                    1, INT32_MAX),
      pathOption("fit-picture", "FILE.png", "With --fit: draw the source above the result", settings.fit.picture),
  };
}

Options passOptions(ConvertSettings& settings) {
  ShapeSettings& shape = settings.shape;
  return {
      switchOption("weld", "Join equal vertices", settings.weld),
      switchOption("prune", "Drop objects and vertices that are never drawn", settings.prune),
      switchOption("prune-attributes", "Drop uvs, tangents and colours that no material reads",
                   settings.pruneAttributes),
      choiceOption<MergeMode>(
          "merge", "Join a mesh's primitives by material, or also the meshes of nodes that move as one", settings.merge,
          {{"off", MergeMode::None}, {"primitives", MergeMode::Primitives}, {"nodes", MergeMode::Nodes}}),
      switchOption("cache-order", "Order triangles and vertices for a vertex cache", settings.cacheOrder),
      choiceOption<NormalMode>("normals", "Keep normals, make the missing ones, remake all, or drop them",
                               settings.normals,
                               {{"keep", NormalMode::Keep},
                                {"missing", NormalMode::Missing},
                                {"smooth", NormalMode::Smooth},
                                {"flat", NormalMode::Flat},
                                {"drop", NormalMode::Drop}}),
      choiceOption<TangentMode>(
          "tangents", "Keep tangents, make the missing ones, or drop them", shape.tangents,
          {{"keep", TangentMode::Keep}, {"missing", TangentMode::Generate}, {"drop", TangentMode::Drop}}),
      numberOption("simplify", "RATIO", "Aim for this share of the triangles", shape.simplifyRatio, 0, 1),
      numberOption("simplify-error", "SHARE",
                   "Stop before the surface moves by more of the model's size (default: 0.01)", shape.simplifyError, 0,
                   1),
      integerOption("lods", "Add up to this many levels of detail, each half the one before", shape.lods, 0, 16),
      switchOption("reduce-keys", "Drop keys that interpolation gives back within --motion-error", settings.reduceKeys),
  };
}

Options quantizationOptions(ConvertSettings& settings) {
  Quantization& quantization = settings.quantization;
  return {
      switchOption("quantize", "Round numbers and pack them into as few bits as they need", settings.quantize),
      switchOption("pack-indices",
                   "Store indices in as few bits as they need (default: as --quantize; in a header, only where --fit "
                   "gains by it)",
                   settings.packIndices),
      numberOption("position-error", "SHARE", "How far rounding may move a vertex, in model sizes (default: 0.0001)",
                   quantization.positionError, 1e-7, 0.1),
      numberOption("motion-error", "SHARE", "The same for rounding and for dropping keys (default: 0.001)",
                   quantization.motionError, 1e-7, 0.1),
      numberOption("texel-error", "TEXELS", "How far rounding may move a uv (default: 0.25)", quantization.texelError,
                   1e-3, 16),
      integerOption("normal-bits", "For each of a normal's or tangent's two numbers (default: 8)",
                    quantization.normalBits, 3, 16),
      integerOption("color-bits", "For each channel of a vertex colour (default: 8)", quantization.colorBits, 2, 16),
      integerOption("weight-bits", "For a joint's weight (default: 7)", quantization.weightBits, 2, 16),
  };
}

Options engineOptions(ConvertSettings& settings) {
  ShapeSettings& shape = settings.shape;
  return {
      integerOption("max-vertices", "Split primitives that have more (a header's own limit: 65535)", shape.maxVertices,
                    3, INT32_MAX),
      integerOption("max-indices", "Split primitives that have more (a header's own limit: 65535)", shape.maxIndices, 3,
                    INT32_MAX),
      integerOption("max-depth", "Flatten a header's tree of nodes below this level (default: 16)",
                    settings.header.maxDepth, 5, 1000),
      integerOption("max-influences", "Keep each vertex's heaviest joints", shape.maxInfluences, 1, 65535),
      integerOption("max-joints-per-draw", "Split larger skins into draws with their own joints",
                    shape.maxJointsPerDraw, 1, 65535),
      textOption("vertex-layout", "FIELD:TYPE,...",
                 "For a GPU: the interleaved vertex, such as position:f32,normal:snorm8,uv0:f16",
                 [&settings](const std::string& text) { settings.vertexLayout = parseVertexLayout(text); }),
      switchOption("mips", "Store each texture's smaller levels (on for a GPU)", settings.mipLevels),
      switchOption("power-of-two", "Resize textures to powers of two (on for ShapoGFX)", settings.powerOfTwo),
      strictOption(settings),
      flagOption("left-handed", "Mirror Z and reverse triangles, as for Direct3D", shape.leftHanded),
      flagOption("row-major", "Store matrices transposed", settings.rowMajor),
      flagOption("flip-v", "Count v up from the bottom of an image, as for OpenGL", shape.flipV),
  };
}

}  // namespace

VertexLayout parseVertexLayout(std::string_view text) {
  const std::vector<std::string> semantics = {"position", "normal", "tangent", "uv0",
                                              "uv1",      "color",  "joints",  "weights"};  // By g3::Semantic.
  const std::vector<std::string> types = {"f32", "f16",    "snorm16", "unorm16",
                                          "u16", "snorm8", "unorm8",  "u8"};  // By g3::FieldType.
  VertexLayout layout;
  for (const std::string_view field : splitAt(text, ',')) {
    const std::vector<std::string_view> parts = splitAt(field, ':');
    const auto semantic = static_cast<g3::Semantic>(parseChoice(parts[0], semantics));
    if (parts.size() > 2 || std::ranges::count(layout.fields, semantic, &VertexField::semantic) > 0)
      throw callError(fmt::format("\"{}\" is not of the form FIELD:TYPE, or comes twice", field));
    const auto type = static_cast<g3::FieldType>(parseChoice(parts.size() == 2                  ? parts[1]
                                                             : semantic == g3::Semantic::Joints ? "u16"
                                                                                                : "f32",
                                                             types));
    if ((semantic == g3::Semantic::Joints) != (type == g3::FieldType::Uint8 || type == g3::FieldType::Uint16))
      throw callError("joints take u8 or u16, and no other field does");
    layout.fields.push_back({semantic, type});
  }
  const auto has = [&](g3::Semantic semantic) {
    return std::ranges::count(layout.fields, semantic, &VertexField::semantic) > 0;
  };
  if (!has(g3::Semantic::Position) || has(g3::Semantic::Joints) != has(g3::Semantic::Weights))
    throw callError("a vertex needs a position, and has joints and weights together or neither");
  return layout;
}

Options convertOptions(ConvertSettings& settings) {
  Options options{
      positional(pathsOption("model", "MODEL", "Models, or folders to search for them", settings.inputs)),
      outputOption("A .hpp header, a .mkb blob, a .glb or .gltf, or a posed .obj; with {model} for several",
                   settings.output),
      namespaceOption(settings),
      choiceOption<Target>("target", "What will draw a header or a blob (default: meshkiln)", settings.target,
                           {{"meshkiln", Target::Meshkiln}, {"shapogfx", Target::ShapoGfx}, {"gpu", Target::Gpu}}),
      vertexFormatOption(settings),
      animatedOption(settings),
      choiceOption<MeshCompression>(
          "compress", "For glTF: compress geometry, and with meshopt clips too", settings.compression,
          {{"none", MeshCompression::None}, {"meshopt", MeshCompression::Meshopt}, {"draco", MeshCompression::Draco}}),
      integerOption("texture-quality", "For --texformat jpeg and webp (default: 85)", settings.imageQuality, 1, 100),
  };
  append(options, poseOptions(settings.pose));
  append(options, sizeOptions(settings));
  Options textures = textureOptions(settings,
                                    {{"lossless", TextureFormat::Lossless},
                                     {"smallest", TextureFormat::Smallest},
                                     {"rgba8888", TextureFormat::Rgba8888},
                                     {"rgb888", TextureFormat::Rgb888},
                                     {"bc1", TextureFormat::Bc1},
                                     {"bc3", TextureFormat::Bc3},
                                     {"bc5", TextureFormat::Bc5},
                                     {"blocks", TextureFormat::Blocks},
                                     {"source", TextureFormat::Source}},
                                    "lossless (default), auto (16 bits), smallest (4 bits if opaque), blocks (BC1, BC3 "
                                    "or BC5 by use), source (the file's bytes), rgba8888, rgb888, "
                                    "rgb565, rgb565_swapped, argb4444, rgb444, gray1, bc1, bc3 or bc5; for glTF, "
                                    "source (default), png, jpeg or webp");
  textures[0] = withImageCodecs(textures[0], settings);
  append(options, std::move(textures));
  append(options, passOptions(settings));
  append(options, quantizationOptions(settings));
  append(options, engineOptions(settings));
  append(options, depfileOptions(settings));
  append(options, importOptions(settings.import));
  return options;
}

Options gltf2cppOptions(ConvertSettings& settings) {
  settings.target = Target::ShapoGfx;
  settings.inputs.resize(1);
  Options options{positional(pathOption("input", "INPUT", "The model to convert", settings.inputs[0])),
                  positional(pathOption("output", "OUTPUT", "The header to write", settings.output)),
                  namespaceOption(settings), vertexFormatOption(settings), animatedOption(settings)};
  append(options, textureOptions(settings, {},
                                 "auto (default: argb4444 where alpha is used, else rgb565_swapped), rgb565_swapped, "
                                 "rgb565, argb4444, rgb444 or gray1"));
  options.push_back({"no-resize-pot", "",
                     "Leave textures whose sides are not powers of two as they are, with a warning", ValueKind::Flag,
                     [&settings](const std::string& text) { settings.powerOfTwo = text != "true"; }});
  options.push_back(strictOption(settings));
  append(options, depfileOptions(settings));
  append(options, importOptions(settings.import));
  return options;
}

}  // namespace meshkiln
