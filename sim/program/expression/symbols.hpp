#pragma once

#include "sim/program/expression/type.hpp"

namespace boardless {

/// The global, static or register with that name, or null. A static whose name is not unique is "file.c::name",
/// "function::name" or "file.c::function::name"; without them this throws ExpressionError.
const VariableInfo* find_variable(const Program& program, const std::string& name);
/// The constant of an enum. Throws ExpressionError if two enums disagree about it.
std::optional<std::int64_t> find_constant(const Program& program, const std::string& name);
/// Says that nothing has that name, and what may be meant.
ExpressionError unknown_name(const Program& program, const std::string& name);

/// A type of C's own, or a typedef or tag of the firmware's, from words such as "unsigned long" or "struct Point".
std::optional<Type> find_type(const Program& program, const std::string& words);

/// The globals and statics of the user's own files, sorted, each under the shortest name that finds it.
std::vector<VariableInfo> user_variables(const Program& program);

}  // namespace boardless
