// Both look along their +Z until the document is mirrored.
#include "pipeline/document/keys.hpp"
#include "pipeline/import/mmd/clips.hpp"
#include "pipeline/import/mmd/solver.hpp"
#include "pipeline/motion/posing.hpp"

namespace meshkiln::mmd {
namespace {

g3::Transform placeOf(const CameraKey& key, float metresPerUnit) {
  const quatf turn =
      turnAbout({0, 1, 0}, -key.angles.y) * turnAbout({1, 0, 0}, -key.angles.x) * turnAbout({0, 0, 1}, -key.angles.z);
  return {(key.target + rotate(turn, {0, 0, key.distance})) * metresPerUnit, turn};
}

float fovOf(const CameraKey& key) { return key.fovDegrees * g3::kPi / 180; }

/// Without perspective, the view is as large as it would be at the target.
float halfHeightOf(const CameraKey& key, float metresPerUnit) {
  return std::max(std::fabs(key.distance), 0.1f) * static_cast<float>(std::tan(fovOf(key) / 2.0)) * metresPerUnit;
}

/// The node that holds the document's first camera or light, which is `added` if there is none yet.
int holderOf(int Node::*member, Node added, Document& document) {
  const auto node = static_cast<int>(std::ranges::find(document.nodes, 0, member) - document.nodes.begin());
  if (node < std::ssize(document.nodes)) return node;
  document.scenes[0].roots.push_back(node);
  document.nodes.emplace_back(std::move(added)).*member = 0;
  return node;
}

void addCameraTracks(const std::vector<CameraKey>& keys, float metresPerUnit, Document& document, Clip& clip) {
  if (document.cameras.empty())
    document.cameras.push_back({"Camera",
                                {.orthographic = keys[0].orthographic,
                                 .fovY = fovOf(keys[0]),
                                 .halfHeight = halfHeightOf(keys[0], metresPerUnit),
                                 .zNear = 0.5f * metresPerUnit}});
  const int node = holderOf(&Node::camera, {"Camera", placeOf(keys[0], metresPerUnit)}, document);
  KeyRecorder moves(Track{node, TrackTarget::Translation}), turns(Track{node, TrackTarget::Rotation}),
      zooms(Track{node, TrackTarget::FieldOfView});
  KeyRecorder flattens(PropertyTrack{0, g3::Property::CameraOrthographic, 0, Interpolation::Step}),
      widens(PropertyTrack{0, g3::Property::CameraHalfHeight});
  const bool isEverFlat = std::ranges::any_of(keys, &CameraKey::orthographic);
  const auto record = [&](uint32_t frame, const CameraKey& key) {
    const g3::Transform place = placeOf(key, metresPerUnit);
    moves.add(secondsAt(frame), numbersOf(place.translation));
    turns.add(secondsAt(frame), numbersOf(place.rotation));
    zooms.add(secondsAt(frame), numbersOf(fovOf(key)));
    flattens.add(secondsAt(frame), numbersOf(key.orthographic ? 1.0f : 0.0f));
    if (isEverFlat) widens.add(secondsAt(frame), numbersOf(halfHeightOf(key, metresPerUnit)));
  };
  auto next = keys.begin();
  for (uint32_t frame = 0; frame <= keys.back().frame; ++frame) {
    if (next->frame < frame) ++next;
    const bool isCut = next->frame == frame && next != keys.begin() && next[-1].frame + 1 == frame;
    if (isCut) record(frame, next[-1]);  // The old shot holds until the very moment of the new one.
    record(frame, cameraAt(keys, frame));
  }
  const g3::Lens& lens = document.cameras[0].lens;
  moves.finish(numbersOf(document.nodes[node].transform.translation), clip.tracks);
  turns.finish(numbersOf(document.nodes[node].transform.rotation), clip.tracks);
  zooms.finish(numbersOf(lens.fovY), clip.tracks);
  flattens.finish(numbersOf(lens.orthographic ? 1.0f : 0.0f), clip.properties);
  widens.finish(numbersOf(lens.halfHeight), clip.properties);
}

/// MMD's own light, which a material's colour already includes, and which most camera files restate.
constexpr LightKey kUsualLight = {0, {154.0f / 256, 154.0f / 256, 154.0f / 256}, {-0.5f, -1, 0.5f}};

void addLightTracks(const std::vector<LightKey>& keys, Document& document, Clip& clip) {
  const auto turnOf = [](const LightKey& key) { return turnBetween({0, 0, 1}, key.direction); };
  const auto colorOf = [](const LightKey& key) {
    return vec3f{linearFromShown(key.color.x), linearFromShown(key.color.y), linearFromShown(key.color.z)};
  };
  if (document.lights.empty())
    document.lights.push_back(
        {"Light", {g3::LightType::Directional, colorOf(keys[0]), g3::kPi / linearFromShown(kUsualLight.color.x)}});
  const int node = holderOf(&Node::light, {"Light", {.rotation = turnOf(keys[0])}}, document);
  KeyRecorder turns(Track{node, TrackTarget::Rotation});
  KeyRecorder colors(PropertyTrack{0, g3::Property::LightColor});
  for (const LightKey& key : keys) {
    turns.add(secondsAt(key.frame), numbersOf(turnOf(key)));
    colors.add(secondsAt(key.frame), numbersOf(colorOf(key)));
  }
  turns.finish(numbersOf(document.nodes[node].transform.rotation), clip.tracks);
  colors.finish(numbersOf(document.lights[0].light.color), clip.properties);
}

}  // namespace

void addCameraAndLight(const Motion& motion, float metresPerUnit, Document& document, Clip& clip) {
  if (!motion.camera.empty()) addCameraTracks(motion.camera, metresPerUnit, document, clip);
  const auto isUnusual = [](const LightKey& key) {
    return length(key.color - kUsualLight.color) + length(key.direction - kUsualLight.direction) > 0.02f;
  };
  if (std::ranges::any_of(motion.light, isUnusual)) addLightTracks(motion.light, document, clip);
}

}  // namespace meshkiln::mmd
