#include "peripherals/core/diagnostic_codes.hpp"

#include <algorithm>

namespace boardless {

std::vector<std::string> diagnostic_codes() {
    std::vector<std::string> names;
    for (std::string_view name; !(name = name_of(static_cast<DiagnosticCode>(names.size()))).empty();) {
        names.emplace_back(name);
    }
    return names;
}

std::vector<std::string> warning_codes() {
    std::vector<std::string> names = diagnostic_codes();
    names.resize(static_cast<std::size_t>(DiagnosticCode::UnhandledInterrupt));
    return names;
}

std::optional<DiagnosticCode> find_diagnostic_code(std::string_view name) {
    const std::vector<std::string> names = diagnostic_codes();
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? std::nullopt : std::optional(static_cast<DiagnosticCode>(found - names.begin()));
}

}  // namespace boardless
