#include <cfloat>
#include <numbers>

#include "pipeline/import/fbx/convert.hpp"

namespace meshkiln::fbx {
namespace {

constexpr double kRadiansInDegree = std::numbers::pi / 180;

float positiveOr(double value, float fallback) {
  return value > 0 && value < FLT_MAX ? static_cast<float>(value) : fallback;
}

g3::Lens lensOf(const Object& camera, float metresInUnit) {
  enum ApertureMode { kBothAngles, kWidthAngle, kHeightAngle, kFocalLength };
  constexpr double kMillimetresInInch = 25.4, kUnitsAcrossAtZoom1 = 30;
  const double filmAspect = camera.number("FilmWidth", 0.816) / camera.number("FilmHeight", 0.612);
  const double angle = camera.number("FieldOfView", 40) * kRadiansInDegree;
  const int mode = toIndex(camera.number("ApertureMode", kHeightAngle));
  double fovY = angle;
  if (mode == kBothAngles) fovY = camera.number("FieldOfViewY", 40) * kRadiansInDegree;
  if (mode == kWidthAngle) fovY = 2 * std::atan(std::tan(angle / 2) / filmAspect);
  if (mode == kFocalLength)
    fovY =
        2 * std::atan(camera.number("FilmHeight", 0.612) * kMillimetresInInch / 2 / camera.number("FocalLength", 35));
  return {
      .orthographic = camera.number("CameraProjectionType") == 1,
      .fovY = std::min(positiveOr(fovY, g3::kPi / 4), 3.1f),
      .halfHeight = positiveOr(camera.number("OrthoZoom", 1) * kUnitsAcrossAtZoom1 / 2 / filmAspect * metresInUnit, 1),
      .aspect = positiveOr(filmAspect, 0),
      .zNear = positiveOr(camera.number("NearPlane", 10) * metresInUnit, 0.01f)};
}

/// An intensity of 100 shows white as white; a light that does not decay is made to do so at the origin.
g3::Light lightOf(const Object& source, float metresToOrigin, bool isInWatts) {
  enum LightType { kPoint, kDirectional, kSpot };
  const int type = toIndex(source.number("LightType"));
  const double level = source.number("Intensity", 100) / 100;
  double intensity = std::numbers::pi * level;
  if (type != kDirectional)
    intensity =
        isInWatts ? level / (4 * std::numbers::pi) : intensity * std::max(metresToOrigin * metresToOrigin, 1e-4f);
  const float outer = std::min(
      positiveOr(source.number("OuterAngle", source.number("Cone angle", 45)) * kRadiansInDegree / 2, g3::kPi / 4),
      g3::kPi / 2);
  return {.type = type == kDirectional ? g3::LightType::Directional
                  : type == kSpot      ? g3::LightType::Spot
                                       : g3::LightType::Point,
          .color = componentMin(componentMax(source.vector("Color", {1, 1, 1}), {0, 0, 0}), {1, 1, 1}),
          .intensity = positiveOr(intensity, 0),
          .innerConeAngle = std::min(positiveOr(source.number("InnerAngle") * kRadiansInDegree / 2, 0), 0.99f * outer),
          .outerConeAngle = outer};
}

}  // namespace

void addCameraOrLight(const Graph& graph, const Object& model, int node, float metresInUnit, Document& document) {
  const std::vector<const Object*> attributes = model.childrenOf("NodeAttribute");
  const Object& source = attributes.empty() ? model : *attributes[0];
  // FBX's cameras look along +X, and its lights shine along -Y.
  Node child{model.name + " aim"};
  if (source.subtype == "Camera") {
    child.transform.rotation = rotationOf({0, -90, 0});
    child.camera = static_cast<int>(document.cameras.size());
    document.cameras.push_back({model.name, lensOf(source, metresInUnit)});
  } else if (source.subtype == "Light" && source.number("CastLightOnObject", source.number("CastLight", 1)) != 0) {
    child.transform.rotation = rotationOf({-90, 0, 0});
    child.light = static_cast<int>(document.lights.size());
    const float metresToOrigin = length(document.nodes[node].transform.translation) * metresInUnit;
    document.lights.push_back({model.name, lightOf(source, metresToOrigin, graph.isFromBlender())});
  } else {
    return;
  }
  document.nodes[node].children.push_back(static_cast<int>(document.nodes.size()));
  document.nodes.push_back(std::move(child));
}

}  // namespace meshkiln::fbx
