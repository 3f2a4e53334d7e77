// The record of a run, as schemas/manifest.schema.json describes it.
// In memory, paths lead from the working directory. In the file they lead from its own folder.
#pragma once

#include <array>
#include <tuple>

#include "base/encode/frame_sink.hpp"
#include "base/file/input_file.hpp"
#include "meshkiln/diagnostic.hpp"
#include "tasks/run/shard.hpp"

namespace meshkiln {

enum class FileKind : uint8_t {
  Frame,      ///< One picture.
  Part,       ///< One picture of an animation that shards share, until it is gathered.
  Animation,  ///< The frames of one shot.
  Sheet,
  Data,  ///< An atlas, cameras or a table of IDs.
};

/// What a file shows. A name is empty where the call has no such axis, or the file holds all of it.
struct PictureLabel {
  std::string variant, clip, view, pass;

  bool operator==(const PictureLabel&) const = default;
  bool operator<(const PictureLabel& other) const {
    return std::tie(variant, clip, view, pass) < std::tie(other.variant, other.clip, other.view, other.pass);
  }
};

struct OutputRecord {
  std::string path;
  FileKind kind = FileKind::Frame;
  PictureLabel label;
  int frame = 0;    ///< In its shot.
  int picture = 0;  ///< The position of its first picture among all those of the model.
  size_t bytes = 0;
  std::string checksum;

  /// Sets `bytes` and `checksum`, for a file of `contents` and then `more`.
  OutputRecord& measure(Bytes contents, Bytes more = {});
  /// Whether the file is still what was written.
  bool isIntact() const;
};

/// An animation that `gather` is to make of parts.
struct TargetRecord {
  OutputRecord output;
  FrameFormat format = FrameFormat::Apng;
  int frames = 0;
  double fps = 30;
};

enum class ModelStatus : uint8_t { Unfinished, Rendered, Current, Failed, OtherShard };

struct ModelRecord {
  std::string name;
  std::filesystem::path input;
  ModelStatus status = ModelStatus::Unfinished;
  std::string error;

  std::string settings;                          ///< RunRecord::settings of the run that drew it.
  std::string naming;                            ///< A checksum of how outputs are named, and of the shard's share.
  std::vector<std::filesystem::path> sideFiles;  ///< From the input's folder.
  std::string fingerprint;                       ///< Of the settings, the input and its side files.

  size_t inputBytes = 0;
  size_t triangles = 0;
  std::array<float, 3> size{};      ///< Of the bounds, in metres.
  std::optional<double> depthUnit;  ///< Of a depth pass in 16 bits.
  double loadSeconds = 0, renderSeconds = 0;

  // What a whole set of outputs has.
  int frames = 0;         ///< Pictures, of all variants, clips and views.
  int filesPerFrame = 1;  ///< Frames and parts.
  int sharedFiles = 0;    ///< Sheets and data.
  std::vector<TargetRecord> targets;

  std::vector<OutputRecord> outputs;
  std::vector<OutputRecord> earlier;                ///< Of earlier runs with other settings or names.
  std::optional<std::vector<Diagnostic>> findings;  ///< Only for a gallery.

  void sortOutputs();
};

struct RunRecord {
  std::string settings;  ///< A checksum of them.
  FrameFormat format = FrameFormat::Png;
  SinkSettings picture;  ///< Less its number of frames.
  Shard shard;
  std::filesystem::path gallery, contactSheet;
};

/// The records of some models, which need not all be in memory.
struct RecordList {
  size_t size = 0;
  std::function<ModelRecord(size_t)> at;  ///< From any thread.
};

}  // namespace meshkiln
