#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace boardless {

std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
/// Without the blanks and line ends around it.
std::string_view trimmed(std::string_view text);
/// "MAX" of the definition "MAX=3" or "MAX(a,b)=...".
std::string macro_name(std::string_view definition);

/// What `name` gives for each item, such as the choices for suggest_name().
template <typename Items, typename Name>
std::vector<std::string> names_of(const Items& items, Name name) {
    std::vector<std::string> names(std::size(items));
    std::ranges::transform(items, names.begin(), name);
    return names;
}

/// The choice that takes the fewest edits to reach, letter case aside. Empty if there are no choices.
std::string nearest_name(std::string_view name, const std::vector<std::string>& choices);
/// Whether one could be a misspelling of the other.
bool are_alike(std::string_view name, std::string_view other);
/// The end of an error message: "; did you mean 'x'?" if one is alike or the only one, and all if they are few.
std::string suggest_name(std::string_view name, const std::vector<std::string>& choices);

}  // namespace boardless
