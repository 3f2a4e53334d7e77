// Poses every vertex of `subject::model` in one way, for bench/firmware to count. WAY names one of the functions.
#include "meshkiln/fixed_poser.hpp"
#include "subject.hpp"

namespace g3 = meshkiln::g3;

namespace {

constexpr uint32_t kRun = 64;

/// Keeps the compiler from dropping the work.
void use(const void* results) { asm volatile("" : : "r"(results) : "memory"); }

template <class Out, class Pose>
void inRuns(const g3::PosedPrimitive& part, Pose pose) {
  Out out[kRun];
  for (uint32_t first = 0; first < part.geometry.vertexCount; first += kRun) {
    pose(first, part.geometry.vertexCount - first < kRun ? part.geometry.vertexCount - first : kRun, out);
    use(out);
  }
}

[[maybe_unused]] void nothing(const g3::PosedPrimitive& part) { use(&part); }

[[maybe_unused]] void oneByOne(const g3::PosedPrimitive& part) {
  inRuns<g3::PosedVertex>(part, [&](uint32_t first, uint32_t count, g3::PosedVertex* out) {
    for (uint32_t i = 0; i < count; ++i) out[i] = part.vertex(first + i);
  });
}

[[maybe_unused]] void vertices(const g3::PosedPrimitive& part) {
  inRuns<g3::PosedVertex>(
      part, [&](uint32_t first, uint32_t count, g3::PosedVertex* out) { part.vertices(first, count, out); });
}

[[maybe_unused]] void positions(const g3::PosedPrimitive& part) {
  inRuns<g3::vec3f>(part, [&](uint32_t first, uint32_t count, g3::vec3f* out) { part.positions(first, count, out); });
}

[[maybe_unused]] void fixedPoint(const g3::PosedPrimitive& part) {
  static g3::FixedJoint scratch[subject::maxJoints];
  const g3::FixedPoser poser(part, scratch);
  inRuns<g3::FixedPosedVertex>(
      part, [&](uint32_t first, uint32_t count, g3::FixedPosedVertex* out) { poser.vertices(first, count, out); });
}

void poseOnce() {
  alignas(float) static unsigned char memory[subject::poseBytes];
  static g3::mat4f joints[subject::maxJoints];
  const g3::Model* volatile unknown = &subject::model;  // As a blob would be, so that nothing is worked out beforehand.
  const g3::Model& model = *unknown;
  const g3::Pose pose = g3::poseIn(model, memory);
  g3::evaluatePose(model, 0, 0.7f, pose);
  g3::forEachPosedPrimitive(model, model.scenes[model.defaultScene], pose, joints, WAY);
}

}  // namespace

#ifdef __arm__
#include "board.hpp"

bool run() {
  startCounting();
  poseOnce();
  printNumber(instructionsCounted());
  return true;
}
#else
int main() { poseOnce(); }
#endif
