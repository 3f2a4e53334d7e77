#include "meshkiln/g3.hpp"

namespace g3 = meshkiln::g3;

int main() {
  alignas(16) const char notABlob[64] = {};
  const bool refused = !g3::openBlob(notABlob, sizeof notABlob);
  return refused && g3::mat4f::translation(1, 2, 3).transformPoint({1, 1, 1}).z == 4 ? 0 : 1;
}
