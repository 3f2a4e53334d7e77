// Materials, lights and cameras at a clip's time. A `clip` of kAbsent gives them at rest.
#pragma once

#include "meshkiln/pose.hpp"

namespace meshkiln::g3 {
namespace detail {

/// Calls `visit(track, sample)` for the clip's tracks of an object whose property lies from `first` to `last`.
template <class Visit>
void sampleProperties(const Model& model, int32_t clip, float seconds, int32_t object, Property first, Property last,
                      Visit&& visit) {
  if (clip == kAbsent) return;
  for (const PropertyTrackRecord& track : model.propertyTracks)
    if (track.clip == clip && track.object == object && track.property >= first && track.property <= last)
      visit(track, TrackSample(model, track, seconds));
}

}  // namespace detail

/// All the numbers of a material, or glTF's defaults for kAbsent.
inline Appearance appearanceOf(const Model& model, int32_t material, int32_t clip = kAbsent, float seconds = 0) {
  if (material == kAbsent) return {};
  auto appearance = detail::withSurfaceOf<Appearance>(model.materials[static_cast<size_t>(material)].surface);
  uint32_t row = 0;
  for (uint32_t end = model.parameters.size(); row < end;) {
    const uint32_t middle = row + (end - row) / 2;
    if (model.parameters[middle].material < material) {
      row = middle + 1;
    } else {
      end = middle;
    }
  }
  for (; row < model.parameters.size() && model.parameters[row].material == material; ++row)
    setParameter(appearance, model.parameters[row].parameter, model.parameters[row].value);
  detail::sampleProperties(model, clip, seconds, material, Property::MaterialParameter, Property::MaterialParameter,
                           [&appearance](const PropertyTrackRecord& track, const TrackSample& sample) {
                             float value[4] = {};
                             for (uint32_t c = 0; c < track.values.components; ++c) value[c] = sample.number(c);
                             setParameter(appearance, static_cast<Parameter>(track.part), value);
                           });
  return appearance;
}

/// How a material reads one of its maps, with any scrolling, turning or zooming that the clip has.
inline Sampling samplingAt(const Model& model, int32_t material, const MapRecord& map, int32_t clip, float seconds) {
  Sampling sampling = map.sampling;
  float* rows = sampling.uvTransform;
  bool turnsOrZooms = false;
  float angle = 0;
  vec2f scale{1, 1};
  detail::sampleProperties(model, clip, seconds, material, Property::MapOffset, Property::MapScale,
                           [&](const PropertyTrackRecord& track, const TrackSample& sample) {
                             if (track.part != static_cast<uint8_t>(map.role)) return;
                             turnsOrZooms = turnsOrZooms || track.property != Property::MapOffset;
                             if (track.property == Property::MapRotation) angle = sample.number(0);
                             if (track.property == Property::MapScale) scale = {sample.number(0), sample.number(1)};
                             if (track.property != Property::MapOffset) return;
                             rows[2] = sample.number(0);
                             rows[5] = sample.number(1);
                           });
  if (!turnsOrZooms) return sampling;
  const auto cosine = static_cast<float>(std::cos(double{angle})), sine = static_cast<float>(std::sin(double{angle}));
  rows[0] = cosine * scale.x;
  rows[1] = sine * scale.y;
  rows[3] = -sine * scale.x;
  rows[4] = cosine * scale.y;
  return sampling;
}

/// Row `index` of Model::lights.
inline Light lightAt(const Model& model, int32_t index, int32_t clip, float seconds) {
  Light light = model.lights[static_cast<size_t>(index)].light;
  detail::sampleProperties(model, clip, seconds, index, Property::LightColor, Property::LightOuterCone,
                           [&light](const PropertyTrackRecord& track, const TrackSample& sample) {
                             if (track.property == Property::LightColor) light.color = sample.vec3();
                             if (track.property == Property::LightIntensity) light.intensity = sample.number(0);
                             if (track.property == Property::LightRange) light.range = sample.number(0);
                             if (track.property == Property::LightInnerCone) light.innerConeAngle = sample.number(0);
                             if (track.property == Property::LightOuterCone) light.outerConeAngle = sample.number(0);
                           });
  return light;
}

/// The lens of a node that has a camera.
inline Lens lensAt(const Model& model, uint32_t node, int32_t clip, float seconds) {
  const int32_t camera = model.nodes[node].camera;
  Lens lens = model.cameras[static_cast<size_t>(camera)].lens;
  if (clip == kAbsent) return lens;
  for (const TrackRecord& track : model.tracks[model.clips[static_cast<size_t>(clip)].tracks])
    if (track.node == node && track.target == TrackTarget::FieldOfView)
      lens.fovY = TrackSample(model, track, seconds).number(0);
  detail::sampleProperties(model, clip, seconds, camera, Property::CameraFovY, Property::CameraOrthographic,
                           [&lens](const PropertyTrackRecord& track, const TrackSample& sample) {
                             const float value = sample.number(0);
                             if (track.property == Property::CameraFovY) lens.fovY = value;
                             if (track.property == Property::CameraHalfHeight) lens.halfHeight = value;
                             if (track.property == Property::CameraAspect) lens.aspect = value;
                             if (track.property == Property::CameraNear) lens.zNear = value;
                             if (track.property == Property::CameraFar) lens.zFar = value;
                             if (track.property == Property::CameraOrthographic) lens.orthographic = value != 0;
                           });
  return lens;
}

}  // namespace meshkiln::g3
