#include "sim/tools/debug/breakpoints.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <climits>
#include <filesystem>
#include <utility>
#include "sim/program/variable.hpp"
#include "sim/support/names.hpp"
#include "sim/tools/debug/syntax.hpp"

namespace boardless {
namespace {

/// A linked program may have been built in another folder. Its file then counts by its name, if that is not there.
std::vector<bool> files_meant_by(const std::filesystem::path& path, const Program& program) {
    std::vector<bool> is_meant;
    for (const std::filesystem::path file : program.files) {
        std::error_code ignored;
        is_meant.push_back(std::filesystem::equivalent(file, path, ignored) ||
                           (file.filename() == path.filename() &&
                            (!std::filesystem::exists(file, ignored) || !std::filesystem::exists(path, ignored))));
    }
    return is_meant;
}

template <typename Test>
std::vector<SpotId> spots_where(const std::vector<Spot>& spots, Test holds) {
    std::vector<SpotId> found;
    for (SpotId id = 0; id < spots.size(); ++id) {
        if (holds(spots[id])) {
            found.push_back(id);
        }
    }
    return found;
}

std::string place_at_line(Breakpoint& breakpoint, const Program& program, const std::vector<Spot>& spots) {
    const std::vector<bool> is_meant = files_meant_by(breakpoint.file, program);
    const auto is_candidate = [&](const Spot& spot) {
        return spot.takes_breakpoint && is_meant[spot.place.file] && spot.place.line >= breakpoint.line;
    };
    int line = INT_MAX;
    for (const Spot& spot : spots) {
        line = is_candidate(spot) ? std::min(line, spot.place.line) : line;
    }
    breakpoint.spots =
        spots_where(spots, [&](const Spot& spot) { return is_candidate(spot) && spot.place.line == line; });
    if (breakpoint.spots.empty()) {
        return program.why_nameless.empty() ? "the firmware has no code on this line or after it"
                                            : "the firmware has no source lines: " + program.why_nameless;
    }
    const int asked = std::exchange(breakpoint.line, line);
    return asked == line ? "" : fmt::format("line {} has no code, so the breakpoint has moved to line {}", asked, line);
}

}  // namespace

std::string place(Breakpoint& breakpoint, const Program& program, const std::vector<Spot>& spots) {
    breakpoint.spots.clear();
    try {
        if (!breakpoint.condition.empty()) {
            parse_expression(breakpoint.condition);
        }
    } catch (const VariableError& error) {
        return fmt::format("its condition is wrong {}", error.what());
    }
    if (breakpoint.address) {
        if (program.model || *breakpoint.address / 2 >= spots.size()) {
            return "there is no instruction at that address";
        }
        breakpoint.spots = {*breakpoint.address / 2};
        return "";
    }
    if (!breakpoint.file.empty()) {
        return place_at_line(breakpoint, program, spots);
    }
    breakpoint.spots = spots_where(spots, [&](const Spot& spot) {
        return spot.is_entry && program.functions[spot.place.function].name == breakpoint.function;
    });
    return !breakpoint.spots.empty() ? ""
                                     : fmt::format("the firmware has no code of a function '{}'{}", breakpoint.function,
                                                   suggest_name(breakpoint.function, program.function_names()));
}

}  // namespace boardless
