#pragma once

#include <utility>

namespace effects {

// Sets a variable until the end of a block.
template <typename T>
class Scoped {
 public:
  Scoped(T& variable, T value)
      : variable_(&variable), saved_(std::exchange(variable, std::move(value))) {}
  Scoped(Scoped&& other) noexcept
      : variable_(std::exchange(other.variable_, nullptr)), saved_(std::move(other.saved_)) {}
  ~Scoped() {
    if (variable_ != nullptr) *variable_ = std::move(saved_);
  }

 private:
  T* variable_;
  T saved_;
};

}  // namespace effects
