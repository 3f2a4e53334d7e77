// Each struct is taken apart by name, so that a new member does not compile until it is added or passed over here.
#include <fmt/core.h>

#include <type_traits>

#include "base/file/checksum.hpp"
#include "tasks/render/output_naming.hpp"

namespace meshkiln {
namespace {

/// Writes values down, so that different ones read differently.
class Digest {
 public:
  template <class... Values>
  void add(const Values&... values) {
    (addOne(values), ...);
  }

  std::string checksum() const { return checksumOf(asBytes(text_)); }

 private:
  /// For numbers, and for structs of them with no padding.
  template <class Value>
  void addOne(const Value& value) {
    static_assert(std::is_trivially_copyable_v<Value>);
    text_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  template <class Value>
  void addOne(const std::optional<Value>& value) {
    add(value.has_value());
    if (value) add(*value);
  }
  template <class Value>
  void addOne(const std::vector<Value>& values) {
    add(values.size());
    for (const Value& value : values) add(value);
  }
  template <class Value>
  void addOne(const std::map<std::string, Value>& values) {
    add(std::vector<std::pair<std::string, Value>>(values.begin(), values.end()));
  }
  template <class First, class Second>
  void addOne(const std::pair<First, Second>& pair) {
    add(pair.first, pair.second);
  }
  void addOne(float number) { addOne<float>(number + 0.0f); }  // Which makes -0 into 0.
  void addOne(const std::string& text) { text_ += fmt::format("{}:{}", text.size(), text); }
  /// A file goes by its contents, and a folder by where it is.
  void addOne(const std::filesystem::path& path) {
    std::error_code ignored;
    add(is_directory(path, ignored) ? canonical(path, ignored).string() : checksumOfFile(path));
  }
  void addOne(const g3::Lens& lens) {
    add(lens.orthographic, lens.fovY, lens.halfHeight, lens.aspect, lens.zNear, lens.zFar);
  }
  void addOne(const Viewpoint& view) {
    add(view.name, view.heading, view.distance, view.lightTurn, view.camera.has_value());
    if (view.camera) add(view.camera->orientation, view.camera->eye, view.camera->lens, view.camera->lightTurn);
  }
  void addOne(const PassOutput& output) { add(output.pass, output.format, output.onSheet); }

  std::string text_;
};

void digestFrame(const render::Settings& frame, Digest& digest) {
  const auto& [width, height, samples, supersample, anisotropy, background, environment, studio, lightsFollowCamera,
               lightTurn, tameLamps, trace, shadows, ambientOcclusion, ground, toneMap, exposure, fog, edges, rgb565,
               bounds, timeStages] = frame;
  digest.add(width, height, samples, supersample, anisotropy, background, studio, lightsFollowCamera, lightTurn,
             tameLamps, trace, shadows, ambientOcclusion, ground, toneMap, exposure, fog, edges, rgb565);
}

void digestAppearance(const AppearanceSettings& appearance, Digest& digest) {
  const auto& [pose, variant, camera, hide, only, color, look, skeleton, follow] = appearance;
  digest.add(pose.animation, pose.time, pose.scene, variant, camera, hide, only, color, skeleton, follow);
  const auto [mode, culling, wireframe, onTop, lineWidth, pointSize] = styleOf(look, -1);
  digest.add(look.environment, mode, culling, wireframe, onTop, lineWidth, pointSize);
}

void digestCamera(const CameraSettings& camera, Digest& digest) {
  const auto& [eye, lookAt, fov, orthographic, heading, margin, distance, pixelsPerMetre, framesAll, views] = camera;
  digest.add(eye, lookAt, fov, orthographic, heading.azimuth, heading.elevation, margin, distance, pixelsPerMetre,
             framesAll);
  const auto& [kind, count, listed, elevation, seed, randomLights] = views;
  digest.add(kind, count, listed, seed, randomLights, kind == ViewsSettings::Kind::Random ? elevation : std::nullopt);
}

void digestImport(const ImportSettings& import, Digest& digest) {
  const auto& [searchPaths, inputFolders, limits, allowMissingTextures, usualMaterialsOnly, texturesWanted,
               alphaMapsOnly, keepImageFiles, maxTextureSide, makeTangents, up, unitScale, tickRate, upOfFormat,
               unitScaleOfFormat, motions, retargeting, boneMap, physics, expressions, ikIterations] = import;
  digest.add(searchPaths, allowMissingTextures, maxTextureSide, makeTangents, up, unitScale, tickRate, upOfFormat,
             unitScaleOfFormat, motions, retargeting, boneMap, physics, expressions, ikIterations);
}

}  // namespace

std::string digestOf(const RenderSettings& settings, const render::Settings& frame) {
  Digest digest;
  digest.add(std::string(MESHKILN_VERSION), settings.world ? settings.world->text : "", passOutputsOf(settings),
             settings.quality, settings.columns, settings.audio, settings.pictures.worldUp);
  const auto& [appearance, camera, timing, variants, clips, normalize, placement] = settings.pictures.view;
  const auto& [turntable, frames, fps, framesPerClip, start, end, playsUnasked] = timing;
  digest.add(variants, clips, normalize, placement, turntable, frames, fps, framesPerClip, start.value_or(0), end,
             playsUnasked);
  digestFrame(frame, digest);
  digestAppearance(appearance, digest);
  digestCamera(camera, digest);
  digestImport(settings.import, digest);
  return digest.checksum();
}

}  // namespace meshkiln
