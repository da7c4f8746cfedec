#include "sim/tools/profile/baseline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>
#include <span>

#include "sim/program/optimisation_level.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/literal.hpp"

namespace boardless {
namespace {

using Json = nlohmann::ordered_json;
using Functions = decltype(ReportFigures::functions);

/// A function that is not watched is judged from this share of the run's busy cycles.
constexpr double kJudgedShare = 0.05;

/// Runs whose times differ by no more than this share should have as many frames.
constexpr double kSameTimeShare = 0.01;

constexpr std::array<std::string_view, 6> kMeasureOrder{"count", "rate", "late", "mean", "p99", "max"};

constexpr std::string_view kRemedy = "make one with `boardless profile --report FILE.json`";

/// what() says which key, since the library's own errors do not.
class WrongKey : public std::runtime_error {
public:
    WrongKey(const char* key, const char* problem) : std::runtime_error(fmt::format("\"{}\" {}", key, problem)) {}
};

template <typename Value>
Value get(const Json& object, const char* key, std::optional<Value> fallback = {}) {
    if (!object.contains(key)) {
        return fallback ? *fallback : throw WrongKey(key, "is missing");
    }
    constexpr bool kIsNumber = std::is_arithmetic_v<Value>;
    if (kIsNumber ? !object[key].is_number() : !object[key].is_string()) {
        throw WrongKey(key, kIsNumber ? "is not a number" : "is not text");
    }
    return object[key].get<Value>();
}

void check_format(const Json& report, const std::filesystem::path& path) {
    const auto format = get<double>(report, "format", kReportFormat);
    if (format != kReportFormat) {
        throw InputError(
            path, 0,
            fmt::format("the baseline is in report format {}, and this boardless reads format {}; {}{}", format,
                        kReportFormat, format > kReportFormat ? "install a newer boardless, or " : "", kRemedy));
    }
}

std::map<std::string, double> numbers(const Json& object, std::initializer_list<const char*> keys) {
    std::map<std::string, double> found;
    for (const char* key : keys) {
        if (object.contains(key)) {
            found[key] = get<double>(object, key);
        }
    }
    return found;
}

/// Files tell functions apart only where names do not, so that a function may move to another file.
const ReportFigures::Function* counterpart(const Functions::value_type& function, const Functions& own,
                                           const Functions& others) {
    const auto& [name, figures] = function;
    const bool is_unique = own.count(name) == 1 && others.count(name) == 1;
    for (auto [other, end] = others.equal_range(name); other != end; ++other) {
        if (is_unique || other->second.file == figures.file) {
            return &other->second;
        }
    }
    return nullptr;
}

std::string label(const Functions::value_type& function, const Functions& own) {
    return own.count(function.first) == 1 ? function.first : function.second.file + ":" + function.first;
}

bool have_one_length(const ReportFigures& before, const ReportFigures& after) {
    return before.stop == after.stop && (after.stop != "time" || before.seconds == after.seconds);
}

void compare_functions(const ReportFigures& old_run, const ReportFigures& run, Comparison& comparison) {
    const Functions& before = old_run.functions;
    const Functions& after = run.functions;
    const bool is_alike = have_one_length(old_run, run);
    // A speed-up must not make a small function count.
    const double whole = std::max(run.busy.value_or(0), is_alike ? old_run.busy.value_or(0) : 0);
    for (const auto& function : after) {
        const ReportFigures::Function& now = function.second;
        const ReportFigures::Function* old = counterpart(function, after, before);
        if (old == nullptr) {
            comparison.added.push_back(label(function, after));
        } else if (old->has_returned && now.has_returned) {
            // Fewer calls that each do more are no loss.
            const bool is_judged =
                now.is_watched || (now.total >= kJudgedShare * whole && !(is_alike && now.total < old->total));
            // A function that is called more often has gained too, which only runs of one length can show.
            const double gained = is_alike ? now.total - old->total : (now.mean - old->mean) * now.calls;
            const auto add = [&](const char* measure, double was, double is) {
                comparison.changes.push_back({.subject = label(function, after),
                                              .measure = measure,
                                              .before = was,
                                              .after = is,
                                              .is_judged = is_judged,
                                              .cycles_gained = gained});
            };
            add("mean", old->mean, now.mean);
            if (old->max && now.max) {
                add("max", *old->max, *now.max);
            }
        }
    }
    for (const auto& function : before) {
        if (counterpart(function, before, after) == nullptr) {
            comparison.removed.push_back(label(function, before));
        }
    }
}

void compare_numbers(const std::map<std::string, double>& before, const std::map<std::string, double>& after,
                     Change change, Comparison& comparison) {
    for (const auto& [key, value] : after) {
        if (const auto old = before.find(key); old != before.end()) {
            change.measure = key;
            change.before = old->second;
            change.after = value;
            comparison.changes.push_back(change);
        }
    }
}

void compare_frames(const ReportFigures& old_run, const ReportFigures& run, Comparison& comparison) {
    const ReportFigures::Frames& before = old_run.frames;
    const ReportFigures::Frames& after = run.frames;
    if (before.count == 0) {
        return;
    }
    const auto add = [&](const char* measure, double was, double is, bool is_more_better) -> Change& {
        return comparison.changes.emplace_back(
            Change{"frame", measure, was, is, Change::Kind::Frame, true, is_more_better});
    };
    // Firmware that has stopped by itself was given time enough.
    const bool had_same_time = run.stop == "returned" || run.stop == "fault" ||
                               std::abs(run.seconds - old_run.seconds) <= kSameTimeShare * old_run.seconds;
    if (had_same_time) {
        // One frame more or less may only be the last one, ending just after the run.
        add("count", before.count, after.count, true).is_judged = before.count - after.count > 1;
    }
    // To the precision that is shown, since a rate moves with the cycle at which each frame begins.
    const auto rounded = [](double rate) { return std::stod(fmt::format("{:.3g}", rate)); };
    if (rounded(before.rate) != rounded(after.rate)) {
        add("rate", before.rate, after.rate, true);
    }
    if (had_same_time && before.late && after.late) {
        add("late", *before.late, *after.late, false);
    }
    const std::size_t first_cost = comparison.changes.size();
    compare_numbers(before.costs, after.costs, {.subject = "frame", .kind = Change::Kind::Frame}, comparison);
    for (Change& change : std::span(comparison.changes).subspan(first_cost)) {
        change.cycles_gained = change.measure == "mean" ? (change.after - change.before) * after.count : 0;
    }
}

void compare_runs(const ReportFigures& before, const ReportFigures& after, Comparison& comparison) {
    if (!have_one_length(before, after)) {
        comparison.notes.emplace_back("the runs differ in length, so their totals are not compared");
    } else if (before.busy && after.busy) {
        comparison.changes.push_back(
            {"run", "busy", *before.busy, *after.busy, Change::Kind::Run, true, false, *after.busy - *before.busy});
    }
    // A program that used to end and now hangs may idle all the while, which no other figure would show.
    if (before.stop == "returned" && after.stop == "time" && after.seconds > before.seconds) {
        comparison.changes.push_back({"run", "ms", before.seconds * 1e3, after.seconds * 1e3, Change::Kind::Run});
        comparison.notes.emplace_back("main returned in the baseline, and has not in this run");
    }
}

ReportFigures::Frames read_frames(const Json& report) {
    const Json& frames = report.at("frames");
    ReportFigures::Frames figures{.count = get<double>(frames, "count", 0)};
    if (figures.count == 0) {
        return figures;
    }
    figures.costs = numbers(frames, {"mean", "p99", "max"});
    if (frames.contains("late")) {
        figures.late = get<double>(frames, "late");
    }
    // Older reports have no rate, but they have the length of their frames.
    double span = 0;
    for (const auto& [key, cycles] : numbers(frames, {"computing", "display_wait", "idle", "asleep"})) {
        span += cycles;
    }
    figures.rate = get<double>(frames, "rate", span > 0 ? figures.count * get<double>(report, "fcy", 0) / span : 0);
    return figures;
}

}  // namespace

ReportFigures figures_of(const Json& report) {
    ReportFigures figures{.stop = get<std::string>(report, "stop", ""), .seconds = get<double>(report, "seconds", 0)};
    std::set<std::string> watched;
    for (const Json& entry : report.value("watch", Json::array())) {
        watched.insert(get<std::string>(entry, "name"));
    }
    for (const Json& entry : report.at("functions")) {
        const auto name = get<std::string>(entry, "name");
        const auto calls = get<double>(entry, "calls");
        const double idle = get<double>(entry, "idle", 0);
        if (calls > 0 && get<std::string>(entry, "kind", "") != "outside") {
            const double unfinished = get<double>(entry, "unfinished", 0);
            // The mean leaves out a call that was cut short, but it cannot leave out idle time.
            const double mean = unfinished > 0 && idle == 0 ? get<double>(entry, "mean")
                                                            : (get<double>(entry, "inclusive") - idle) / calls;
            const auto max = idle == 0 ? std::optional(get<double>(entry, "max")) : std::nullopt;
            figures.functions.insert({name,
                                      {get<std::string>(entry, "file", ""), mean, max, unfinished < calls,
                                       get<double>(entry, "inclusive") - idle, watched.contains(name), calls}});
        }
    }
    if (report.contains("frames")) {
        figures.frames = read_frames(report);
    }
    if (report.contains("memory")) {
        figures.memory = numbers(report.at("memory"), {"static_ram", "constants", "stack"});
    }
    if (report.contains("busy_cycles")) {
        figures.busy = get<double>(report, "busy_cycles");
    }
    if (report.contains("model")) {
        const Json& model = report.at("model");
        if (model.contains("for_size") && model.at("for_size") == true) {
            figures.level = level_name(kSizeLevel);
        } else if (!model.contains("level") || !model.at("level").is_null()) {
            figures.level = fmt::format("{}", get<double>(model, "level"));
        }
    }
    return figures;
}

ReportFigures read_baseline(const std::filesystem::path& path) {
    const std::string text = read_file(path);
    try {
        // No figure lies this deep, and copying what does could exhaust the stack.
        constexpr int kDeepest = 64;
        const Json report =
            Json::parse(text, [&](int depth, Json::parse_event_t, const Json&) { return depth < kDeepest; });
        check_format(report, path);  // First, since another format may have other keys.
        if (!report.contains("functions") || !report["functions"].is_array()) {
            throw InputError(path, 0, fmt::format("the baseline has no \"functions\"; {}", kRemedy));
        }
        return figures_of(report);
    } catch (const Json::parse_error& error) {
        const std::string_view read = std::string_view(text).substr(0, std::max<std::size_t>(error.byte, 1) - 1);
        const auto line = static_cast<int>(std::ranges::count(read, '\n')) + 1;
        throw InputError(path, line, fmt::format("the baseline is not valid JSON; {}", kRemedy));
    } catch (const Json::out_of_range&) {
        throw InputError(path, 0, fmt::format("a number in the baseline is too large; {}", kRemedy));
    } catch (const WrongKey& error) {
        throw InputError(path, 0, fmt::format("the baseline is no profile report, as {}; {}", error.what(), kRemedy));
    }
}

double Change::percent() const {
    return before == 0 ? HUGE_VAL : (after - before) * 100 / before;
}

Comparison compare_figures(const ReportFigures& before, const ReportFigures& after) {
    Comparison comparison;
    compare_functions(before, after, comparison);
    compare_frames(before, after, comparison);
    compare_runs(before, after, comparison);
    compare_numbers(before.memory, after.memory,
                    {.subject = "memory", .kind = Change::Kind::Memory, .is_judged = false}, comparison);
    if (before.level && after.level && before.level != after.level) {
        comparison.notes.push_back(fmt::format("the baseline is -O{} and this run -O{}", *before.level, *after.level));
    }
    std::erase_if(comparison.changes, [](const Change& change) { return change.before == change.after; });
    std::ranges::sort(comparison.changes, {}, [](const Change& change) {
        return std::tuple(change.kind, change.kind == Change::Kind::Function ? -change.cycles_gained : 0,
                          change.subject, std::ranges::find(kMeasureOrder, change.measure), change.measure);
    });
    return comparison;
}

std::optional<double> parse_percent(std::string_view text) {
    text.remove_suffix(text.ends_with('%') ? 1 : 0);
    const std::optional<double> value = parse_number(text.substr(0, text.find_last_not_of(' ') + 1));
    return value && std::isfinite(*value) && *value >= 0 ? value : std::nullopt;
}

}  // namespace boardless
