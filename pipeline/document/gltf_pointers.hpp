// How KHR_animation_pointer names what a PropertyTrack changes.
#pragma once

#include "pipeline/document/keys.hpp"
#include "pipeline/document/material_table.hpp"

namespace meshkiln {

/// By PropertyOwner. An object's index follows.
inline constexpr std::string_view kOwnerPointers[] = {"/nodes/", "/materials/",
                                                      "/extensions/KHR_lights_punctual/lights/", "/cameras/"};

struct PointerRow {
  std::string path;  ///< Below the object.
  g3::Property property;
  uint8_t part = 0;
};

inline std::vector<PointerRow> pointerRows() {
  using enum g3::Property;
  std::vector<PointerRow> rows = {{"/extensions/KHR_node_visibility/visible", NodeVisible},
                                  {"/color", LightColor},
                                  {"/intensity", LightIntensity},
                                  {"/range", LightRange},
                                  {"/spot/innerConeAngle", LightInnerCone},
                                  {"/spot/outerConeAngle", LightOuterCone},
                                  {"/perspective/yfov", CameraFovY},
                                  {"/perspective/aspectRatio", CameraAspect},
                                  {"/perspective/znear", CameraNear},
                                  {"/perspective/zfar", CameraFar},
                                  {"/orthographic/ymag", CameraHalfHeight},
                                  {"/orthographic/znear", CameraNear},
                                  {"/orthographic/zfar", CameraFar}};
  for (const ParameterRow& row : kParameterRows)
    if (!row.key.empty()) rows.push_back({gltfPathOf(row), MaterialParameter, static_cast<uint8_t>(row.parameter)});
  for (const MapRow& row : kMapRows)
    for (const auto& [key, property] : {std::pair("offset", MapOffset), {"rotation", MapRotation}, {"scale", MapScale}})
      if (!row.key.empty())
        rows.push_back(
            {gltfPathOf(row) + "/extensions/KHR_texture_transform/" + key, property, static_cast<uint8_t>(row.role)});
  return rows;
}

}  // namespace meshkiln
