// One model of a run, from what is known of it to its files and its record.
#pragma once

#include "tasks/manifest/earlier_runs.hpp"
#include "tasks/manifest/manifest_keeper.hpp"
#include "tasks/render/frame_pump.hpp"
#include "tasks/render/output_naming.hpp"
#include "tasks/render/subjects.hpp"

namespace meshkiln {

/// What the models of a run share.
struct RunParts {
  const RenderSettings& settings;
  const std::string& digest;
  const render::Settings& frame;
  const OutputNaming& naming;
  const EarlierRuns& earlier;
  Subjects& subjects;
  TaskContext& context;
  FramePump& pump;
  ManifestKeeper* keeper;                  ///< Null if the run keeps no records.
  std::function<void(double share)> drew;  ///< After each picture, with its share of the model's.
};

struct ModelOutcome {
  ModelStatus status = ModelStatus::Unfinished;
  RunStats stats;
  bool outputRefused = false;  ///< It failed because of where the call would have put its files.
};

/// Throws the Error of a lone model, and any fault of the system. Among several, a model's own is reported.
ModelOutcome renderModel(const RunParts& run, size_t index);

}  // namespace meshkiln
