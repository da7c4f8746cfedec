#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace boardless {

std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);

/// The choice that takes the fewest edits to reach, letter case aside. Empty if there are no choices.
std::string nearest_name(std::string_view name, const std::vector<std::string>& choices);
/// The end of an error message: "; did you mean 'x'?", with all the choices if they are few.
std::string suggest_name(std::string_view name, const std::vector<std::string>& choices);

}  // namespace boardless
