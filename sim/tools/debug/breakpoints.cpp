#include "sim/tools/debug/breakpoints.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <climits>
#include <filesystem>
#include <utility>
#include "sim/program/expression/syntax.hpp"
#include "sim/program/expression/type.hpp"
#include "sim/support/names.hpp"

namespace boardless {
namespace {

/// A linked program may have been built in another folder. A source path that does not exist is matched by file name.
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
std::vector<StopPointId> stop_points_where(const std::vector<StopPoint>& stop_points, Test holds) {
    std::vector<StopPointId> found;
    for (StopPointId id = 0; id < stop_points.size(); ++id) {
        if (holds(stop_points[id])) {
            found.push_back(id);
        }
    }
    return found;
}

std::string place_at_line(Breakpoint& breakpoint, const Program& program, const std::vector<StopPoint>& stop_points) {
    const std::vector<bool> is_meant = files_meant_by(breakpoint.file, program);
    const auto is_candidate = [&](const StopPoint& point) {
        return point.takes_breakpoint && is_meant[point.place.file] && point.place.line >= breakpoint.line;
    };
    int line = INT_MAX;
    for (const StopPoint& point : stop_points) {
        line = is_candidate(point) ? std::min(line, point.place.line) : line;
    }
    breakpoint.stop_points = stop_points_where(
        stop_points, [&](const StopPoint& point) { return is_candidate(point) && point.place.line == line; });
    if (breakpoint.stop_points.empty()) {
        return program.missing_symbols.empty() ? "the firmware has no code on this line or after it"
                                               : "the firmware has no source lines: " + program.missing_symbols;
    }
    const int asked = std::exchange(breakpoint.line, line);
    return asked == line ? "" : fmt::format("line {} has no code, so the breakpoint has moved to line {}", asked, line);
}

}  // namespace

std::string place(Breakpoint& breakpoint, const Program& program, const std::vector<StopPoint>& stop_points) {
    breakpoint.stop_points.clear();
    try {
        if (!breakpoint.condition.empty()) {
            parse_expression(breakpoint.condition, program);
        }
    } catch (const ExpressionError& error) {
        return fmt::format("its condition is wrong: {}", error.what());
    }
    if (breakpoint.address) {
        if (!program.has_instructions() || *breakpoint.address / 2 >= stop_points.size()) {
            return "there is no instruction at that address";
        }
        breakpoint.stop_points = {*breakpoint.address / 2};
        return "";
    }
    if (!breakpoint.file.empty()) {
        return place_at_line(breakpoint, program, stop_points);
    }
    breakpoint.stop_points = stop_points_where(stop_points, [&](const StopPoint& point) {
        return point.is_entry && program.functions[point.place.function].name == breakpoint.function;
    });
    return !breakpoint.stop_points.empty()
               ? ""
               : fmt::format("the firmware has no code of a function '{}'{}", breakpoint.function,
                             suggest_name(breakpoint.function, program.function_names()));
}

}  // namespace boardless
