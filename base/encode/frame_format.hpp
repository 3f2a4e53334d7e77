#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace meshkiln {

enum class FrameFormat : uint8_t { Png, Jpeg, Tga, Bmp, Npy, Exr, Rgba, Apng, Webp, Gif, Mp4, Webm, Sheet };

struct FrameFormatInfo {
  FrameFormat format;
  std::string_view name;
  std::string_view extension;
  double mostFps = 1000;  ///< Browsers play shorter frames than this allows at a tenth of a second each.
};

/// In the order of FrameFormat.
inline constexpr FrameFormatInfo kFrameFormats[] = {
    {FrameFormat::Png, "png", ".png"},        {FrameFormat::Jpeg, "jpg", ".jpg"},
    {FrameFormat::Tga, "tga", ".tga"},        {FrameFormat::Bmp, "bmp", ".bmp"},
    {FrameFormat::Npy, "npy", ".npy"},        {FrameFormat::Exr, "exr", ".exr"},
    {FrameFormat::Rgba, "rgba", ".rgba"},     {FrameFormat::Apng, "apng", ".apng", 90},
    {FrameFormat::Webp, "webp", ".webp", 90}, {FrameFormat::Gif, "gif", ".gif", 50},
    {FrameFormat::Mp4, "mp4", ".mp4"},        {FrameFormat::Webm, "webm", ".webm"},
    {FrameFormat::Sheet, "sheet", ".png"},
};

constexpr const FrameFormatInfo& infoOf(FrameFormat format) { return kFrameFormats[static_cast<size_t>(format)]; }

/// A file of it holds one picture.
constexpr bool isStill(FrameFormat format) { return format <= FrameFormat::Exr; }
constexpr bool holdsFloats(FrameFormat format) { return format == FrameFormat::Npy || format == FrameFormat::Exr; }
constexpr bool isVideo(FrameFormat format) { return format == FrameFormat::Mp4 || format == FrameFormat::Webm; }

/// By its name, which is also its extension, in lower case and without the dot.
constexpr std::optional<FrameFormat> findFrameFormat(std::string_view name) {
  for (const FrameFormatInfo& info : kFrameFormats)
    if (info.name == name) return info.format;
  return name == "jpeg" ? std::optional(FrameFormat::Jpeg) : std::nullopt;
}

}  // namespace meshkiln
