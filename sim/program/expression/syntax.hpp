#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/program/program.hpp"

namespace boardless {

/// A C expression as a tree, before its names are looked up.
struct Syntax {
    enum class Kind { Name, Number, Character, Type, Cast, Prefix, Infix, Conditional, Index, Member };

    Kind kind = Kind::Name;
    std::string token;  ///< The name, literal, operator or member; for a type, its words and then its stars.
    std::vector<Syntax> operands;
    std::string source;  ///< All of it, as it was written.
};

/// The program tells its typedefs and files from other names. Throws ExpressionError.
Syntax parse_expression(std::string_view text, const Program& program);

}  // namespace boardless
