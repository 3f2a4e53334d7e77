// Helps to fill the tables of a g3::Model.
#pragma once

#include <vector>

#include "meshkiln/model.hpp"

namespace meshkiln {

template <class Row>
uint32_t rowCount(const std::vector<Row>& rows) {
  return static_cast<uint32_t>(rows.size());
}

/// The rows that `fill` appends to `rows`.
template <class Row, class Fill>
g3::Range appended(const std::vector<Row>& rows, Fill fill) {
  const uint32_t first = rowCount(rows);
  fill();
  return {first, rowCount(rows) - first};
}

}  // namespace meshkiln
