#include "pipeline/import/mmd/clips.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "pipeline/import/mmd/binding.hpp"

namespace meshkiln::mmd {
namespace {

using Numbers = std::vector<float>;

Numbers numbersOf(vec3f v) { return {v.x, v.y, v.z}; }
Numbers numbersOf(quatf q) { return {q.x, q.y, q.z, q.w}; }

/// Takes a value for every frame, and keeps only the ends of each run of equal ones.
class TrackRecorder {
 public:
  TrackRecorder(int node, TrackTarget target) : track_{node, target} {}

  void add(uint32_t frame, const Numbers& value) {
    const float seconds = static_cast<float>(frame) / kFramesPerSecond;
    repeats_ = value == last_ ? repeats_ + 1 : 0;
    if (repeats_ > 1) {
      track_.times.back() = seconds;
      return;
    }
    track_.times.push_back(seconds);
    track_.values.insert(track_.values.end(), value.begin(), value.end());
    last_ = value;
  }

  /// Leaves out a track that never departs from `rest`.
  void finish(const Numbers& rest, Clip& clip) {
    const bool constant = track_.times.size() == (repeats_ > 0 ? 2 : 1);
    if (!constant || last_ != rest) clip.tracks.push_back(std::move(track_));
  }

 private:
  Track track_;
  Numbers last_;
  size_t repeats_ = 0;
};

struct SolvedFrame {
  Numbers weights;
  std::vector<BonePose> bones;
};

std::vector<SolvedFrame> solveFrames(const Stage& stage, const Motion& motion, ImportContext& context) {
  const Model& model = stage.model;
  const Binding binding(model, motion, context);
  const Solver solver(model);
  const uint64_t frames = uint64_t{motion.lastFrame} + 1;
  uint64_t work = solver.mostTurns() * stage.boneLevels;
  for (const Morph& morph : model.morphs) work += morph.kind == MorphKind::Vertex ? 0 : morph.entries.size();
  context.reserveDecoded(
      frames * (256 + 2 * (model.bones.size() * sizeof(BonePose) + model.morphs.size() * sizeof(float))),
      "/animations");
  context.checkLimit(&InputLimits::elements, frames * std::min<uint64_t>(work / 16 + 1, UINT32_MAX), "/animations");

  std::vector<SolvedFrame> solved(frames);
  tbb::parallel_for(uint64_t{0}, frames, [&](uint64_t frame) {
    solved[frame].weights = binding.weightsAt(frame);
    solved[frame].bones = solver.solve(binding.bonesAt(frame, solved[frame].weights), binding.chainsOnAt(frame));
  });
  return solved;
}

void addBoneTracks(const Stage& stage, const std::vector<SolvedFrame>& frames, const Document& document, Clip& clip) {
  for (int bone = 0; bone < stage.meshNode; ++bone) {
    const vec3f rest = document.nodes[bone].transform.translation;
    TrackRecorder moves(bone, TrackTarget::Translation), turns(bone, TrackTarget::Rotation);
    for (uint32_t frame = 0; frame < frames.size(); ++frame) {
      moves.add(frame, numbersOf(rest + frames[frame].bones[bone].translation * stage.metresPerUnit));
      turns.add(frame, numbersOf(normalize(frames[frame].bones[bone].rotation)));
    }
    moves.finish(numbersOf(rest), clip);
    turns.finish(numbersOf(quatf::identity()), clip);
  }
}

void addMorphTrack(const Stage& stage, const std::vector<SolvedFrame>& frames, Clip& clip, ImportContext& context) {
  const std::vector<Morph>& morphs = stage.model.morphs;
  TrackRecorder recorder(stage.meshNode, TrackTarget::MorphWeights);
  Numbers shown;
  for (uint32_t frame = 0; frame < frames.size(); ++frame) {
    shown.clear();
    for (size_t i = 0; i < morphs.size(); ++i)
      if (morphs[i].kind == MorphKind::Vertex) shown.push_back(frames[frame].weights[i]);
    recorder.add(frame, shown);
  }
  if (!shown.empty()) recorder.finish(Numbers(shown.size()), clip);
  for (size_t i = 0; i < morphs.size(); ++i)
    if (morphs[i].kind == MorphKind::Unsupported &&
        std::ranges::any_of(frames, [i](const SolvedFrame& frame) { return frame.weights[i] != 0; }))
      context.findings.add(
          Code::FEATURE_DROPPED, fmt::format("/morphs/{}", i),
          fmt::format("\"{}\" is a uv, material or impulse morph, and the motion's keys for it are left out",
                      morphs[i].name));
}

/// The camera looks along its +Z until the document is mirrored.
g3::Transform placeOf(const CameraKey& key, float metresPerUnit) {
  const quatf turn =
      turnAbout({0, 1, 0}, -key.angles.y) * turnAbout({1, 0, 0}, -key.angles.x) * turnAbout({0, 0, 1}, -key.angles.z);
  return {(key.target + rotate(turn, {0, 0, key.distance})) * metresPerUnit, turn};
}

float fovOf(const CameraKey& key) { return key.fovDegrees * g3::kPi / 180; }

void addCameraTracks(const Stage& stage, const std::vector<CameraKey>& keys, Document& document, Clip& clip) {
  if (document.cameras.empty()) {
    document.cameras.push_back({"Camera", {.fovY = fovOf(keys[0]), .zNear = 0.5f * stage.metresPerUnit}});
    document.scenes[0].roots.push_back(static_cast<int>(document.nodes.size()));
    document.nodes.push_back({.name = "Camera", .transform = placeOf(keys[0], stage.metresPerUnit), .camera = 0});
  }
  const int node = stage.meshNode + 1;
  TrackRecorder moves(node, TrackTarget::Translation), turns(node, TrackTarget::Rotation),
      zooms(node, TrackTarget::FieldOfView);
  const auto record = [&](uint32_t frame, const CameraKey& key) {
    const g3::Transform place = placeOf(key, stage.metresPerUnit);
    moves.add(frame, numbersOf(place.translation));
    turns.add(frame, numbersOf(place.rotation));
    zooms.add(frame, {fovOf(key)});
  };
  auto next = keys.begin();
  for (uint32_t frame = 0; frame <= keys.back().frame; ++frame) {
    if (next->frame < frame) ++next;
    const bool isCut = next->frame == frame && next != keys.begin() && next[-1].frame + 1 == frame;
    if (isCut) record(frame, next[-1]);  // The old shot holds until the very moment of the new one.
    record(frame, cameraAt(keys, frame));
  }
  moves.finish(numbersOf(document.nodes[node].transform.translation), clip);
  turns.finish(numbersOf(document.nodes[node].transform.rotation), clip);
  zooms.finish({document.cameras[0].lens.fovY}, clip);
}

/// Camera work and lip-sync come as files of their own, to be played together with a dance.
bool playTogether(const Motion& first, const Motion& second) {
  if (!first.camera.empty() && !second.camera.empty()) return false;
  return (first.bones.empty() && first.morphs.empty()) ||
         (second.bones.empty() && (!first.bones.empty() || second.morphs.empty()));
}

std::vector<Motion> readMotions(ImportContext& context) {
  std::vector<Motion> motions;
  for (const std::filesystem::path& path : context.settings.motions) {
    if (extensionOf(path) != ".vmd") continue;
    Motion motion = readVmd(context.readGivenFile(path).bytes, path, context);
    if (motions.empty() || !playTogether(motions.back(), motion)) {
      motions.push_back(std::move(motion));
      continue;
    }
    Motion& joined = motions.back();
    if (!motion.bones.empty()) joined.name = motion.name;
    if (!motion.camera.empty()) joined.camera = std::move(motion.camera);
    joined.lastFrame = std::max(joined.lastFrame, motion.lastFrame);
    joined.bones.merge(motion.bones);
    joined.ikSwitches.merge(motion.ikSwitches);
    for (auto& [name, keys] : motion.morphs) joined.morphs[name] = std::move(keys);
  }
  return motions;
}

}  // namespace

void addClips(const Stage& stage, Document& document, ImportContext& context) {
  for (const Motion& motion : readMotions(context)) {
    const std::vector<SolvedFrame> frames = solveFrames(stage, motion, context);
    Clip clip{motion.name, static_cast<float>(motion.lastFrame) / kFramesPerSecond};
    addBoneTracks(stage, frames, document, clip);
    addMorphTrack(stage, frames, clip, context);
    if (!motion.camera.empty()) addCameraTracks(stage, motion.camera, document, clip);
    if (std::ranges::any_of(motion.camera, &CameraKey::orthographic))
      context.findings.add(Code::FEATURE_DROPPED, "/cameras/0",
                           "the motion turns the camera's perspective off, and it stays on");
    document.clips.push_back(std::move(clip));
  }
  if (!document.clips.empty() && stage.model.simulatedBodies > 0)
    context.findings.add(
        Code::FEATURE_DROPPED, "/physics",
        fmt::format("physics is not simulated, so {} bodies, such as hair and clothes, follow their bones",
                    stage.model.simulatedBodies));
}

}  // namespace meshkiln::mmd
