#include "sim/tools/profile/estimate_check.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "sim/tools/profile/function_table.hpp"

namespace boardless {
namespace {

using Kind = FunctionProfile::Kind;

/// The row of the estimate that has the same function, or kNoRow.
Row find_twin(const Profile& estimate, const FunctionProfile& function) {
    const bool is_unique = std::ranges::count(estimate.functions, function.name, &FunctionProfile::name) == 1;
    const auto twin = std::ranges::find_if(estimate.functions, [&](const FunctionProfile& other) {
        return other.calls > 0 && other.name == function.name &&
               (is_unique || other.path.filename() == function.path.filename());
    });
    return twin == estimate.functions.end() ? kNoRow : static_cast<Row>(twin - estimate.functions.begin());
}

bool has_returned(const FunctionProfile& function) {
    return function.calls > function.unfinished;
}

/// A call that the end of the run cut short counts as the part of a call that it got through.
double calls_done(const FunctionProfile& function) {
    const auto calls = static_cast<double>(function.calls);
    if (function.unfinished == 0 || function.mean == 0) {
        return calls;
    }
    return std::min(calls, static_cast<double>(function.inclusive) / static_cast<double>(function.mean));
}

double busy_cycles(const FunctionProfile& function) {
    return static_cast<double>(function.inclusive - function.idle);
}

/// Matches the functions of two profiles, and tells how much work each did in the one for a unit of work in the other.
class WorkRatios {
public:
    WorkRatios(const Profile& estimate, const Profile& exact) : estimate_(estimate) {
        for (const FunctionProfile& function : exact.functions) {
            // The calls of a library differ between the two, and a partly inlined function has some in its callers.
            const bool is_comparable =
                function.calls > 0 && function.kind != Kind::Library && !function.is_inlined &&
                std::ranges::count(exact.functions, function.name + " (inlined)", &FunctionProfile::name) == 0;
            if (const Row twin = find_twin(estimate, function); is_comparable && twin != kNoRow) {
                twins_[twin] = &function;
            }
        }
    }

    /// If not, the function is taken as a part of its caller.
    bool has_twin(Row row) const { return twins_.contains(row); }
    /// The binary's work over the estimate's. Nothing if the profiles do not tell.
    std::optional<double> of(Row row) const {
        const std::optional<double> ratio = by_calls(row);
        return ratio ? ratio : by_callees(row);
    }

private:
    std::optional<double> by_calls(Row row) const {
        const auto twin = twins_.find(row);
        if (twin == twins_.end() || !has_returned(estimate_.functions[row]) || !has_returned(*twin->second)) {
            return std::nullopt;
        }
        return calls_done(*twin->second) / calls_done(estimate_.functions[row]);
    }

    /// A function that never returns has gone round as often as it has called the callee that it spends most in. The
    /// hits of its lines are no guide, since the two engines count those differently.
    std::optional<double> by_callees(Row row) const {
        const CallEdge* most = nullptr;
        for (const CallEdge& edge : estimate_.edges) {
            if (edge.caller == row && edge.calls > kFewestPasses && by_calls(edge.callee) &&
                (most == nullptr || edge.inclusive > most->inclusive)) {
                most = &edge;
            }
        }
        return most != nullptr ? by_calls(most->callee) : std::nullopt;
    }

    static constexpr std::uint64_t kFewestPasses = 2;

    const Profile& estimate_;
    std::map<Row, const FunctionProfile*> twins_;  // By the estimate's row.
};

/// Each box of the flame graph takes its function's ratio, or else that of the box above it. Nothing if there is no
/// ratio for most of the cycles.
std::optional<double> estimate_for_equal_work(const Profile& estimate, const Profile& exact) {
    using Ratio = std::optional<double>;
    const WorkRatios ratios(estimate, exact);
    std::map<Row, Ratio> known;
    const auto busy = static_cast<double>(estimate.busy());
    double scaled = busy;
    double unscaled = 0;
    std::vector<Ratio> above{1};
    for (const CallPath& path : estimate.paths) {
        above.resize(path.depth + 1);
        if (ratios.has_twin(path.function) && !known.contains(path.function)) {
            known[path.function] = ratios.of(path.function);
        }
        const Ratio ratio = ratios.has_twin(path.function) ? known[path.function] : above.back();
        // The box above has counted these cycles at its own ratio.
        const auto cycles = static_cast<double>(path.busy);
        scaled += cycles * (ratio.value_or(1) - above.back().value_or(1));
        unscaled += (ratio ? 0 : cycles) - (above.back() ? 0 : cycles);
        above.push_back(ratio);
    }
    // Where the CPU was mostly idle, it got through all the work that there was.
    return 2 * unscaled > busy && estimate.idle < estimate.busy() ? std::nullopt : Ratio(scaled);
}

}  // namespace

EstimateCheck check_estimate(const Profile& estimate, const Profile& exact) {
    EstimateCheck check;
    const std::optional<double> run = estimate_for_equal_work(estimate, exact);
    check.compares_run = run.has_value();
    if (run) {
        check.entries.push_back({"[run]", 1, *run, static_cast<double>(exact.busy())});
    }
    // The frames of a timer hold equal time, and not equal work.
    if (estimate.frames.summary.count > 0 && exact.frames.summary.count > 0 && !exact.frames.is_automatic) {
        check.entries.push_back({"[frame]", exact.frames.summary.count,
                                 static_cast<double>(estimate.frames.summary.mean),
                                 static_cast<double>(exact.frames.summary.mean)});
    }
    for (const FunctionProfile& function : exact.functions) {
        if (function.calls == 0 || function.kind == Kind::Outside) {
            continue;
        }
        const Row row = find_twin(estimate, function);
        if (function.is_inlined) {
            check.inlined.push_back(function.name);
        } else if (row == kNoRow) {
            check.unmatched.push_back(function.name);
        } else if (const FunctionProfile& twin = estimate.functions[row];
                   has_returned(function) && has_returned(twin)) {
            const bool is_shared = std::ranges::count(exact.functions, function.name, &FunctionProfile::name) > 1;
            check.entries.push_back({is_shared ? function.file + ":" + function.name : function.name, function.calls,
                                     busy_cycles(twin) / calls_done(twin),
                                     busy_cycles(function) / calls_done(function)});
        }
    }
    return check;
}

const FunctionProfile* find_moved_function(const Profile& estimate, const Profile& exact) {
    // Compilers may give the line of the name or that of the opening brace.
    constexpr int kSlack = 1;
    for (const FunctionProfile& function : exact.functions) {
        const Row row = find_twin(estimate, function);
        if (row == kNoRow || function.kind == Kind::Library || function.is_inlined || function.line == 0) {
            continue;
        }
        const FunctionProfile& twin = estimate.functions[row];
        if (twin.path.filename() == function.path.filename() && std::abs(twin.line - function.line) > kSlack) {
            return &twin;
        }
    }
    return nullptr;
}

}  // namespace boardless
