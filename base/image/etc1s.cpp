// ETC1S under BasisLZ, from the appendices of the KTX 2.0 specification.
#include <algorithm>
#include <optional>

#include "base/image/codecs.hpp"

namespace meshkiln {
namespace {

void requireBasis(bool holds) {
  if (!holds) throw imageError("the KTX2 file's BasisLZ data is damaged");
}

/// Canonical, as Deflate's.
class HuffmanCode {
 public:
  explicit HuffmanCode(std::span<const uint8_t> lengths) {
    for (size_t length = 1; length < counts_.size(); ++length) {
      for (size_t symbol = 0; symbol < lengths.size(); ++symbol) {
        if (lengths[symbol] != length) continue;
        ++counts_[length];
        symbols_.push_back(static_cast<uint16_t>(symbol));
      }
    }
  }

  static HuffmanCode read(BitReader& in) {
    constexpr uint8_t kOrder[] = {17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16};
    const size_t total = in.take(14), given = total == 0 ? 0 : in.take(5);
    requireBasis(given <= std::size(kOrder));
    uint8_t lengthsOfLengths[std::size(kOrder)] = {};
    for (size_t i = 0; i < given; ++i) lengthsOfLengths[kOrder[i]] = static_cast<uint8_t>(in.take(3));
    const HuffmanCode lengthCode(lengthsOfLengths);
    std::vector<uint8_t> lengths;
    while (lengths.size() < total) {
      const uint32_t symbol = lengthCode.decode(in);
      if (symbol <= 16) {
        lengths.push_back(static_cast<uint8_t>(symbol));
        continue;
      }
      // Short and long runs of zeros, then of the last length.
      constexpr int kRunBits[] = {3, 7, 2, 7}, kShortestRun[] = {3, 11, 3, 7};
      requireBasis(symbol < 19 || !lengths.empty());
      lengths.resize(lengths.size() + kShortestRun[symbol - 17] + in.take(kRunBits[symbol - 17]),
                     symbol < 19 ? 0 : +lengths.back());
    }
    requireBasis(lengths.size() == total);
    return HuffmanCode(lengths);
  }

  uint32_t decode(BitReader& in) const {
    uint64_t rank = 0;  // Among the codes of this length and longer.
    for (size_t length = 1, passed = 0; length < counts_.size(); ++length) {
      rank = rank * 2 + in.take(1);
      if (rank < counts_[length]) return symbols_[passed + rank];
      rank -= counts_[length];
      passed += counts_[length];
    }
    requireBasis(false);
    return 0;
  }

 private:
  std::array<uint32_t, 17> counts_{};
  std::vector<uint16_t> symbols_;
};

/// The four colours that a block's selectors choose from.
using Etc1sPalette = std::array<Rgba8, 4>;

std::vector<Etc1sPalette> readEtc1sEndpoints(BitReader in, size_t count) {
  constexpr int kModifiers[8][2] = {{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}};
  const HuffmanCode colorSteps[] = {HuffmanCode::read(in), HuffmanCode::read(in), HuffmanCode::read(in)};
  const HuffmanCode intensitySteps = HuffmanCode::read(in);
  const bool isGrey = in.take(1) != 0;
  uint32_t intensity = 0, color[3] = {16, 16, 16};
  std::vector<Etc1sPalette> palettes(count);
  for (Etc1sPalette& palette : palettes) {
    intensity = (intensity + intensitySteps.decode(in)) & 7;
    for (size_t c = 0; c < 3; ++c)
      color[c] = isGrey && c > 0 ? color[0]
                                 : (color[c] + colorSteps[color[c] <= 9    ? 0
                                                          : color[c] <= 21 ? 1
                                                                           : 2]
                                                   .decode(in)) &
                                       31;
    const auto [near, far] = kModifiers[intensity];
    const int modifiers[] = {-far, -near, near, far};
    for (size_t i = 0; i < 4; ++i) {
      for (size_t c = 0; c < 3; ++c)
        palette[i][c] =
            static_cast<uint8_t>(std::clamp(static_cast<int>(replicateBits(color[c], 5, 8)) + modifiers[i], 0, 255));
      palette[i].a = 255;
    }
  }
  requireBasis(!in.overran());
  return palettes;
}

/// Two bits for each texel, from the low end.
std::vector<uint32_t> readEtc1sSelectors(BitReader in, size_t count) {
  requireBasis(in.take(2) == 0);
  const std::optional<HuffmanCode> changes = in.take(1) == 0 ? std::optional(HuffmanCode::read(in)) : std::nullopt;
  std::vector<uint32_t> selectors(count);
  for (size_t i = 0; i < count; ++i) {
    const bool isChange = changes && i > 0;
    for (int shift = 0; shift < 32; shift += 8)
      selectors[i] |= (isChange ? changes->decode(in) & 255 : in.take(8)) << shift;
    if (isChange) selectors[i] ^= selectors[i - 1];
  }
  requireBasis(!in.overran());
  return selectors;
}

struct Etc1sBlock {
  uint16_t endpoint, selector;
};

class SliceDecoder {
 public:
  SliceDecoder(BitReader tables, Bytes slice, size_t endpoints, size_t selectors)
      : predictions_(HuffmanCode::read(tables)),
        endpointSteps_(HuffmanCode::read(tables)),
        selectorCode_(HuffmanCode::read(tables)),
        runCode_(HuffmanCode::read(tables)),
        history_(tables.take(13)),
        rover_(history_.size() / 2),
        in_(slice),
        endpoints_(endpoints),
        selectors_(selectors) {}

  std::vector<Etc1sBlock> decode(size_t across, size_t count) {
    enum Prediction { kLeft, kAbove, kAboveLeft };
    std::vector<Etc1sBlock> blocks;
    std::vector<uint8_t> groups((across + 1) / 2);  // Two bits for each of 2x2 blocks.
    for (size_t i = 0, endpoint = 0; i < count; ++i) {
      const size_t x = i % across, y = i / across;
      if (x % 2 == 0 && y % 2 == 0) groups[x / 2] = nextGroup();
      const int prediction = groups[x / 2] >> (y % 2 * 4 + x % 2 * 2) & 3;
      requireBasis((x > 0 || prediction % 2 == 1) && (y > 0 || prediction == kLeft || prediction == 3) &&
                   !in_.overran());
      if (prediction == kAbove || prediction == kAboveLeft)
        endpoint = blocks[i - across - (prediction == kAbove ? 0 : 1)].endpoint;
      if (prediction == 3) endpoint = (endpoint + endpointSteps_.decode(in_)) % endpoints_;
      blocks.push_back({static_cast<uint16_t>(endpoint), nextSelector()});
    }
    return blocks;
  }

 private:
  /// A number in pieces of `bits` bits, each followed by a bit that says whether another comes.
  uint64_t readLongCount(int bits) {
    uint64_t value = 0;
    for (int shift = 0; shift < 32; shift += bits) {
      value |= uint64_t{in_.take(bits)} << shift;
      if (in_.take(1) == 0) break;
    }
    return value;
  }

  uint8_t nextGroup() {
    constexpr uint32_t kRepeat = 256;
    if (groupRepeats_ > 0) {
      --groupRepeats_;
    } else if (const uint32_t symbol = predictions_.decode(in_); symbol == kRepeat) {
      groupRepeats_ = readLongCount(4) + 2;
    } else {
      group_ = static_cast<uint8_t>(symbol);
    }
    return group_;
  }

  /// Symbols past the selectors name places in a list of recent ones, and the last starts a run of its first.
  uint16_t nextSelector() {
    constexpr uint32_t kLongRun = 63;
    size_t symbol = selectorRepeats_ > 0 ? selectors_ : selectorCode_.decode(in_);
    if (selectorRepeats_ > 0) {
      --selectorRepeats_;
    } else if (symbol == selectors_ + history_.size()) {
      const uint32_t run = runCode_.decode(in_);
      selectorRepeats_ = (run == kLongRun ? readLongCount(7) : run) + 2;
      symbol = selectors_;
    }
    if (symbol >= selectors_) {
      const size_t place = symbol - selectors_;
      requireBasis(place < history_.size());
      std::swap(history_[place], history_[place / 2]);
      return history_[place / 2];
    }
    if (!history_.empty()) {
      history_[rover_] = static_cast<uint16_t>(symbol);
      rover_ = rover_ + 1 == history_.size() ? history_.size() / 2 : rover_ + 1;
    }
    return static_cast<uint16_t>(symbol);
  }

  HuffmanCode predictions_, endpointSteps_, selectorCode_, runCode_;
  std::vector<uint16_t> history_;
  size_t rover_;
  BitReader in_;
  size_t endpoints_, selectors_;
  uint8_t group_ = 0;
  uint64_t groupRepeats_ = 0, selectorRepeats_ = 0;
};

}  // namespace

void decodeEtc1s(Bytes global, Bytes level, size_t images, Plane<Rgba8>& image) {
  constexpr size_t kHeaderBytes = 20, kImageBytes = 20;
  requireBasis(global.size() >= kHeaderBytes && images <= (global.size() - kHeaderBytes) / kImageBytes);
  const auto word = [&](size_t at) { return loadValue<uint32_t>(&global[at]); };
  Bytes rest = global.subspan(kHeaderBytes + images * kImageBytes);
  const auto section = [&](size_t size) {
    requireBasis(size <= rest.size());
    return BitReader(std::exchange(rest, rest.subspan(size)).first(size));
  };
  const std::vector<Etc1sPalette> palettes = readEtc1sEndpoints(section(word(4)), word(0) & 0xFFFF);
  const std::vector<uint32_t> selectors = readEtc1sSelectors(section(word(8)), word(0) >> 16);
  const BitReader tables = section(word(12));
  requireBasis(!palettes.empty() && !selectors.empty());

  const auto slice = [&](size_t at) {
    requireBasis(uint64_t{word(at)} + word(at + 4) <= level.size());
    return SliceDecoder(tables, level.subspan(word(at), word(at + 4)), palettes.size(), selectors.size())
        .decode((image.width + 3u) / 4, blocksOf(image));
  };
  const std::vector<Etc1sBlock> colors = slice(kHeaderBytes + 4);
  const std::vector<Etc1sBlock> alphas =
      word(kHeaderBytes + 16) > 0 ? slice(kHeaderBytes + 12) : std::vector<Etc1sBlock>();
  fillBlocks(image, [&](size_t index) {
    const auto texelOf = [&](Etc1sBlock from, size_t i) {
      return palettes[from.endpoint][selectors[from.selector] >> 2 * i & 3];
    };
    TexelBlock block;
    for (size_t i = 0; i < 16; ++i) {
      block[i] = texelOf(colors[index], i);
      if (!alphas.empty()) block[i].a = texelOf(alphas[index], i).g;
    }
    return block;
  });
}

}  // namespace meshkiln
