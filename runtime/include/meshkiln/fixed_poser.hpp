// Poses vertices with 32-bit integers, for cores that have no floating-point unit.
#pragma once

#include "meshkiln/skinning.hpp"

namespace meshkiln::g3 {

/// In world space, with the units of a FixedVertex.
struct FixedPosedVertex {
  int32_t position[3];  ///< In 65536ths.
  int16_t normal[3];    ///< In 32768ths; zero where the primitive has none.
};

/// A joint's matrix in the scales that its FixedPoser chose.
struct FixedJoint {
  int16_t axes[9];
  int32_t origin[3];
};

namespace detail {

/// `value` times 2^shift, rounded down.
constexpr int32_t shifted(int32_t value, int shift) {
  if (shift >= 0) return shift > 31 ? 0 : static_cast<int32_t>(static_cast<uint32_t>(value) << shift);
  return value >> (shift < -31 ? 31 : -shift);
}

/// The float with these bits, times 2^shift.
constexpr int32_t fixedFromBits(uint32_t bits, int shift) {
  const auto mantissa = static_cast<int32_t>((bits & 0x7FFFFF) | 0x800000);
  const int32_t size = shifted(mantissa, static_cast<int>(bits >> 23 & 0xFF) - 150 + shift);
  return (bits >> 31) != 0 ? -size : size;
}

inline uint32_t bitsOf(float value) {
  uint32_t bits;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

/// The least e for which the float's size is below 2^e.
constexpr int exponentAbove(uint32_t bits) { return static_cast<int>(bits >> 23 & 0xFF) - 126; }

/// Calls `take(i, component, number times 2^shift)` for `count` elements of any stream.
template <class Take>
void forEachFixed(const StreamView& stream, uint32_t first, uint32_t count, int shift, Take take) {
  const uint32_t components = stream.layout.components;
  if (stream.layout.encoding == Encoding::Float32) {
    for (uint32_t i = 0; i < count; ++i)
      for (uint32_t c = 0; c < components; ++c)
        take(i, c, fixedFromBits(stream.load<uint32_t>(size_t{first + i} * components + c), shift));
    return;
  }
  const int byStep = shift + exponentAbove(bitsOf(stream.layout.step)) - 1;  // These steps are powers of two.
  stream.forEachInteger(first, count, [&take, byStep](uint32_t i, uint32_t c, uint32_t value) {
    take(i, c, shifted(static_cast<int32_t>(value), byStep));
  });
}

/// The least e for which every number of the stream's `count` elements is below 2^e in size.
inline int exponentAbove(const StreamView& stream, uint32_t count) {
  uint32_t largest = 0;
  if (stream.layout.encoding == Encoding::Float32) {
    for (size_t i = 0; i < size_t{count} * stream.layout.components; ++i)
      if (const uint32_t size = stream.load<uint32_t>(i) & 0x7FFFFFFF; size > largest) largest = size;
    return exponentAbove(largest);
  }
  const auto note = [&largest](uint32_t value) { largest |= static_cast<int32_t>(value) < 0 ? 0 - value : value; };
  if (stream.layout.encoding == Encoding::Packed) {  // The directory has each block's range.
    const uint32_t words = stream.layout.components + 1u, blocks = ((count - 1) >> stream.layout.blockShift) + 1;
    for (uint32_t word = 0; word < blocks * words; ++word) {
      if (word % words == 0) continue;
      const auto base = static_cast<uint32_t>(stream.load<int32_t>(word) >> kPackedWidthBits);
      note(base);
      note(base + (1u << (stream.load<uint32_t>(word) & kPackedWidthMask)) - 1);
    }
  } else {
    stream.forEachInteger(0, count, [&note](uint32_t, uint32_t, uint32_t value) { note(value); });
  }
  return exponentAbove(bitsOf(static_cast<float>(largest) * stream.layout.step));
}

/// Scales a direction whose components are below 2^30 in size to a length of 32767.
inline void normalizeFixed(const int32_t* direction, int16_t* out) {
  uint32_t largest = 0;
  for (int c = 0; c < 3; ++c) largest |= static_cast<uint32_t>(direction[c] < 0 ? -direction[c] : direction[c]);
  int shift = -16;  // To bring the largest between 2^13 and 2^14.
  for (int step = 16; step > 0 && largest != 0; step /= 2) {
    if (largest >= 1u << (30 - step)) continue;
    largest <<= step;
    shift += step;
  }
  int32_t small[3], square = 0;
  for (int c = 0; c < 3; ++c) {
    small[c] = shifted(direction[c], shift);
    square += small[c] * small[c];
  }
  // 1 / sqrt(square / 2^28) in 16384ths, by two of Newton's steps from a guess for each quarter from 0.25 to 3.
  constexpr int16_t kGuesses[] = {0, 26755, 20724, 17515, 15447, 13972, 12853, 11965, 11239, 10631, 10112, 9663, 9268};
  const int32_t size = square >> 15;
  int32_t inverse = kGuesses[square >> 26];
  for (int step = 0; step < 2; ++step)
    inverse = inverse * (3 * 8192 - (((inverse * inverse) >> 14) * size >> 14)) >> 14;
  for (int c = 0; c < 3; ++c) {
    const int32_t unit = small[c] * inverse >> 13;
    out[c] = static_cast<int16_t>(unit > 32767 ? 32767 : unit < -32767 ? -32767 : unit);
  }
}

}  // namespace detail

/// Gives what PosedPrimitive::vertices() does, to about a thousandth of the model's size, with no float operation for a
/// vertex. It blends every vertex linearly from its first four influences, takes joints to scale evenly, and does not
/// morph normals. Positions must lie within 32767 units of the origin.
class FixedPoser {
 public:
  /// `scratch` has room for maxJointCount() joints, and at least one. It and the part must outlive the poser.
  FixedPoser(const PosedPrimitive& part, FixedJoint* scratch) : part_(part), joints_(scratch) {
    using detail::bitsOf;
    if (part.geometry.vertexCount == 0) return;
    const mat4f* matrices = part.joints != nullptr ? part.joints : part.worldFromNode;
    const uint32_t count = part.joints != nullptr ? part.primitive->jointCount : 1;
    uint32_t largestAxis = 0, farthest = 0;
    for (int c = 0; c < 3; ++c) origin_[c] = detail::fixedFromBits(bitsOf(matrices[0].m[12 + c]), 16);
    for (uint32_t joint = 0; joint < count; ++joint) {
      for (int c = 0; c < 3; ++c) {
        const int32_t away = detail::fixedFromBits(bitsOf(matrices[joint].m[12 + c]), 16) - origin_[c];
        scratch[joint].origin[c] = away;
        farthest |= static_cast<uint32_t>(away < 0 ? -away : away);
        for (int axis = 0; axis < 3; ++axis)
          if (const uint32_t size = bitsOf(matrices[joint].m[4 * axis + c]) & 0x7FFFFFFF; size > largestAxis)
            largestAxis = size;
      }
    }
    // One bit is left for what morphs add.
    pointShift_ = kFraction - detail::exponentAbove(part.geometry.positions, part.geometry.vertexCount);
    const int axisShift = kFraction - detail::exponentAbove(largestAxis);
    productShift_ = 16 - pointShift_ - axisShift;
    while (farthest >> originShift_ >= 1u << 16) ++originShift_;
    for (uint32_t joint = 0; joint < count; ++joint) {
      for (int i = 0; i < 9; ++i)
        scratch[joint].axes[i] =
            static_cast<int16_t>(detail::fixedFromBits(bitsOf(matrices[joint].m[i / 3 * 4 + i % 3]), axisShift));
      for (int32_t& away : scratch[joint].origin) away >>= originShift_;
    }
  }

  void vertices(uint32_t first, uint32_t count, FixedPosedVertex* out) const {
    for (uint32_t done = 0; done < count; done += kRun) {
      const uint32_t size = count - done < kRun ? count - done : kRun;
      Run run;
      readPoints(first + done, size, run);
      readNormals(first + done, size, run);
      readInfluences(first + done, size, run);
      for (uint32_t i = 0; i < size; ++i) pose(run, i, out[done + i]);
    }
  }

 private:
  static constexpr uint32_t kRun = 16, kInfluences = 4;
  /// Bits of a weight, a direction or a coordinate, so that three products add up inside 32 bits.
  static constexpr int kFraction = 14;
  static constexpr int32_t kOne = 1 << kFraction;

  struct Run {
    int32_t points[kRun][3];
    int16_t normals[kRun][3];
    uint16_t names[kRun][kInfluences];
    int16_t shares[kRun][kInfluences];
  };

  void readPoints(uint32_t first, uint32_t count, Run& run) const {
    detail::forEachFixed(part_.geometry.positions, first, count, pointShift_,
                         [&run](uint32_t i, uint32_t c, int32_t value) { run.points[i][c] = value; });
    const Table<TargetRecord> targets = part_.model->targets[part_.primitive->targets];
    for (uint32_t target = 0; target < targets.size(); ++target) {
      const int32_t weight = detail::fixedFromBits(detail::bitsOf(part_.weights[target]), kFraction - 2);
      if (weight == 0) continue;
      const MorphOffsets offsets = offsetsOf(*part_.model, targets[target]);
      for (uint32_t entry = offsets.lowerBound(first); offsets.positions && entry < offsets.count; ++entry) {
        const uint32_t place = offsets.vertex(entry) - first;
        if (place >= count) break;
        detail::forEachFixed(offsets.positions, entry, 1, pointShift_, [&](uint32_t, uint32_t c, int32_t value) {
          run.points[place][c] += value * weight >> (kFraction - 2);
        });
      }
    }
  }

  void readNormals(uint32_t first, uint32_t count, Run& run) const {
    std::memset(run.normals, 0, sizeof run.normals);
    const StreamView& normals = part_.geometry.normals;
    if (!normals) return;
    detail::forEachFixed(normals, first, count, kFraction, [&run](uint32_t i, uint32_t c, int32_t value) {
      run.normals[i][c] = static_cast<int16_t>(value);
    });
    for (uint32_t i = 0; normals.layout.components == 2 && i < count; ++i) {  // As fromOctahedral().
      int16_t* normal = run.normals[i];
      const int32_t z = kOne - (normal[0] < 0 ? -normal[0] : normal[0]) - (normal[1] < 0 ? -normal[1] : normal[1]);
      for (int c = 0; z < 0 && c < 2; ++c) normal[c] = static_cast<int16_t>(normal[c] + (normal[c] < 0 ? -z : z));
      normal[2] = static_cast<int16_t>(z);
    }
  }

  void readInfluences(uint32_t first, uint32_t count, Run& run) const {
    std::memset(run.names, 0, sizeof run.names);
    std::memset(run.shares, 0, sizeof run.shares);
    if (part_.joints == nullptr) return;
    const Geometry& geometry = part_.geometry;
    geometry.joints.forEachInteger(first, count, [&run](uint32_t i, uint32_t slot, uint32_t joint) {
      if (slot < kInfluences) run.names[i][slot] = static_cast<uint16_t>(joint);
    });
    if (!geometry.weights) return;
    const uint32_t implied = geometry.influenceCount() - geometry.weights.layout.components;
    detail::forEachFixed(geometry.weights, first, count, kFraction, [&](uint32_t i, uint32_t c, int32_t share) {
      if (c + implied < kInfluences) run.shares[i][c + implied] = static_cast<int16_t>(share);
    });
  }

  void pose(const Run& run, uint32_t i, FixedPosedVertex& out) const {
    // The first joint has what the others leave of 1, so each other one adds its share of its difference from it.
    const FixedJoint& main = joints_[run.names[i][0]];
    int32_t axes[9], origin[3];
    for (int k = 0; k < 9; ++k) axes[k] = main.axes[k];
    for (int c = 0; c < 3; ++c) origin[c] = main.origin[c];
    for (uint32_t slot = 1; slot < kInfluences; ++slot) {
      const int32_t share = run.shares[i][slot];
      if (share == 0) continue;
      const FixedJoint& other = joints_[run.names[i][slot]];
      for (int k = 0; k < 9; ++k) axes[k] += (other.axes[k] - main.axes[k]) * share >> kFraction;
      for (int c = 0; c < 3; ++c) origin[c] += ((other.origin[c] - main.origin[c]) >> 1) * share >> (kFraction - 1);
    }
    const int32_t* point = run.points[i];
    const int16_t* normal = run.normals[i];
    int32_t turned[3];
    for (int c = 0; c < 3; ++c) {
      const int32_t product = axes[c] * point[0] + axes[3 + c] * point[1] + axes[6 + c] * point[2];
      out.position[c] = origin_[c] + detail::shifted(origin[c], originShift_) + detail::shifted(product, productShift_);
      turned[c] = axes[c] * normal[0] + axes[3 + c] * normal[1] + axes[6 + c] * normal[2];
    }
    detail::normalizeFixed(turned, out.normal);
  }

  const PosedPrimitive& part_;
  const FixedJoint* joints_;
  int32_t origin_[3] = {};  ///< Of the first joint, in 65536ths. The joints' origins count from it.
  int pointShift_ = 0;      ///< A stored coordinate is multiplied by 2 to this power.
  int productShift_ = 0;    ///< From the product of an axis and a coordinate to 65536ths.
  int originShift_ = 0;
};

}  // namespace meshkiln::g3
