#include "tasks/render/pass_canvas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "base/image/srgb.hpp"

namespace meshkiln {
namespace {

/// `plane` with this type of pixel and this size. It keeps its memory if it has them already.
template <class Pixel>
Plane<Pixel>& shapePlane(AnyPlane& plane, int width, int height) {
  Plane<Pixel>& typed =
      std::holds_alternative<Plane<Pixel>>(plane) ? std::get<Plane<Pixel>>(plane) : plane.emplace<Plane<Pixel>>();
  typed.resize(width, height);
  return typed;
}

/// Sets `target` to `convert` of each pixel. Runs of zeros, which are most of a picture, are converted once.
template <class Pixel, class Convert>
const AnyPlane& convertPlane(const AnyPlane& source, AnyPlane& target, const Convert& convert) {
  constexpr size_t kRun = 32;
  static constexpr Pixel kZeros[kRun] = {};
  const auto ofZero = convert(Pixel{});
  using Result = std::remove_const_t<decltype(ofZero)>;
  Result background[kRun];
  std::ranges::fill(background, ofZero);

  const Plane<Pixel>& from = std::get<Plane<Pixel>>(source);
  Result* to = shapePlane<Result>(target, from.width, from.height).pixels.data();
  for (std::span<const Pixel> rest = from.pixels; !rest.empty();) {
    const size_t count = std::min(kRun, rest.size());
    if (count == kRun && std::memcmp(rest.data(), kZeros, sizeof kZeros) == 0)
      std::memcpy(to, background, sizeof background);
    else
      std::transform(rest.data(), rest.data() + count, to, convert);
    to += count;
    rest = rest.subspan(count);
  }
  return target;
}

template <class Pixel>
const AnyPlane& clearUncovered(AnyPlane& plane, const AnyPlane& coverage) {
  Buffer<Pixel>& pixels = std::get<Plane<Pixel>>(plane).pixels;
  const Buffer<uint8_t>& covered = std::get<Plane<uint8_t>>(coverage).pixels;
  for (size_t i = 0; i < pixels.size(); ++i)
    if (covered[i] == 0) pixels[i] = {};
  return plane;
}

g3::vec3f vectorOf(const Float3& v) { return {v[0], v[1], v[2]}; }
Float3 floatsOf(g3::vec3f v) { return {v.x, v.y, v.z}; }

/// From -1 to 1.
inline uint8_t byteOfSigned(float value) {
  const float level = value * 127.5f + 128, raised = level > 0 ? level : 0;
  return static_cast<uint8_t>(static_cast<int>(raised < 255 ? raised : 255));
}

[[gnu::always_inline]] inline Rgb8 bytesOfSigned(g3::vec3f v) {
  return {byteOfSigned(v.x), byteOfSigned(v.y), byteOfSigned(v.z)};
}

/// As convertPlane() with bytesOfSigned(). Channels do not mix, so runs of a fixed length compile to vector code.
const AnyPlane& convertSigned(const AnyPlane& source, AnyPlane& target) {
  constexpr size_t kRun = 16;
  const Plane<Float3>& from = std::get<Plane<Float3>>(source);
  Buffer<Rgb8>& to = shapePlane<Rgb8>(target, from.width, from.height).pixels;
  size_t done = 0;
  for (; done + kRun <= to.size(); done += kRun) {
    float values[3 * kRun];
    uint8_t bytes[3 * kRun];
    std::memcpy(values, &from.pixels[done], sizeof values);
    for (size_t i = 0; i < 3 * kRun; ++i) bytes[i] = byteOfSigned(values[i]);
    std::memcpy(&to[done], bytes, sizeof bytes);
  }
  for (; done < to.size(); ++done) to[done] = bytesOfSigned(vectorOf(from.pixels[done]));
  return target;
}

constexpr int kLinearSteps = 1 << 14;  // Fine enough to tell the darkest 8-bit levels apart.

/// The sRGB level of each step of linear light.
const std::vector<uint8_t>& srgbLevels() {
  static const std::vector<uint8_t> kLevels = [] {
    std::vector<uint8_t> levels;
    for (int level = 0; level < 255; ++level)
      levels.resize(static_cast<size_t>(std::lround(linearFromSrgb((level + 0.5) / 255) * kLinearSteps)),
                    static_cast<uint8_t>(level));
    levels.resize(kLinearSteps + 1, 255);
    return levels;
  }();
  return kLevels;
}

/// In 16 bits for PNG, and in 8 for other formats.
template <class Pixel, class Level>
const AnyPlane& asLevels(const AnyPlane& source, AnyPlane& target, FrameFormat format, const Level& level) {
  if (format == FrameFormat::Png)
    return convertPlane<Pixel>(source, target,
                               [&](Pixel pixel) { return static_cast<uint16_t>(level(pixel, UINT16_MAX)); });
  return convertPlane<Pixel>(source, target,
                             [&](Pixel pixel) { return static_cast<uint8_t>(level(pixel, UINT8_MAX)); });
}

}  // namespace

render::FrameStats PassCanvas::draw(const Shot& shot, int frame, const render::Settings& settings,
                                    std::span<const PassForm> forms) {
  render::Film film;
  const auto use = [&]<class Value>(AnyPlane& plane, std::span<Value>& onFilm) {
    using Pixel =
        std::conditional_t<(sizeof(Value) > sizeof(float)), std::array<float, sizeof(Value) / sizeof(float)>, Value>;
    Buffer<Pixel>& pixels = shapePlane<Pixel>(plane, settings.width, settings.height).pixels;
    onFilm = {reinterpret_cast<Value*>(pixels.data()), pixels.size()};
  };
  for (const PassForm& form : forms) {
    const Pass pass = form.pass;
    if (pass == Pass::Color && holdsFloats(form.format))
      use(linear_, film.linear);
    else if (pass == Pass::Color && form.isGray16)
      use(nearness_, film.nearness);
    else if (pass == Pass::Color)
      use(color_, film.color);
    else if (pass == Pass::Mask || pass == Pass::Position || !isStill(form.format))
      use(coverage_, film.coverage);
    if (pass == Pass::Albedo) use(albedo_, film.albedo);
    if (pass == Pass::Depth) use(depth_, film.depth);
    if (pass == Pass::Normal || pass == Pass::CameraNormal) use(normal_, film.normal);
    if (pass == Pass::Position) use(position_, film.position);
    if (pass == Pass::ObjectId) use(objectId_, film.objectId);
    if (pass == Pass::MaterialId) use(materialId_, film.materialId);
  }
  encoded.resize(forms.size());
  converted_.resize(forms.size());
  developed_.resize(forms.size());
  return shot.draw(frame, renderer_, film);
}

const AnyPlane& PassCanvas::develop(size_t index, const PassForm& form, const PassSpace& space, double depthUnit) {
  auto& [spare, colors] = converted_[index];
  const AnyPlane& plane =
      holdsFloats(form.format) ? asFloats(form, space, spare) : asIntegers(form, space, depthUnit, spare);
  if (isStill(form.format) || form.pass == Pass::Color) return *(developed_[index] = &plane);

  // Animations hold only colours. Where nothing is, they are transparent.
  if (std::holds_alternative<Plane<Rgb8>>(plane))
    convertPlane<Rgb8>(plane, colors, [](Rgb8 color) { return Rgba8{color[0], color[1], color[2], 255}; });
  else
    convertPlane<uint8_t>(plane, colors, [](uint8_t gray) { return Rgba8{gray, gray, gray, 255}; });
  return *(developed_[index] = &clearUncovered<Rgba8>(colors, coverage_));
}

const AnyPlane& PassCanvas::asFloats(const PassForm& form, const PassSpace& space, AnyPlane& spare) const {
  const bool exr = form.format == FrameFormat::Exr;
  switch (form.pass) {
    case Pass::Color:
      return exr ? linear_ : convertPlane<Float4>(linear_, spare, [](const Float4& v) {
        return Float3{v[0], v[1], v[2]};
      });
    case Pass::Albedo:
      return albedo_;
    case Pass::Depth:
      return depth_;
    case Pass::Normal:
      if (space.keepsAxes()) return normal_;
      return convertPlane<Float3>(normal_, spare,
                                  [space](const Float3& v) { return floatsOf(space.normal(vectorOf(v))); });
    case Pass::CameraNormal:
      return convertPlane<Float3>(normal_, spare,
                                  [space](const Float3& v) { return floatsOf(space.cameraNormal(vectorOf(v))); });
    case Pass::Position:
      convertPlane<Float3>(position_, spare,
                           [space](const Float3& v) { return floatsOf(space.position(vectorOf(v))); });
      return clearUncovered<Float3>(spare, coverage_);
    case Pass::Mask:
      return exr ? convertPlane<uint8_t>(coverage_, spare, [](uint8_t value) { return static_cast<float>(value); })
                 : coverage_;
    default:
      // Floats hold IDs exactly up to 16 million, and more programs read them from EXR than read its integers.
      const AnyPlane& ids = form.pass == Pass::ObjectId ? objectId_ : materialId_;
      return exr ? convertPlane<uint32_t>(ids, spare, [](uint32_t id) { return static_cast<float>(id); }) : ids;
  }
}

const AnyPlane& PassCanvas::asIntegers(const PassForm& form, const PassSpace& space, double depthUnit,
                                       AnyPlane& spare) const {
  switch (form.pass) {
    case Pass::Color:
      return form.isGray16 ? nearness_ : color_;
    case Pass::Albedo:
      return convertPlane<Float3>(albedo_, spare, [levels = srgbLevels().data()](const Float3& color) {
        const auto byte = [&](float value) {
          return levels[static_cast<int>(std::min(std::max(0.0f, value), 1.0f) * kLinearSteps)];
        };
        return Rgb8{byte(color[0]), byte(color[1]), byte(color[2])};
      });
    case Pass::Depth:
      return asLevels<float>(depth_, spare, form.format,
                             [scale = static_cast<float>(1 / depthUnit / UINT16_MAX)](float depth, float most) {
                               return depth > 0 ? std::min(std::max(depth * scale * most + 0.5f, 1.0f), most) : 0;
                             });
    case Pass::Normal:
      if (space.keepsAxes()) return convertSigned(normal_, spare);
      return convertPlane<Float3>(normal_, spare,
                                  [space](const Float3& v) { return bytesOfSigned(space.normal(vectorOf(v))); });
    case Pass::CameraNormal:
      return convertPlane<Float3>(normal_, spare,
                                  [space](const Float3& v) { return bytesOfSigned(space.cameraNormal(vectorOf(v))); });
    case Pass::Position:
      convertPlane<Float3>(position_, spare,
                           [space](const Float3& v) { return bytesOfSigned(space.placeInBounds(vectorOf(v))); });
      return clearUncovered<Rgb8>(spare, coverage_);
    case Pass::Mask:
      return coverage_;
    default:
      return asLevels<uint32_t>(
          form.pass == Pass::ObjectId ? objectId_ : materialId_, spare, form.format, [&](uint32_t id, uint32_t most) {
            if (id > most)
              throw Error(Fault::Asset,
                          {.message = fmt::format("{} holds IDs up to {}", infoOf(form.format).name, most),
                           .remedy = fmt::format("Ask for {}:npy", nameOf(form.pass))});
            return id;
          });
  }
}

}  // namespace meshkiln
