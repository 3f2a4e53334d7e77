// The record of a run, as schemas/manifest.schema.json describes it.
#pragma once

#include <map>

#include "base/encode/frame_sink.hpp"
#include "tasks/run/shard.hpp"
#include "meshkiln/diagnostic.hpp"
#include "base/file/input_file.hpp"

namespace meshkiln {

inline constexpr std::string_view kManifestStem = "meshkiln-manifest";

struct OutputRecord {
  std::filesystem::path path;
  size_t bytes = 0;
  std::string checksum;

  static OutputRecord of(std::filesystem::path path, Bytes contents);

  /// Whether the file is still what was written.
  bool isIntact() const;
};

/// Of a finished sink's file, and of its atlas if it has one.
std::vector<OutputRecord> recordWholeFiles(FrameFormat format, const std::filesystem::path& path);

enum class ModelStatus : uint8_t { Unfinished, Rendered, Current, Failed, OtherShard };

struct ModelRecord {
  std::string name;
  std::filesystem::path input;
  ModelStatus status = ModelStatus::Unfinished;
  std::string error;
  std::vector<std::filesystem::path> sideFiles;  ///< From the input's folder.
  std::string fingerprint;                       ///< Of the settings, the input and its side files.
  size_t inputBytes = 0;
  size_t triangles = 0;
  int frames = 0;
  double loadSeconds = 0, renderSeconds = 0;
  std::filesystem::path target;            ///< The file that is to hold all frames, unless they are PNG.
  std::map<int, OutputRecord> frameFiles;  ///< By frame.
  std::vector<OutputRecord> wholeFiles;
  std::vector<Diagnostic> findings;  ///< Only for a gallery.
};

/// In memory, paths lead from the working directory. In the file they lead from its own folder.
struct Manifest {
  std::string settings;  ///< A checksum of them.
  FrameFormat format = FrameFormat::Png;
  SinkSettings picture;  ///< Less its path and its number of frames.
  Shard shard;
  std::filesystem::path gallery, contactSheet;
  std::vector<ModelRecord> models;
};

void writeManifest(const Manifest& manifest, const std::filesystem::path& path);

/// Throws a Fault::Call.
Manifest readManifest(const std::filesystem::path& path);

/// `whole` itself for a run of one shard.
std::filesystem::path manifestOfShard(const std::filesystem::path& whole, Shard shard);

/// The manifests that shards have left beside `whole`, in name order.
std::vector<std::filesystem::path> shardManifestsOf(const std::filesystem::path& whole);

/// The inverse of manifestOfShard().
std::filesystem::path wholeManifestOf(const std::filesystem::path& path);

/// CRC-64 in hexadecimal. It notices changes; it is no defence against forgery.
std::string checksumOf(Bytes bytes);

}  // namespace meshkiln
