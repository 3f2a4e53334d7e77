#include "pipeline/import/fbx/curve.hpp"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

namespace meshkiln::fbx {
namespace {

// The bits of KeyAttrFlags, as the FBX SDK's FbxAnimCurveDef defines them.
constexpr uint32_t kConstant = 0x2, kCubic = 0x8, kConstantNext = 0x100;
constexpr uint32_t kTcb = 0x200, kUserTangent = 0x400;
constexpr uint32_t kClamped = 0x1000, kTimeIndependent = 0x2000, kNoOvershoot = 0x4000;
constexpr uint32_t kWeightedOut = 0x1000000, kWeightedNextIn = 0x2000000;

double bezier(double a, double b, double c, double d, double t) {
  const double s = 1 - t;
  return s * s * s * a + 3 * s * t * (s * b + t * c) + t * t * t * d;
}

/// The slope of the line from the key before `i` to it; 0 where there is none.
double secantTo(const std::vector<Key>& keys, size_t i) {
  if (i == 0 || i == keys.size() || keys[i].time <= keys[i - 1].time) return 0;
  return (keys[i].value - keys[i - 1].value) / (keys[i].time - keys[i - 1].time);
}

/// The file stores no slope for an automatic tangent; it follows from the neighbours.
/// A `bias` of 100 leans it wholly to the line to the next key, and one of -100 to that from the last.
double automaticSlope(const std::vector<Key>& keys, size_t i, uint32_t flags, double bias) {
  const double before = secantTo(keys, i), after = secantTo(keys, i + 1);
  // MotionBuilder adds a slope of its own beyond a bias of 500.
  const double excess = std::max(std::fabs(bias) / 100 - 5, 0.0),
               kick = (flags & kTimeIndependent) != 0 ? 0 : 40 * excess * excess;
  if (i == 0 || i + 1 == keys.size() || keys[i + 1].time <= keys[i - 1].time) {
    const bool isFlat = (flags & kNoOvershoot) != 0 || ((flags & kClamped) != 0 && before + after == 0);
    return isFlat ? 0 : before + after + std::copysign(kick, bias);
  }
  if ((flags & kClamped) != 0 && before * after == 0) return 0;
  double slope = (keys[i + 1].value - keys[i - 1].value) / (keys[i + 1].time - keys[i - 1].time);
  if ((flags & kTimeIndependent) == 0) {
    slope = (before + after) / 2;
    const double lean = (bias > 0 ? after : before) - slope;
    slope += lean * std::fabs(bias) / 100 + std::copysign(kick, std::fabs(lean) > 1e-5 ? lean : bias);
  }
  if ((flags & kNoOvershoot) == 0) return slope;
  const double steepest = std::min(std::fabs(before) / keys[i].weightIn, std::fabs(after) / keys[i].weightOut);
  return before * slope > 0 && after * slope > 0 ? std::copysign(std::min(std::fabs(slope), steepest), slope) : 0;
}

/// Kochanek and Bartels, "Interpolating Splines with Local Tension, Continuity, and Bias Control".
void setTcbSlopes(std::vector<Key>& keys, size_t i, double tension, double continuity, double bias) {
  const double scale = (1 - tension) * (i == 0 || i + 1 == keys.size() ? 1 : 0.5);
  const double before = scale * (1 + bias) * secantTo(keys, i), after = scale * (1 - bias) * secantTo(keys, i + 1);
  keys[i].slopeIn = (1 - continuity) * before + (1 + continuity) * after;
  keys[i].slopeOut = (1 + continuity) * before + (1 - continuity) * after;
}

/// `data` is the slope out, the next key's slope in, and two weights packed into one float's bits.
void applyKeyAttributes(std::vector<Key>& keys, size_t i, uint32_t flags, const float* data) {
  Key &key = keys[i], beyondLast;
  Key& next = i + 1 < keys.size() ? keys[i + 1] : beyondLast;
  if ((flags & kConstant) != 0) key.segment = (flags & kConstantNext) != 0 ? Segment::HoldNext : Segment::HoldThis;
  if ((flags & kConstant) == 0 && (flags & kCubic) == 0) key.slopeOut = next.slopeIn = secantTo(keys, i + 1);
  if ((flags & kConstant) != 0 || (flags & kCubic) == 0) return;
  key.segment = Segment::Cubic;
  if ((flags & kTcb) != 0) return setTcbSlopes(keys, i, data[0], data[1], data[2]);
  const auto weights = std::bit_cast<uint32_t>(data[2]);
  if ((flags & kWeightedOut) != 0) key.weightOut = (weights & 0xffff) * 1e-4;
  if ((flags & kWeightedNextIn) != 0) next.weightIn = (weights >> 16) * 1e-4;
  key.slopeOut = data[0];
  next.slopeIn = data[1];
  if ((flags & kUserTangent) != 0) return;
  // In place of slopes, the file holds each side's bias.
  key.slopeIn = automaticSlope(keys, i, flags, i == 0 ? key.slopeOut : -key.slopeIn);
  key.slopeOut = i + 1 == keys.size() ? key.slopeIn : automaticSlope(keys, i, flags, key.slopeOut);
}

[[noreturn]] void refuseCurve(const Graph& graph, const char* fault) {
  graph.context.refuse(Code::MODEL_INVALID, "/animations", std::string("an animation curve ") + fault);
}

void checkKeys(const Graph& graph, const std::vector<Key>& keys) {
  if (!std::ranges::all_of(keys, [](const Key& key) { return std::isfinite(key.time + key.value); }))
    refuseCurve(graph, "holds a number that is not finite");
  if (!std::ranges::is_sorted(keys, {}, &Key::time)) refuseCurve(graph, "has keys out of order");
}

/// Version 6 writes keys as one list of numbers and letters, where each letter says what follows it.
class LegacyKeyReader {
 public:
  LegacyKeyReader(const Graph& graph, const Record& record)
      : graph_(graph), list_(graph.array(record["Key"])), version_(record["KeyVer"].number(0, 4005)) {}

  std::vector<Key> read() {
    std::vector<Key> keys;
    std::vector<size_t> automatic;
    while (at_ < list_.size()) {
      Key& key = keys.emplace_back(std::exchange(following_, {}));
      key.time = secondsOf(graph_, next());
      key.value = next();
      const double kind = next();
      if (kind == 'C')
        key.segment = version_ >= 4004 && next() == 'n' ? Segment::HoldNext : Segment::HoldThis;
      else if (kind == 'U' && readCubic(key))
        automatic.push_back(keys.size() - 1);
      else if (kind != 'U' && kind != 'L')
        refuseCurve(graph_, "has a key of an unknown kind");
    }
    checkKeys(graph_, keys);
    for (const size_t i : automatic)
      keys[i].slopeIn = keys[i].slopeOut = automaticSlope(keys, i, kTimeIndependent | kNoOvershoot, 0);
    return keys;
  }

 private:
  double next() {
    if (at_ >= list_.size()) refuseCurve(graph_, "ends inside a key");
    return list_[at_++];
  }

  /// Returns whether the tangent is automatic.
  bool readCubic(Key& key) {
    key.segment = Segment::Cubic;
    const double tangent = next();
    const bool isGiven = tangent == 's' || tangent == 'b';
    int weightGroups = version_ > (isGiven ? 4003 : 4004) ? 1 : 0;
    if (isGiven) {
      key.slopeOut = next();
      following_.slopeIn = next();
    } else if (tangent == 'p' || tangent == 'q') {
      at_ += 2;
      ++weightGroups;
    } else if (tangent == 't' || tangent == 'd') {
      at_ += tangent == 't' ? 3 : 1;
      weightGroups = tangent == 't' ? 0 : 1;
      graph_.context.findings.add(Code::POSE_APPROXIMATED, "/animations",
                                  "TCB tangents of FBX 6 are read as automatic");
    } else if (tangent != 'a') {
      refuseCurve(graph_, "has a tangent of an unknown kind");
    }
    for (; weightGroups > 0; --weightGroups) {
      const double sides = next();
      if (sides == 'a' || sides == 'r') key.weightOut = next();
      if (sides == 'a' || sides == 'l') following_.weightIn = next();
    }
    return !isGiven;
  }

  const Graph& graph_;
  std::vector<double> list_;
  double version_;
  size_t at_ = 0;
  Key following_;
};

Extrapolation extrapolationOf(const Record& record) {
  const double cycles = record["Repetition"].number(0, -1);
  return {static_cast<Extrapolation::Kind>(toIndex(record["Type"].number(0, 'C')) & 127),
          cycles >= 0 && cycles < INT32_MAX ? cycles : HUGE_VAL};
}

Curve curveOf(std::vector<Key> keys, const Record& record) {
  return {std::move(keys), extrapolationOf(record["Pre-Extrapolation"]), extrapolationOf(record["Post-Extrapolation"])};
}

double interpolate(const std::vector<Key>& keys, double seconds) {
  const auto next = std::ranges::upper_bound(keys, seconds, {}, &Key::time);
  if (next == keys.begin()) return next->value;
  const Key& key = next[-1];
  if (next == keys.end() || key.segment == Segment::HoldThis || seconds == key.time) return key.value;
  if (key.segment == Segment::HoldNext) return next->value;
  const double span = next->time - key.time, elapsed = (seconds - key.time) / span;
  if (key.segment == Segment::Linear) return key.value + (next->value - key.value) * elapsed;
  double t = elapsed;
  if (key.weightOut != 1.0 / 3 || next->weightIn != 1.0 / 3) {
    t = 0.5;
    for (double step = 0.25; step > 1e-8; step /= 2)
      t += bezier(0, key.weightOut, 1 - next->weightIn, 1, t) < elapsed ? step : -step;
  }
  return bezier(key.value, key.value + key.slopeOut * key.weightOut * span,
                next->value - next->slopeIn * next->weightIn * span, next->value, t);
}

}  // namespace

double Curve::at(double seconds) const {
  const Key &first = keys.front(), &last = keys.back();
  const double period = last.time - first.time;
  const bool isEarly = seconds < first.time;
  const Extrapolation& beyond = isEarly ? before : after;
  if ((!isEarly && seconds <= last.time) || !(period > 0)) return interpolate(keys, seconds);
  if (beyond.kind == Extrapolation::Kind::Slope)
    return isEarly ? first.value + first.slopeOut * (seconds - first.time)
                   : last.value + last.slopeIn * (seconds - last.time);
  if (!beyond.repeats() || beyond.cycles < 1) return interpolate(keys, seconds);

  const double cycles = std::min((isEarly ? first.time - seconds : seconds - last.time) / period, beyond.cycles);
  const double whole = std::min(std::floor(cycles + 1e-9), beyond.cycles - 1), part = cycles - whole;
  const bool runsBack = isEarly != (beyond.kind == Extrapolation::Kind::Mirror && std::fmod(whole, 2) == 0);
  const double gain = beyond.kind == Extrapolation::Kind::RepeatOnward ? (whole + 1) * (last.value - first.value) : 0;
  return interpolate(keys, first.time + period * (runsBack ? 1 - part : part)) + (isEarly ? -gain : gain);
}

void Curve::addKeyTimes(double start, double stop, std::vector<double>& times) const {
  constexpr double kStepWidth = 1e-4;  // Seconds. Tracks are linear, so a step becomes a ramp this long.
  constexpr size_t kMostRepeatedKeys = 1'000'000;
  if (keys.size() < 2) return;
  std::vector<double> own;
  for (size_t i = 0; i < keys.size(); ++i) {
    own.push_back(keys[i].time);
    if (i + 1 == keys.size() || keys[i + 1].value == keys[i].value) continue;
    if (keys[i].segment == Segment::HoldThis) own.push_back(keys[i + 1].time - kStepWidth);
    if (keys[i].segment == Segment::HoldNext) own.push_back(keys[i].time + kStepWidth);
  }
  times.insert(times.end(), own.begin(), own.end());

  const double first = keys.front().time, last = keys.back().time, period = last - first;
  own.insert(own.end(), {first + kStepWidth, last - kStepWidth});
  if (before.repeats() || after.repeats()) times.insert(times.end(), own.end() - 2, own.end());
  for (const auto& [beyond, reach, direction] : {std::tuple(before, first - start, -1.0), {after, stop - last, 1.0}}) {
    if (!beyond.repeats() || !(period > 0) || !(reach > 0)) continue;
    const auto cycles = static_cast<size_t>(std::min(
        {std::ceil(reach / period), beyond.cycles, std::floor(kMostRepeatedKeys / static_cast<double>(own.size()))}));
    for (size_t cycle = 1; cycle <= cycles; ++cycle) {
      const bool isMirrored = beyond.kind == Extrapolation::Kind::Mirror && cycle % 2 == 1;
      for (const double time : own)
        times.push_back((isMirrored ? first + last - time : time) + direction * static_cast<double>(cycle) * period);
    }
  }
}

double secondsOf(const Graph& graph, double ticks) {
  const Record& header = graph.file.root["FBXHeaderExtension"];
  const bool hasNewClock =
      header["OtherFlags"]["TCDefinition"].number(0, 127) != 127 && header["FBXHeaderVersion"].number() >= 1004;
  return ticks / (hasNewClock ? 141'120'000.0 : 46'186'158'000.0);
}

Curve readCurve(const Graph& graph, const Record& record) {
  const std::vector<double> times = graph.array(record["KeyTime"]), values = graph.array(record["KeyValueFloat"]);
  if (times.size() != values.size()) refuseCurve(graph, "has unequal numbers of times and values");
  graph.context.reserveDecoded(times.size() * sizeof(Key), "/animations");
  Curve curve = curveOf({}, record);
  const double tick = secondsOf(graph, 1);
  for (size_t i = 0; i < times.size(); ++i) curve.keys.push_back({times[i] * tick, values[i]});
  checkKeys(graph, curve.keys);

  // Attributes are shared by runs of keys. Later ASCII files write the floats' bits as integers.
  const std::vector<double> flags = graph.array(record["KeyAttrFlags"]), runs = graph.array(record["KeyAttrRefCount"]);
  const std::vector<double> numbers = graph.array(record["KeyAttrDataFloat"]);
  if (runs.size() != flags.size() || numbers.size() < 4 * flags.size()) refuseCurve(graph, "lacks key attributes");
  const bool holdsBits = !graph.file.isBinary && graph.file.version >= 7200;
  for (size_t run = 0, i = 0; run < runs.size(); ++run) {
    float data[3];
    for (size_t c = 0; c < 3; ++c) {
      const double number = numbers[4 * run + c];
      const bool isBits = holdsBits && std::fabs(number) < 0x1p32 && number == std::floor(number);
      data[c] = isBits ? std::bit_cast<float>(static_cast<uint32_t>(static_cast<int64_t>(number))) : float(number);
    }
    for (int left = toIndex(runs[run]); left > 0 && i < times.size(); --left)
      applyKeyAttributes(curve.keys, i++, std::max(toIndex(flags[run]), 0), data);
  }
  return curve;
}

Curve readLegacyCurve(const Graph& graph, const Record& record) {
  return curveOf(LegacyKeyReader(graph, record).read(), record);
}

}  // namespace meshkiln::fbx
