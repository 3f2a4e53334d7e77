#include "tasks/render/pass_canvas.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/image/srgb.hpp"

namespace meshkiln {
namespace {

template <class Pixel, class Convert>
auto convertPlane(const Plane<Pixel>& source, const Convert& convert) {
  Plane<decltype(convert(source.pixels[0]))> target;
  target.resize(source.width, source.height);
  std::transform(source.pixels.begin(), source.pixels.end(), target.pixels.begin(), convert);
  return target;
}

/// As convertPlane(), with 0 where nothing is.
template <class Pixel, class Convert>
auto convertCovered(const Plane<Pixel>& source, const Plane<uint8_t>& coverage, const Convert& convert) {
  using Result = decltype(convert(source.pixels[0]));
  return convertPlane(source, [&](const Pixel& pixel) {
    return coverage.pixels[&pixel - source.pixels.data()] != 0 ? convert(pixel) : Result{};
  });
}

Float3 floatsOf(g3::vec3f v) { return {v.x, v.y, v.z}; }

/// From -1 to 1.
Rgb8 bytesOfSigned(g3::vec3f v) {
  const auto byte = [](float value) {
    return static_cast<uint8_t>(std::min(std::max(0.0f, value * 127.5f + 128), 255.0f));
  };
  return {byte(v.x), byte(v.y), byte(v.z)};
}

Rgb8 bytesOfLinear(g3::vec3f color) {
  constexpr int kSteps = 1 << 14;  // Fine enough to tell the darkest 8-bit levels apart.
  static const std::vector<uint8_t> kLevels = [] {
    std::vector<uint8_t> levels;
    for (int step = 0, level = 0; step <= kSteps; ++step) {
      while (level < 255 && linearFromSrgb((level + 0.5) / 255) * kSteps <= static_cast<float>(step)) ++level;
      levels.push_back(static_cast<uint8_t>(level));
    }
    return levels;
  }();
  const auto byte = [](float value) { return kLevels[std::lrint(std::min(std::max(0.0f, value), 1.0f) * kSteps)]; };
  return {byte(color.x), byte(color.y), byte(color.z)};
}

/// For formats that hold only colours. Where nothing is, they are transparent.
AnyPlane asColors(const AnyPlane& plane, const Plane<uint8_t>& coverage) {
  if (const auto* colors = std::get_if<Plane<Rgb8>>(&plane))
    return convertCovered(*colors, coverage, [](Rgb8 color) { return Rgba8{color[0], color[1], color[2], 255}; });
  return convertCovered(std::get<Plane<uint8_t>>(plane), coverage, [](uint8_t gray) {
    return Rgba8{gray, gray, gray, 255};
  });
}

/// In 16 bits for PNG, and in 8 for other formats.
template <class Pixel, class Level>
AnyPlane asLevels(const Plane<Pixel>& source, FrameFormat format, const Level& level) {
  if (format == FrameFormat::Png)
    return convertPlane(source, [&](Pixel pixel) { return static_cast<uint16_t>(level(pixel, UINT16_MAX)); });
  return convertPlane(source, [&](Pixel pixel) { return static_cast<uint8_t>(level(pixel, UINT8_MAX)); });
}

}  // namespace

render::FrameStats PassCanvas::draw(const Shot& shot, int frame, const render::Settings& settings,
                                    std::span<const PassForm> forms) {
  render::Film film;
  const auto use = [&](auto& plane, auto& onFilm) {
    plane.resize(settings.width, settings.height);
    onFilm = plane.pixels;
  };
  for (const PassForm& form : forms) {
    const Pass pass = form.pass;
    if (pass == Pass::Color && holdsFloats(form.format))
      use(linear_, film.linear);
    else if (pass == Pass::Color && form.isGray16)
      use(nearness_, film.nearness);
    else if (pass == Pass::Color)
      use(std::get<Plane<Rgba8>>(color_), film.color);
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
  if (form.pass == Pass::Color && !holdsFloats(form.format) && !form.isGray16) return *(developed_[index] = &color_);
  AnyPlane& plane = converted_[index];
  plane = holdsFloats(form.format) ? asFloats(form, space) : asIntegers(form, space, depthUnit);
  if (!isStill(form.format)) plane = asColors(plane, coverage_);
  return *(developed_[index] = &plane);
}

AnyPlane PassCanvas::asFloats(const PassForm& form, const PassSpace& space) const {
  const bool exr = form.format == FrameFormat::Exr;
  switch (form.pass) {
    case Pass::Color:
      if (exr) return convertPlane(linear_, [](g3::vec4f v) { return Float4{v.x, v.y, v.z, v.w}; });
      return convertPlane(linear_, [](g3::vec4f v) { return Float3{v.x, v.y, v.z}; });
    case Pass::Albedo:
      return convertPlane(albedo_, floatsOf);
    case Pass::Depth:
      return depth_;
    case Pass::Normal:
      return convertPlane(normal_, [&](g3::vec3f v) { return floatsOf(space.normal(v)); });
    case Pass::CameraNormal:
      return convertPlane(normal_, [&](g3::vec3f v) { return floatsOf(space.cameraNormal(v)); });
    case Pass::Position:
      return convertCovered(position_, coverage_, [&](g3::vec3f v) { return floatsOf(space.position(v)); });
    case Pass::Mask:
      if (exr) return convertPlane(coverage_, [](uint8_t value) { return static_cast<float>(value); });
      return coverage_;
    default:
      // Floats hold IDs exactly up to 16 million, and more programs read them from EXR than read its integers.
      const Plane<uint32_t>& ids = form.pass == Pass::ObjectId ? objectId_ : materialId_;
      if (exr) return convertPlane(ids, [](uint32_t id) { return static_cast<float>(id); });
      return ids;
  }
}

AnyPlane PassCanvas::asIntegers(const PassForm& form, const PassSpace& space, double depthUnit) const {
  switch (form.pass) {
    case Pass::Color:
      return nearness_;
    case Pass::Albedo:
      return convertPlane(albedo_, bytesOfLinear);
    case Pass::Depth:
      return asLevels(depth_, form.format,
                      [scale = static_cast<float>(1 / depthUnit / UINT16_MAX)](float depth, float most) {
                        return depth > 0 ? std::min(std::max(depth * scale * most + 0.5f, 1.0f), most) : 0;
                      });
    case Pass::Normal:
      return convertPlane(normal_, [&](g3::vec3f v) { return bytesOfSigned(space.normal(v)); });
    case Pass::CameraNormal:
      return convertPlane(normal_, [&](g3::vec3f v) { return bytesOfSigned(space.cameraNormal(v)); });
    case Pass::Position:
      return convertCovered(position_, coverage_, [&](g3::vec3f v) { return bytesOfSigned(space.placeInBounds(v)); });
    case Pass::Mask:
      return coverage_;
    default:
      return asLevels(form.pass == Pass::ObjectId ? objectId_ : materialId_, form.format,
                      [&](uint32_t id, uint32_t most) {
                        if (id > most)
                          throw Error(Fault::Asset,
                                      {.message = fmt::format("{} holds IDs up to {}", infoOf(form.format).name, most),
                                       .remedy = fmt::format("Ask for {}:npy", nameOf(form.pass))});
                        return id;
                      });
  }
}

}  // namespace meshkiln
