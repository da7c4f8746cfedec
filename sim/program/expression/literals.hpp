#pragma once

#include "sim/program/expression/value.hpp"

namespace boardless {

// C's literals, with the types that XC16 gives them. They throw ExpressionError.

/// Such as "40000", "0xFFu", "017" or "1.5f". `double_type` is for a fraction with no suffix.
Value number_literal(const std::string& token, const Type& double_type);
/// Such as 'a', '\n' or '\x7F', with its quotes.
Value character_literal(const std::string& token);

}  // namespace boardless
