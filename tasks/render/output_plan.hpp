// Every file that a run writes for one model. The guard, resuming, shards, the manifest and --dry-run all read it.
#pragma once

#include "tasks/manifest/record.hpp"
#include "tasks/render/output_naming.hpp"

namespace meshkiln {

enum class DataKind : uint8_t { None, Atlas, Cameras, Ids };

struct PlannedFile {
  std::string path;
  FileKind kind = FileKind::Frame;
  DataKind data = DataKind::None;
  int pass = 0;               ///< Among OutputNaming::passes.
  std::vector<int> pictures;  ///< Ascending: those that it holds or describes.
};

class OutputPlan {
 public:
  /// For a stream there are no files. Both `naming` and `set` must outlive the plan.
  OutputPlan(const RenderSettings& settings, const OutputNaming& naming, const PictureSet& set, std::string model);

  const OutputNaming& naming() const { return naming_; }
  const PictureSet& set() const { return set_; }

  /// The results, as one run would leave them.
  const std::vector<PlannedFile>& files() const { return files_; }
  /// The result that holds a pass of a picture.
  const PlannedFile& fileOf(int picture, int pass) const { return files_[holders_[pass][picture]]; }

  /// What a shard with this share of the pictures writes for `file`: the file itself if it has the first picture, or
  /// for an animation that is still to be gathered a part for each of its own.
  std::vector<PlannedFile> shareOf(const PlannedFile& file, FrameRange share) const;

  /// The name of a pass of a picture, which may lie beyond the last frame or the last numbered view.
  std::string pathOf(int pass, const PictureKey& key) const;

  /// Less its size and checksum.
  OutputRecord recordOf(const PlannedFile& file) const;
  /// What the call asks for several of has a name.
  PictureLabel labelOf(const PictureKey& key) const;
  /// The rate at which an animation's frames play.
  double fpsOf(const PlannedFile& file) const;

 private:
  FieldValues valuesOf(const PictureKey& key) const;
  void addPass(int pass);
  void addCameras();

  const RenderSettings& settings_;
  const OutputNaming& naming_;
  const PictureSet& set_;
  std::string model_;
  std::vector<std::string> variants_, clips_, views_;  ///< As in names of files.
  std::vector<PlannedFile> files_;
  std::vector<std::vector<int>> holders_;
};

}  // namespace meshkiln
