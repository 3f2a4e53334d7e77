#include "pipeline/validate/budgets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <system_error>

#include "pipeline/document/hierarchy.hpp"
#include "pipeline/validate/content.hpp"

namespace meshkiln {
namespace {

constexpr BudgetKind kBudgetKinds[] = {
    {"vertices-per-primitive", Code::BUDGET_VERTICES_PER_PRIMITIVE, BudgetUnit::Count, "vertices"},
    {"indices-per-primitive", Code::BUDGET_INDICES_PER_PRIMITIVE, BudgetUnit::Count, "indices"},
    {"triangles", Code::BUDGET_TRIANGLES, BudgetUnit::Count, "triangles"},
    {"draw-calls", Code::BUDGET_DRAW_CALLS, BudgetUnit::Count, "draw calls"},
    {"materials", Code::BUDGET_MATERIALS, BudgetUnit::Count, "materials"},
    {"node-depth", Code::BUDGET_NODE_DEPTH, BudgetUnit::Count, "levels of nodes"},
    {"joints", Code::BUDGET_JOINTS, BudgetUnit::Count, "joints"},
    {"influences", Code::BUDGET_INFLUENCES, BudgetUnit::Count, "joints on one vertex"},
    {"morph-targets", Code::BUDGET_MORPH_TARGETS, BudgetUnit::Count, "morph targets"},
    {"texture-size", Code::BUDGET_TEXTURE_SIZE, BudgetUnit::Count, "pixels on a side"},
    {"power-of-two", Code::BUDGET_POWER_OF_TWO, BudgetUnit::Flag},
    {"texture-memory", Code::BUDGET_TEXTURE_MEMORY, BudgetUnit::Size, "bytes of textures and their mipmaps"},
    {"file-size", Code::BUDGET_FILE_SIZE, BudgetUnit::Size, "bytes of files"},
    {"flash", Code::BUDGET_FLASH, BudgetUnit::Size, "bytes of flash"},
    {"ram", Code::BUDGET_RAM, BudgetUnit::Size, "bytes of RAM"},
};

uint64_t mostInfluences(const Primitive& primitive) {
  ptrdiff_t most = 0;
  for (auto first = primitive.weights.begin(); first != primitive.weights.end(); first += primitive.influences)
    most = std::max(most, primitive.influences - std::count(first, first + primitive.influences, 0.0f));
  return static_cast<uint64_t>(most);
}

uint64_t pixelsWithMipmaps(uint64_t width, uint64_t height) {
  if (width * height <= 1) return width * height;
  return width * height + pixelsWithMipmaps(std::max<uint64_t>(width / 2, 1), std::max<uint64_t>(height / 2, 1));
}

class BudgetChecker {
 public:
  BudgetChecker(const Budgets& budgets, Findings& findings) : budgets_(budgets), findings_(findings) {}

  void checkMeshes(const Document& document) {
    for (size_t m = 0; m < document.meshes.size(); ++m) {
      const Mesh& mesh = document.meshes[m];
      check(Code::BUDGET_MORPH_TARGETS, mesh.morphs.size(), fmt::format("/meshes/{}", m), mesh.name);
      for (size_t p = 0; p < mesh.primitives.size(); ++p) {
        const Primitive& primitive = mesh.primitives[p];
        const std::string pointer = fmt::format("/meshes/{}/primitives/{}", m, p);
        check(Code::BUDGET_VERTICES_PER_PRIMITIVE, primitive.positions.size(), pointer, mesh.name);
        check(Code::BUDGET_INDICES_PER_PRIMITIVE, primitive.indices.size(), pointer, mesh.name);
        check(Code::BUDGET_INFLUENCES, mostInfluences(primitive), pointer, mesh.name);
      }
    }
    for (size_t i = 0; i < document.skins.size(); ++i)
      check(Code::BUDGET_JOINTS, document.skins[i].joints.size(), fmt::format("/skins/{}", i), document.skins[i].name);
    check(Code::BUDGET_MATERIALS, document.materials.size(), "/materials");
  }

  void checkScenes(const Document& document) {
    const Hierarchy hierarchy = hierarchyOf(document);
    std::vector<uint64_t> depths(document.nodes.size());
    for (const int node : hierarchy.order)
      depths[node] = hierarchy.parents[node] == kNone ? 1 : depths[hierarchy.parents[node]] + 1;
    if (const auto deepest = std::ranges::max_element(depths); deepest != depths.end())
      check(Code::BUDGET_NODE_DEPTH, *deepest, fmt::format("/nodes/{}", deepest - depths.begin()));
    for (size_t i = 0; i < document.scenes.size(); ++i) {
      uint64_t triangles = 0, drawCalls = 0;
      for (const int node : depthFirst(document, document.scenes[i].roots)) {
        if (document.nodes[node].mesh == kNone) continue;
        for (const Primitive& primitive : document.meshes[document.nodes[node].mesh].primitives) {
          triangles += primitive.topology == Topology::Triangles ? primitive.indices.size() / 3 : 0;
          ++drawCalls;
        }
      }
      check(Code::BUDGET_TRIANGLES, triangles, fmt::format("/scenes/{}", i), document.scenes[i].name);
      check(Code::BUDGET_DRAW_CALLS, drawCalls, fmt::format("/scenes/{}", i), document.scenes[i].name);
    }
  }

  void checkTextures(const Document& document) {
    const std::vector<bool> used = texturedImages(document);
    uint64_t memory = 0;
    for (size_t i = 0; i < used.size(); ++i) {
      const Image& image = document.images[i];
      if (!used[i] && !image.isGpuCompressed) continue;
      const std::string pointer = fmt::format("/images/{}", i);
      const auto width = static_cast<uint64_t>(image.width), height = static_cast<uint64_t>(image.height);
      check(Code::BUDGET_TEXTURE_SIZE, std::max(width, height), pointer, image.name);
      if (budgets_.limits.contains(Code::BUDGET_POWER_OF_TWO) && !std::has_single_bit(width * height))
        findings_.add(Code::BUDGET_POWER_OF_TWO, pointer, fmt::format("the image is {}x{}", width, height));
      memory += pixelsWithMipmaps(width, height) * (image.isGpuCompressed ? 1 : 4);
    }
    check(Code::BUDGET_TEXTURE_MEMORY, memory, "/images");
  }

  void checkStorage(Document document) {
    uint64_t fileBytes = 0;
    for (const std::filesystem::path& source : document.sources) {
      std::error_code failure;
      const uint64_t size = std::filesystem::file_size(source, failure);
      if (!failure) fileBytes += size;
    }
    check(Code::BUDGET_FILE_SIZE, fileBytes, "");
    if (!budgets_.needBake()) return;
    const ModelSizes sizes = budgets_.measureBaked(std::move(document), budgets_.compact);
    check(Code::BUDGET_FLASH, sizes.flash, "");
    check(Code::BUDGET_RAM, sizes.ram, "");
  }

 private:
  void check(Code code, uint64_t amount, const std::string& pointer, std::string_view name = {}) {
    const auto limit = budgets_.limits.find(code);
    if (limit == budgets_.limits.end() || amount <= limit->second) return;
    const std::string owner = name.empty() ? "" : fmt::format(" in \"{}\"", name);
    const std::string_view noun = std::ranges::find(kBudgetKinds, code, &BudgetKind::code)->noun;
    findings_.add(code, pointer, fmt::format("{} {}{}; the limit is {}", amount, noun, owner, limit->second))
        .compare(static_cast<double>(amount), static_cast<double>(limit->second));
  }

  const Budgets& budgets_;
  Findings& findings_;
};

}  // namespace

std::span<const BudgetKind> budgetKinds() { return kBudgetKinds; }

void checkBudgets(Document document, const Budgets& budgets, Findings& findings) {
  if (budgets.limits.empty()) return;
  BudgetChecker checker(budgets, findings);
  checker.checkMeshes(document);
  checker.checkScenes(document);
  checker.checkTextures(document);
  checker.checkStorage(std::move(document));
}

}  // namespace meshkiln
