// Cameras as NeRF's transforms.json has them, and schemas/cameras.schema.json describes.
#pragma once

#include "tasks/render/output_plan.hpp"

namespace meshkiln {

/// A camera in the world and the axes that a user is given.
struct WorldCamera {
  std::array<std::array<double, 4>, 4> worldFromCamera;  ///< Rows. The camera looks along -Z, with +Y up.
  double focalLength;                                    ///< In pixels; if orthographic, the pixels of one unit.
  bool orthographic;
};

WorldCamera worldCameraOf(const PictureSet& set, const PictureKey& key, WorldUp up);

/// `file` is one of the plan's files of cameras. `depthUnit` is that of its depth pictures, if they hold integers.
std::string camerasAsJson(const OutputPlan& plan, const PlannedFile& file, WorldUp up, std::optional<double> depthUnit);

/// The names of the nodes and the materials of a model, by their IDs in the passes.
std::map<uint32_t, std::string> objectNamesOf(const g3::Model& model);
std::map<uint32_t, std::string> materialNamesOf(const g3::Model& model);
std::string idsAsJson(const PictureSet& set);

/// Sets the views from the settings' camera file, and from it too whatever they leave open: the size, the axes and the
/// model's place. Throws a Fault::Call.
void readCameraFile(PictureSettings& settings, const DiagnosticSink& warn);

}  // namespace meshkiln
