#include "pipeline/emit/static_tree.hpp"

#include <algorithm>
#include <utility>

#include "pipeline/emit/emit.hpp"

namespace meshkiln {
namespace {

/// Makes every descendant of `top` its child, in drawing order.
void flattenBelow(StaticTree& tree, int top) {
  std::vector<int> flat, pending(tree.nodes[top].children.rbegin(), tree.nodes[top].children.rend());
  while (!pending.empty()) {
    flat.push_back(pending.back());
    pending.pop_back();
    StaticNode& node = tree.nodes[flat.back()];
    if (tree.firstMoved == g3::kAbsent && !node.children.empty()) tree.firstMoved = node.children.front();
    for (const int child : node.children) tree.nodes[child].transform = node.transform * tree.nodes[child].transform;
    pending.insert(pending.end(), node.children.rbegin(), node.children.rend());
    node.children.clear();
  }
  tree.nodes[top].children = std::move(flat);
}

/// `members` itself if a 16-bit count holds it, else new nodes that share it out.
std::vector<int> grouped(StaticTree& tree, std::vector<int> members) {
  if (members.size() <= kMaxStaticCount) return members;
  std::vector<int> groups;
  for (size_t i = 0; i < members.size(); ++i) {
    if (i % kMaxStaticCount == 0) {
      groups.push_back(static_cast<int>(tree.nodes.size()));
      tree.nodes.emplace_back();
    }
    tree.nodes.back().children.push_back(members[i]);
  }
  return groups;
}

void fitDepth(StaticTree& tree, const g3::Model& model, int maxDepth) {
  std::vector<size_t> descendants(model.nodes.size());
  for (uint32_t rank = model.nodes.size(); rank-- > 0;)
    for (const int child : tree.nodes[model.nodeOrder[rank]].children)
      descendants[model.nodeOrder[rank]] += descendants[child] + 1;

  std::vector<int> levelsBelow(model.nodes.size(), maxDepth - 1);
  for (const int index : model.nodeOrder) {
    // Groups take a level, so a very large subtree is flattened while there is still room for them.
    if (levelsBelow[index] <= (descendants[index] > kMaxStaticCount ? 3 : 1)) flattenBelow(tree, index);
    std::vector<int> children = std::exchange(tree.nodes[index].children, {});
    for (const int child : children)
      levelsBelow[child] = levelsBelow[index] - (children.size() > kMaxStaticCount ? 2 : 1);
    children = grouped(tree, std::move(children));
    tree.nodes[index].children = std::move(children);
  }
}

std::vector<int> orderChildrenFirst(const StaticTree& tree) {
  std::vector<bool> isChild(tree.nodes.size());
  for (const StaticNode& node : tree.nodes)
    for (const int child : node.children) isChild[child] = true;
  std::vector<int> order, pending;
  for (int index = 0; index < std::ssize(tree.nodes); ++index)
    if (!isChild[index]) pending.push_back(index);
  while (!pending.empty()) {
    order.push_back(pending.back());
    pending.pop_back();
    pending.insert(pending.end(), tree.nodes[order.back()].children.begin(), tree.nodes[order.back()].children.end());
  }
  std::ranges::reverse(order);
  return order;
}

}  // namespace

StaticTree buildStaticTree(const g3::Model& model, int maxDepth) {
  StaticTree tree{std::vector<StaticNode>(model.nodes.size())};
  for (const int index : model.nodeOrder) {
    const g3::NodeRecord& node = model.nodes[index];
    tree.nodes[index].transform = node.matrix == kNone ? node.rest.matrix() : model.matrix(node.matrix);
    if (node.parent != kNone && node.hidden == 0) tree.nodes[node.parent].children.push_back(index);
  }
  bool rootsNeedGroups = false;
  for (const g3::SceneRecord& scene : model.scenes) {
    std::vector<int>& roots = tree.roots.emplace_back();
    for (const int index : model.links[scene.nodes])
      if (model.nodes[index].parent == kNone && model.nodes[index].hidden == 0) roots.push_back(index);
    rootsNeedGroups = rootsNeedGroups || roots.size() > kMaxStaticCount;
  }
  fitDepth(tree, model, maxDepth - (rootsNeedGroups ? 1 : 0));
  for (std::vector<int>& roots : tree.roots) roots = grouped(tree, std::move(roots));
  tree.childrenFirst = orderChildrenFirst(tree);
  return tree;
}

}  // namespace meshkiln
