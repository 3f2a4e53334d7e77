#pragma once

#include <atomic>
#include <exception>

namespace meshkiln {

/// Keeps exceptions out of a oneTBB pipeline. One that escapes a stage cancels the parallel loops inside the others,
/// which then return as if their frames were whole.
class FirstFailure {
 public:
  /// Does nothing once there has been a failure.
  template <class Work>
  void attempt(const Work& work) {
    try {
      if (!happened_) work();
    } catch (...) {
      if (!happened_.exchange(true)) failure_ = std::current_exception();
    }
  }

  bool happened() const { return happened_; }

  /// After the pipeline has ended.
  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::atomic<bool> happened_ = false;
  std::exception_ptr failure_;
};

}  // namespace meshkiln
