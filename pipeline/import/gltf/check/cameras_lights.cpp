#include <numbers>

#include "pipeline/import/gltf/check/checks.hpp"

namespace meshkiln::gltf {
namespace {

void checkCamera(Asset& asset, const Item& camera) {
  if (camera.has("orthographic") && camera.has("perspective"))
    asset.report(Code::ONE_OF_MISMATCH, camera, "the camera is both orthographic and perspective");
  const std::string_view type = camera["type"].text();
  if (type.empty()) return;
  if (!camera.has(type)) asset.report(Code::UNDEFINED_PROPERTY, camera, "\"{}\" is missing", type);
  const Item lens = camera[type];
  if (lens["zfar"].number() > 0 && lens["zfar"].number() <= lens["znear"].number())
    asset.report(Code::CAMERA_ZFAR_LEQUAL_ZNEAR, lens, "zfar is {} and znear is {}", lens["zfar"].number(),
                 lens["znear"].number());
  if (lens["yfov"].number() >= std::numbers::pi)
    asset.report(Code::CAMERA_YFOV_GEQUAL_PI, lens, "yfov is {} radians", lens["yfov"].number());
  for (const Item& extent : {lens["xmag"], lens["ymag"]}) {
    if (extent.number(1) == 0) asset.report(Code::CAMERA_XMAG_YMAG_ZERO, extent, "the view has no extent");
    if (extent.number(1) < 0) asset.report(Code::CAMERA_XMAG_YMAG_NEGATIVE, extent, "{} is negative", extent.number());
  }
}

void checkLight(Asset& asset, const Item& light) {
  const std::string_view type = light["type"].text();
  if (type == "directional" && light["range"])
    asset.report(Code::EXTRA_PROPERTY, light["range"], "a directional light has no range");
  if (type != "spot" && light.has("spot"))
    asset.report(Code::EXTRA_PROPERTY, light["spot"], "this is not a spot light");
  if (type != "spot") return;
  if (!light.has("spot")) asset.report(Code::UNDEFINED_PROPERTY, light, "\"spot\" is missing");
  const Item outer = light["spot"]["outerConeAngle"], inner = light["spot"]["innerConeAngle"];
  const bool inRange = asset.context.findings.find(Code::VALUE_NOT_IN_RANGE, inner.pointer()) == nullptr &&
                       asset.context.findings.find(Code::VALUE_NOT_IN_RANGE, outer.pointer()) == nullptr;
  if (const double angle = outer.number(std::numbers::pi / 4); inRange && angle <= inner.number())
    asset.report(Code::KHR_LIGHTS_PUNCTUAL_LIGHT_SPOT_ANGLES, outer, "the outer angle is {:g} and the inner is {:g}",
                 angle, inner.number());
}

}  // namespace

void checkCamerasAndLights(Asset& asset) {
  for (const Item& camera : asset.root()["cameras"].items()) checkCamera(asset, camera);
  for (const Item& light : asset.root().extension("KHR_lights_punctual")["lights"].items()) checkLight(asset, light);
}

}  // namespace meshkiln::gltf
