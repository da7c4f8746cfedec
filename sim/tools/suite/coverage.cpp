#include "sim/tools/suite/coverage.hpp"
#include <fmt/format.h>
#include <algorithm>
#include <filesystem>
#include <utility>
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/text.hpp"
#include "sim/tools/profile/source_text.hpp"

namespace boardless {

namespace {

constexpr std::size_t kMostRangesShown = 6;

std::size_t lines_run(const FileCoverage& file) {
    return std::ranges::count_if(file.lines, [](const auto& line) { return line.second > 0; });
}

std::size_t functions_run(const FileCoverage& file) {
    return std::ranges::count_if(file.functions, [](const auto& function) { return function.second.calls > 0; });
}

/// "4, 10-12". Lines without code do not break a range.
std::string describe_unrun_lines(const FileCoverage& file) {
    std::vector<std::string> ranges;
    int first = 0;
    for (const auto& [line, hits] : file.lines) {
        if (hits > 0) {
            first = 0;
        } else if (first == 0) {
            ranges.push_back(std::to_string(first = line));
        } else {
            ranges.back() = fmt::format("{}-{}", first, line);
        }
    }
    if (ranges.size() > kMostRangesShown) {
        ranges.resize(kMostRangesShown);
        ranges.emplace_back("...");
    }
    return fmt::to_string(fmt::join(ranges, ", "));
}

// Rounded down, so that only all is 100.
std::size_t whole_percent(std::size_t part, std::size_t whole) {
    return whole == 0 ? 100 : 100 * part / whole;
}

}  // namespace

CoverageMeter::CoverageMeter(Cpu& cpu)
    : cpu_(cpu), calls_(cpu.program().functions.size(), cpu.cycle()), subscription_(cpu.add_observer(calls_)) {}

Coverage CoverageMeter::read() const {
    const Program& program = cpu_.program();
    Coverage coverage;
    const auto file_at = [&](const std::filesystem::path& path) -> FileCoverage& {
        return coverage[path.lexically_normal()];
    };
    for (const LineCost& cost : cpu_.line_costs()) {
        if (!program.functions[cost.place.function].is_library && cost.place.line > 0) {
            file_at(program.files[cost.place.file]).lines[cost.place.line] +=
                std::max<std::uint64_t>(cost.hits, cost.cycles > 0 ? 1 : 0);
        }
    }
    for (FunctionId id = 0; id < program.functions.size(); ++id) {
        if (const FunctionInfo& info = program.functions[id]; !info.is_library && info.line > 0) {
            FileCoverage& file = file_at(program.files[info.file]);
            FileCoverage::Function& function = file.functions[info.name];
            function = {info.line, function.calls + calls_.tallies()[id].calls};
            file.lines[info.line] = std::max(file.lines[info.line], function.calls);
        }
    }
    for (const UnlinkedFunction& function : program.unlinked) {
        std::vector<int>& lines = file_at(function.place.file).unlinked[function.place.function];
        lines = function.lines;
        lines.insert(lines.begin(), function.place.line);
    }
    return coverage;
}

Coverage merge_coverage(const std::vector<Coverage>& runs) {
    Coverage whole;
    for (const Coverage& run : runs) {
        for (const auto& [path, file] : run) {
            FileCoverage& merged = whole[path];
            for (const auto& [line, hits] : file.lines) {
                merged.lines[line] += hits;
            }
            for (const auto& [name, function] : file.functions) {
                merged.functions[name] = {function.line, merged.functions[name].calls + function.calls};
            }
            merged.unlinked.insert(file.unlinked.begin(), file.unlinked.end());
        }
    }
    for (auto& [path, file] : whole) {
        // An unlinked function is not optimised, so it may list lines that have no code in a build that runs it.
        for (const auto& [name, lines] : std::exchange(file.unlinked, {})) {
            if (file.functions.try_emplace(name, FileCoverage::Function{lines.front()}).second) {
                for (const int line : lines) {
                    file.lines.try_emplace(line);
                }
            }
        }
        const std::vector<std::string> text = read_source_lines(path);
        std::erase_if(file.lines, [&](const auto& line) {
            return line.first < 1 || (line.first <= std::ssize(text) && is_only_braces(text[line.first - 1]));
        });
    }
    return whole;
}

std::string format_lcov(const Coverage& coverage) {
    std::string text;
    for (const auto& [path, file] : coverage) {
        text += fmt::format("TN:\nSF:{}\n", printable(path));
        for (const auto& [name, function] : file.functions) {
            text += fmt::format("FN:{},{}\n", function.line, printable(name));
        }
        for (const auto& [name, function] : file.functions) {
            text += fmt::format("FNDA:{},{}\n", function.calls, printable(name));
        }
        text += fmt::format("FNF:{}\nFNH:{}\n", file.functions.size(), functions_run(file));
        for (const auto& [line, hits] : file.lines) {
            text += fmt::format("DA:{},{}\n", line, hits);
        }
        text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", file.lines.size(), lines_run(file));
    }
    return text;
}

std::string format_coverage_summary(const Coverage& coverage) {
    std::string gaps;
    std::size_t lines = 0;
    std::size_t lines_hit = 0;
    std::size_t functions = 0;
    std::size_t functions_hit = 0;
    for (const auto& [path, file] : coverage) {
        lines += file.lines.size();
        lines_hit += lines_run(file);
        functions += file.functions.size();
        functions_hit += functions_run(file);
        if (lines_run(file) < file.lines.size()) {
            gaps += fmt::format("{:>5}%  {}: never ran {}\n", whole_percent(lines_run(file), file.lines.size()),
                                printable(display_path(path)), describe_unrun_lines(file));
        }
    }
    return fmt::format("Coverage: {} of {} lines ({}%), {} of {} functions\n{}", lines_hit, lines,
                       whole_percent(lines_hit, lines), functions_hit, functions, gaps);
}

}  // namespace boardless
