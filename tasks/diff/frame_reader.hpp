// The frames of a picture file as a viewer shows them: one for a still, and more for APNG, GIF and WebP.
#pragma once

#include <functional>
#include <string>

#include "base/file/input_file.hpp"
#include "base/image/decode.hpp"
#include "meshkiln/plane.hpp"

namespace meshkiln {

/// What an animation lays over its canvas for one frame.
struct FramePatch {
  enum class Disposal : uint8_t { Keep, Clear, Restore };

  uint32_t x = 0, y = 0;
  double seconds = 0;
  bool blends = false;
  Disposal disposal = Disposal::Keep;  ///< Of its rectangle, after it has been shown.
  std::function<Plane<Rgba8>()> decode;
};

/// Throws a Fault::Asset that names the file if it is damaged.
class FrameReader {
 public:
  explicit FrameReader(const std::filesystem::path& path, int maxSide = kMaxImageSide);
  FrameReader(const FrameReader&) = delete;
  FrameReader& operator=(const FrameReader&) = delete;

  size_t size() const { return patches_.size(); }
  /// How long each frame is shown.
  std::vector<double> delays() const;
  /// At most size() times.
  Plane<Rgba8> next();

  /// RGBA in 16 bits a channel if the file is a PNG of that depth, and otherwise nothing.
  std::vector<uint16_t> deepPixels() const;

 private:
  void readApng();
  void readGif();
  void readWebp();
  void beginCanvas(uint32_t width, uint32_t height);
  [[noreturn]] void refuse(const std::string& message) const;

  std::filesystem::path path_;
  int maxSide_;  ///< Of an animation.
  SharedBytes file_;
  std::string palette_;  ///< Of an APNG, as chunks.
  std::vector<FramePatch> patches_;
  size_t shown_ = 0;
  Plane<Rgba8> canvas_;  ///< Empty for a still.
};

}  // namespace meshkiln
