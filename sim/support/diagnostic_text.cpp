#include "sim/support/diagnostic_text.hpp"

#include <fmt/core.h>

#include "sim/support/files.hpp"

namespace boardless {

std::string format_place(const SourcePlace& place) {
    if (place.address) {
        return fmt::format("{}:0x{:06X}", display_path(place.file), *place.address);
    }
    return place.file.empty() ? "boardless"
                              : display_path(place.file) + (place.line > 0 ? fmt::format(":{}", place.line) : "");
}

std::string format_diagnostic(const Diagnostic& diagnostic) {
    constexpr std::size_t kMostCallsShown = 12;
    std::string text = fmt::format(
        "{}: {}: {}{} [{}]", format_place(diagnostic.place), name_of(diagnostic.severity), diagnostic.message,
        diagnostic.count > 1 ? fmt::format(" ({} times)", diagnostic.count) : "", name_of(diagnostic.code));
    const std::vector<SourcePlace>& chain = diagnostic.call_chain;
    for (std::size_t i = 0, shown = 0; i < chain.size(); ++shown) {
        if (shown == kMostCallsShown && i + 1 < chain.size()) {
            text += fmt::format("\n    ... {} more calls", chain.size() - 1 - i);
            i = chain.size() - 1;
        }
        const std::size_t first = i;
        while (i < chain.size() && chain[i] == chain[first]) {
            ++i;
        }
        text += fmt::format("\n    {} {} at {}{}", first == 0 ? "in" : "from", chain[first].function,
                            format_place(chain[first]), i - first > 1 ? fmt::format(" ({} deep)", i - first) : "");
    }
    return text;
}

}  // namespace boardless
