#pragma once

#include "staging/loaded_model.hpp"
#include "staging/stage.hpp"
#include "staging/world/camera_track.hpp"
#include "staging/world/emitter.hpp"

namespace meshkiln {

/// For each frame it spawns the actors that are alive, has them draw themselves, and lets them go.
class World : public Stage {
 public:
  explicit World(double seconds) : duration_(seconds) {}

  void add(std::unique_ptr<Actor> actor) { actors_.push_back(std::move(actor)); }
  void add(Emitter emitter) { emitters_.push_back(std::move(emitter)); }
  void setCamera(std::vector<CameraKey> keys) { camera_ = std::move(keys); }

  /// Keeps a mesh alive for the world's actors.
  const LoadedModel* keep(std::shared_ptr<const LoadedModel> mesh) {
    return meshes_.emplace_back(std::move(mesh)).get();
  }

  void addTo(render::DrawList& list, double seconds) const override;
  std::optional<render::Camera> cameraAt(double seconds) const override;
  double duration() const override { return duration_; }
  bool framesWholeMotion() const override { return true; }
  std::vector<std::filesystem::path> sources() const override;

 private:
  double duration_;
  std::vector<std::shared_ptr<const LoadedModel>> meshes_;
  std::vector<std::unique_ptr<Actor>> actors_;
  std::vector<Emitter> emitters_;
  std::vector<CameraKey> camera_;
};

}  // namespace meshkiln
