#include "tasks/inspect/inspect.hpp"

#include "pipeline/bake/bake.hpp"
#include "pipeline/motion/bone_map.hpp"
#include "tasks/inspect/facts.hpp"
#include "tasks/options/import_options.hpp"

namespace meshkiln {

namespace {

/// Adds nothing for a model in which too few bones are found to be more than chance.
void addHumanoidFacts(const Document& document, const ImportSettings& import, Facts& facts) {
  constexpr size_t kFewestBones = 5;
  const Humanoid humanoid = correctedHumanoid(document, import.boneMap, "model");
  Facts bones = Facts::object();
  for (size_t bone = 0; bone < kHumanBoneCount; ++bone)
    if (humanoid.nodes[bone] != kNone) bones[nameOfHumanBone(bone)] = document.nodes[humanoid.nodes[bone]].name;
  if (bones.size() >= kFewestBones)
    facts["humanoid"] = {{"foundBy", humanoid.foundBy}, {"bones", bones}, {"missing", humanoid.missing()}};
}

}  // namespace

Options inspectOptions(InspectSettings& settings) {
  Options options{positional(pathOption("model", "MODEL", "The model to describe", settings.model)),
                  choiceOption<bool>("format", "For people or for programs (default: text)", settings.json,
                                     {{"text", false}, {"json", true}})};
  append(options, poseOptions(settings.pose));
  append(options, importOptions(settings.import));
  return options;
}

std::string inspect(const InspectSettings& settings, const DiagnosticSink& warn) {
  Document document = importModel(settings.model, settings.import, warn);
  Facts facts{{"version", 1},
              {"path", settings.model.string()},
              {"format", document.format},
              {"fileBytes", std::filesystem::file_size(settings.model)},
              {"images", Facts::array()}};
  for (const Image& image : document.images)
    facts["images"].push_back(
        {{"name", image.name}, {"width", image.width}, {"height", image.height}, {"encodedBytes", image.encodedBytes}});
  addHumanoidFacts(document, settings.import, facts);
  const BakedModel baked = bake(std::move(document), {.textureFormat = TextureFormat::Lossless});
  gatherFacts(baked, resolvePose(baked.model(), settings.pose, settings.model.string()), facts);
  return settings.json ? facts.dump(2, ' ', false, Facts::error_handler_t::replace) + '\n' : factsAsText(facts);
}

}  // namespace meshkiln
