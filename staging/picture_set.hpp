// Every picture of one model or world: its variants, clips, views and frames, in that order.
#pragma once

#include "staging/model_stage.hpp"
#include "staging/shot.hpp"

namespace meshkiln {

/// Positions along the axes of a PictureSet.
struct PictureKey {
  int variant = 0, clip = 0, view = 0, frame = 0;
};

/// The shots of one variant, and what they stand on.
struct VariantShots {
  std::vector<std::shared_ptr<const Stage>> stages;  ///< For each clip.
  std::vector<Shot> shots;                           ///< For each clip, each view.

  /// Draws frames until one covers a pixel, or `giveUp` returns true.
  bool showAnything(const std::function<bool()>& giveUp = {}) const;

  const Shot& of(const PictureKey& key) const { return shots[key.clip * (shots.size() / stages.size()) + key.view]; }
};

/// All its pictures share one look-at point, one scale and one ground, so nothing jumps from one to another.
class PictureSet {
 public:
  /// `name` seeds what is random. Throws an Error for a choice that the model does not have, or too many pictures.
  PictureSet(std::shared_ptr<const LoadedModel> model, const ViewSettings& view, const render::Settings& frame,
             std::string_view name, const DiagnosticSink& warn);
  /// Of a world, or any other stage.
  PictureSet(std::shared_ptr<const Stage> stage, const ViewSettings& view, const render::Settings& frame,
             std::string_view name, const DiagnosticSink& warn);

  /// As the model has them; "default" and "rest" stand for no variant and no clip.
  const std::vector<std::string>& variantNames() const { return variantNames_; }
  const std::vector<std::string>& clipNames() const { return clipNames_; }
  /// Their names, or else their numbers.
  const std::vector<std::string>& viewNames() const { return viewNames_; }
  const Timeline& timeline(int clip) const { return *timelines_[clip]; }

  int size() const { return picturesPerVariant() * static_cast<int>(variantNames_.size()); }
  int picturesPerVariant() const { return firstOfClip_.back(); }
  PictureKey keyOf(int picture) const;

  /// Those of any variant but the first are prepared by each call.
  std::shared_ptr<const VariantShots> shotsOf(int variant) const;

  /// On the stage, whose origin lies at origin() in the world.
  render::Camera cameraOf(const PictureKey& key) const { return first_->of(key).cameraAt(key.frame); }
  const Framing& framing() const { return framing_; }
  Point origin() const { return origin_; }
  const Placement& placement() const { return placement_; }
  const render::Settings& frame() const { return frame_; }

  /// Null for a world.
  const LoadedModel* model() const { return model_.get(); }
  std::vector<std::filesystem::path> sources() const { return first_->stages.front()->sources(); }

 private:
  using Stages = std::vector<std::shared_ptr<const Stage>>;

  void chooseVariantsAndClips();
  Stages stagesOf(int variant) const;
  void arrange(Stages stages, std::string_view name, const DiagnosticSink& warn);
  void makeTimelines(const Stages& stages, const DiagnosticSink& warn);
  void place(std::span<const Take> takes);
  std::shared_ptr<const Stage> placed(std::shared_ptr<const Stage> stage) const;
  std::shared_ptr<const VariantShots> shoot(Stages stages) const;

  std::shared_ptr<const LoadedModel> model_;
  ViewSettings view_;
  render::Settings frame_;
  SeenParts seen_;
  std::vector<int> variants_, clips_;  ///< In the model, or g3::kAbsent.
  std::vector<std::string> variantNames_, clipNames_, viewNames_;
  std::vector<std::shared_ptr<const Timeline>> timelines_;
  std::vector<int> firstOfClip_{0};  ///< The first picture of each clip, and then the count.
  Placement placement_;
  Point origin_;
  Framing framing_;
  std::shared_ptr<const VariantShots> first_;
};

/// How to prepare a model for a PictureSet with these settings.
PrepareSettings prepareSettingsOf(const ViewSettings& view);

}  // namespace meshkiln
