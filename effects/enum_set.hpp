#pragma once

#include <cstdint>
#include <initializer_list>

namespace effects {

// A set of the values of an enum with at most 64 of them. It can be part of a constant table.
template <typename Enum>
class EnumSet {
 public:
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> values) {
    for (const Enum value : values) add(value);
  }

  constexpr void add(Enum value) { bits_ |= bit(value); }
  constexpr void remove(Enum value) { bits_ &= ~bit(value); }
  constexpr bool has(Enum value) const { return (bits_ & bit(value)) != 0; }
  constexpr bool has_any(EnumSet others) const { return (bits_ & others.bits_) != 0; }
  constexpr bool empty() const { return bits_ == 0; }

 private:
  static constexpr uint64_t bit(Enum value) { return uint64_t{1} << static_cast<int>(value); }

  uint64_t bits_ = 0;
};

}  // namespace effects
