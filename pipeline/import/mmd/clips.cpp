#include "pipeline/import/mmd/clips.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <set>

#include "pipeline/document/keys.hpp"
#include "pipeline/document/material_table.hpp"
#include "pipeline/import/mmd/binding.hpp"

namespace meshkiln::mmd {
namespace {

using Numbers = std::vector<float>;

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
  for (const Morph& morph : model.morphs)
    work += shapesMesh(morph.kind) ? 0 : morph.entries.size() + morph.changes.size() * model.materials.size();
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
    KeyRecorder moves(Track{bone, TrackTarget::Translation}), turns(Track{bone, TrackTarget::Rotation});
    for (uint32_t frame = 0; frame < frames.size(); ++frame) {
      moves.add(secondsAt(frame), numbersOf(rest + frames[frame].bones[bone].translation * stage.metresPerUnit));
      turns.add(secondsAt(frame), numbersOf(normalize(frames[frame].bones[bone].rotation)));
    }
    moves.finish(numbersOf(rest), clip.tracks);
    turns.finish(numbersOf(quatf::identity()), clip.tracks);
  }
}

void addMorphTrack(const Stage& stage, const std::vector<SolvedFrame>& frames, Clip& clip, ImportContext& context) {
  const std::vector<Morph>& morphs = stage.model.morphs;
  KeyRecorder recorder(Track{stage.meshNode, TrackTarget::MorphWeights});
  Numbers shown;
  for (uint32_t frame = 0; frame < frames.size(); ++frame) {
    shown.clear();
    for (size_t i = 0; i < morphs.size(); ++i)
      if (shapesMesh(morphs[i].kind)) shown.push_back(frames[frame].weights[i]);
    recorder.add(secondsAt(frame), shown);
  }
  if (!shown.empty()) recorder.finish(Numbers(shown.size()), clip.tracks);

  for (size_t i = 0; i < morphs.size(); ++i)
    if (morphs[i].kind == MorphKind::Unsupported &&
        std::ranges::any_of(frames, [i](const SolvedFrame& frame) { return frame.weights[i] != 0; }))
      context.findings.add(
          Code::FEATURE_DROPPED, fmt::format("/morphs/{}", i),
          fmt::format("\"{}\" moves a further uv set or pushes a body, and the motion's keys for it are left out",
                      morphs[i].name));
}

/// All products first, then all sums.
Material morphedMaterial(const Model& model, int index, const Numbers& weights) {
  Material material = model.materials[index];
  for (const bool adds : {false, true}) {
    for (size_t i = 0; i < weights.size(); ++i) {
      for (const MaterialChange& change : model.morphs[i].changes) {
        if (weights[i] == 0 || change.adds != adds || (change.material != kNone && change.material != index)) continue;
        const auto apply = [&](float& value, float by) {
          value = adds ? value + by * weights[i] : value * std::lerp(1.0f, by, weights[i]);
        };
        for (const auto channel : {&colorf::r, &colorf::g, &colorf::b, &colorf::a}) {
          apply(material.diffuse.*channel, change.diffuse.*channel);
          apply(material.edgeColor.*channel, change.edgeColor.*channel);
        }
        for (const auto channel : {&vec3f::x, &vec3f::y, &vec3f::z})
          apply(material.ambient.*channel, change.ambient.*channel);
        apply(material.edgeWidth, change.edgeWidth);
      }
    }
  }
  return material;
}

void addMaterialTracks(const Model& model, const std::vector<SolvedFrame>& frames, Document& document, Clip& clip) {
  std::set<int> changed;
  for (size_t i = 0; i < model.morphs.size(); ++i) {
    if (model.morphs[i].changes.empty() ||
        std::ranges::all_of(frames, [i](const SolvedFrame& frame) { return frame.weights[i] == 0; }))
      continue;
    for (const MaterialChange& change : model.morphs[i].changes)
      for (int index = 0; index < std::ssize(model.materials); ++index)
        if (change.material == kNone || change.material == index) changed.insert(index);
  }
  for (const int index : changed) {
    g3::Appearance& rest = document.materials[index].surface;
    std::vector<g3::Appearance> looks;
    for (const SolvedFrame& frame : frames) looks.push_back(appearanceOf(morphedMaterial(model, index, frame.weights)));
    if (std::ranges::count(looks, g3::AlphaMode::Blend, &g3::Appearance::alphaMode) > 0)
      rest.alphaMode = g3::AlphaMode::Blend;
    for (const g3::Parameter parameter :
         {g3::Parameter::baseColor, g3::Parameter::outlineColor, g3::Parameter::outlineWidth}) {
      KeyRecorder recorder(PropertyTrack{index, g3::Property::MaterialParameter, static_cast<uint8_t>(parameter)});
      const auto numbersIn = [&](const g3::Appearance& look) {
        const ParameterValue value = valueOf(look, parameter);
        return Numbers(value.begin(), value.begin() + componentsOf(parameter));
      };
      for (uint32_t frame = 0; frame < looks.size(); ++frame) recorder.add(secondsAt(frame), numbersIn(looks[frame]));
      recorder.finish(numbersIn(rest), clip.properties);
    }
  }
}

void addVisibilityTrack(const Stage& stage, const std::vector<ValueKey>& keys, Clip& clip) {
  KeyRecorder recorder(PropertyTrack{stage.meshNode, g3::Property::NodeVisible, 0, Interpolation::Step});
  if (!keys.empty() && keys[0].frame > 0) recorder.add(0, numbersOf(1.0f));
  for (const ValueKey& key : keys) recorder.add(secondsAt(key.frame), numbersOf(key.value));
  recorder.finish(numbersOf(1.0f), clip.properties);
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
    if (!motion.light.empty()) joined.light = std::move(motion.light);
    if (!motion.bones.empty()) joined.visibility = std::move(motion.visibility);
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
    Clip clip{motion.name, secondsAt(motion.lastFrame)};
    addBoneTracks(stage, frames, document, clip);
    addMorphTrack(stage, frames, clip, context);
    addMaterialTracks(stage.model, frames, document, clip);
    addVisibilityTrack(stage, motion.visibility, clip);
    addCameraAndLight(motion, stage.metresPerUnit, document, clip);
    document.clips.push_back(std::move(clip));
  }
}

}  // namespace meshkiln::mmd
