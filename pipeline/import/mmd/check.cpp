#include <fmt/core.h>

#include <algorithm>

#include "pipeline/import/mmd/model.hpp"

namespace meshkiln::mmd {
namespace {

class IndexChecker {
 public:
  IndexChecker(const Model& model, ImportContext& context) : model_(model), context_(context) {}

  void run() {
    checkGeometry();
    for (size_t i = 0; i < model_.bones.size(); ++i)
      for (const int other : {model_.bones[i].parent, model_.bones[i].append.source})
        if (other != kNone) require(other, model_.bones.size(), "bone", "bones", i);
    for (const IkChain& chain : model_.chains) {
      for (const int bone : {chain.goal, chain.effector})
        if (bone != kNone) require(bone, model_.bones.size(), "bone", "ik", &chain - model_.chains.data());
      for (const IkLink& link : chain.links)
        if (link.bone != kNone) require(link.bone, model_.bones.size(), "bone", "ik", &chain - model_.chains.data());
    }
    for (size_t i = 0; i < model_.morphs.size(); ++i) checkMorph(model_.morphs[i], i);
  }

 private:
  void require(int64_t index, size_t count, const char* kind, const char* section, size_t item) {
    if (static_cast<uint64_t>(index) >= count)
      context_.refuse(Code::MODEL_INVALID, fmt::format("/{}/{}", section, item),
                      fmt::format("it names {} {}, and the model has {}", kind, index, count));
  }

  void checkGeometry() {
    for (size_t i = 0; i < model_.indices.size(); ++i)
      require(model_.indices[i], model_.vertices.size(), "vertex", "faces", i / 3);
    for (size_t i = 0; i < model_.vertices.size() && !model_.bones.empty(); ++i)
      for (size_t slot = 0; slot < 4; ++slot)
        if (const Vertex& vertex = model_.vertices[i]; vertex.weights[slot] > 0 && vertex.bones[slot] != kNone)
          require(vertex.bones[slot], model_.bones.size(), "bone", "vertices", i);
    uint64_t end = 0;
    for (size_t i = 0; i < model_.materials.size(); ++i) {
      const uint32_t count = model_.materials[i].indexCount;
      if (count % 3 != 0 || (end += count) > model_.indices.size())
        context_.refuse(
            Code::MODEL_INVALID, fmt::format("/materials/{}", i),
            fmt::format("its {} indices are not whole faces among the model's {}", count, model_.indices.size()));
    }
  }

  /// Editors leave -1 where they deleted what an entry named.
  void checkMorph(const Morph& morph, size_t index) {
    for (const MorphEntry& entry : morph.entries) {
      if (shapesMesh(morph.kind))
        require(entry.target, model_.vertices.size(), "vertex", "morphs", index);
      else if (entry.target != kNone && morph.kind == MorphKind::Bone)
        require(entry.target, model_.bones.size(), "bone", "morphs", index);
      else if (entry.target != kNone)
        require(entry.target, model_.morphs.size(), "morph", "morphs", index);
    }
  }

  const Model& model_;
  ImportContext& context_;
};

}  // namespace

size_t checkModel(const Model& model, ImportContext& context) {
  if (model.bones.size() > UINT16_MAX)
    context.refuse(Code::MODEL_INVALID, "/bones",
                   fmt::format("there are {} bones, and a skin holds 65535", model.bones.size()));
  IndexChecker(model, context).run();
  std::vector<size_t> levels(model.bones.size());  // 0 until it is known.
  for (int bone = 0; bone < std::ssize(levels); ++bone) {
    std::vector<int> unknown;
    int above = bone;
    for (; above != kNone && levels[above] == 0; above = model.bones[above].parent) {
      unknown.push_back(above);
      if (unknown.size() > levels.size())
        context.refuse(Code::MODEL_INVALID, fmt::format("/bones/{}", above),
                       fmt::format("the bone \"{}\" is its own ancestor", model.bones[above].name));
    }
    for (size_t i = 0; i < unknown.size(); ++i)
      levels[unknown[i]] = (above == kNone ? 0 : levels[above]) + unknown.size() - i;
  }
  return levels.empty() ? 0 : std::ranges::max(levels);
}

}  // namespace meshkiln::mmd
