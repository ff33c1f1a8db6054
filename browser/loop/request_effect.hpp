#pragma once

#include <string_view>

#include "browser/page/holds.hpp"

namespace browser {

struct RequestEffect {
  std::string_view effect;  // Such as "deletes"; empty when the request shows none.

  // False where an ordinary save could look the same: `POST /orders` may place an order or only
  // store a record, and `action=delete` may be one of a form's settings.
  bool certain = false;
};

// By its method, what overrides that, its address, the fields of its body, and its GraphQL.
RequestEffect effect_of_request(const Outgoing& request);

}  // namespace browser
