// The cost model against XC16's own cycle counts. docs/accuracy.md describes the programs and the tables.

#include "sim/engine/source/compiler/charge/accuracy.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

#include "tests/harness/firmware_run.hpp"
#include "tests/harness/paths.hpp"

namespace boardless::test {
namespace {

/// Just above what is measured, in percent.
struct Limits {
    double mean;
    double worst;
    double game_functions;
};
constexpr std::array<Limits, 4> kLimits{{{1.5, 5.5, 1}, {3.5, 9, 3}, {4.5, 17.5, 3}, {5, 14.5, 3}}};
constexpr std::array<Limits, 4> kLimitsOfEveryThird{{{1.8, 6.5, 1.5}, {5, 16.3, 4}, {4.8, 13.3, 4}, {4.5, 21, 5.5}}};

constexpr const char* kMain = "unsigned bench(void); unsigned result; int main(void) { result = bench(); return 0; }";

struct Program {
    std::string name;
    std::int64_t checksum = 0;
    std::map<std::string, double> cycles;  ///< Inclusive, by function.
};

/// Whether the count holds calls of stand-ins for the vendor's routines.
bool is_unmeasured(const std::string& name, int level) {
    return name == "long_math" || (level == 0 && name == "copy_records") ||
           (level == kSizeLevel && (name == "control_pid" || name == "probe_multiply_divide"));
}

std::istringstream rows_of(const std::string& table) {
    const std::string text = read_file(source_folder() / "tests/binaries" / table);
    return std::istringstream(text.substr(text.find('\n')));
}

std::map<std::string, Program> programs_at(int level) {
    std::map<std::string, Program> by_name;
    std::string name;
    std::string rest;
    std::istringstream results = rows_of("expected.tsv");
    for (std::int64_t checksum = 0; results >> name >> checksum && std::getline(results, rest);) {
        name.erase(name.find('.'));
        by_name[name] = {name, checksum};
    }
    std::string row_level;
    std::string function;
    std::istringstream counts = rows_of("functions.tsv");
    for (double calls = 0, cycles = 0; counts >> name >> row_level >> function >> calls >> cycles;) {
        if (row_level == "O" + level_name(level)) {
            by_name.at(name).cycles[function] = cycles;
        }
    }
    return by_name;
}

class Errors {
public:
    void add(double percent) { sizes_.push_back(std::abs(percent)); }
    double mean() const {
        return std::accumulate(sizes_.begin(), sizes_.end(), 0.0) / static_cast<double>(sizes_.size());
    }
    double worst() const { return *std::max_element(sizes_.begin(), sizes_.end()); }

    void print(std::string_view title) const {
        fmt::print("{:<34}{:>3}   mean {:4.1f} %   worst {:4.1f} %\n", title, sizes_.size(), mean(), worst());
    }

private:
    std::vector<double> sizes_;
};

struct Findings {
    Errors programs;
    Errors functions;

    void check(std::string_view title, const Limits& limits) const {
        programs.print(title);
        functions.print("  functions of its games");
        EXPECT_LE(programs.mean(), limits.mean) << title;
        EXPECT_LE(programs.worst(), limits.worst) << title;
        EXPECT_LE(functions.mean(), limits.game_functions) << title;
    }
};

void measure(const Program& program, int level, Findings& findings) {
    const std::string source = read_file(source_folder() / "tests/cycles/programs" / (program.name + ".c"));
    FirmwareRun run(kMain, {.level = level, .probes = Probes::Calls, .more_files = {{program.name + ".c", source}}});
    EXPECT_EQ(run.run().value("result"), program.checksum) << program.name;
    if (is_unmeasured(program.name, level)) {
        return;
    }
    const auto error_of = [&](const std::string& function) {
        return 100 * (static_cast<double>(run.cost(function).inclusive) / program.cycles.at(function) - 1);
    };
    fmt::print("{:<26}{:>9}{:>9}{:>+8.1f} %\n", program.name, program.cycles.at("bench"), run.cost("bench").inclusive,
               error_of("bench"));
    findings.programs.add(error_of("bench"));
    if (program.name.starts_with("collision_") || program.name.starts_with("lineclear_")) {
        for (const auto& [function, cycles] : program.cycles) {
            findings.functions.add(error_of(function));
        }
    }
}

class Accuracy : public testing::TestWithParam<int> {};

TEST_P(Accuracy, ChecksumsAndCyclesMatchXc16) {
    const int level = GetParam();
    Findings tuned;
    Findings set_aside;
    fmt::print("-O{:<24}{:>9}{:>9}{:>10}\n", level_name(level), "XC16", "model", "error");
    int position = 0;
    for (const auto& [name, program] : programs_at(level)) {
        measure(program, level, ++position % 3 == 0 ? set_aside : tuned);
    }
    tuned.check("Two thirds", kLimits.at(level));
    set_aside.check("Every third", kLimitsOfEveryThird.at(level));

    // The quoted figures are of programs that the model has never seen, so those that it has must be no worse.
    const CostModel& quoted = compiler::kCostModels.at(level);
    EXPECT_LE(set_aside.programs.mean(), quoted.mean_error_percent) << "profiles promise more than this";
    EXPECT_LE(set_aside.programs.worst(), quoted.worst_error_percent);
}

INSTANTIATE_TEST_SUITE_P(Levels, Accuracy, testing::Range(0, kSizeLevel + 1));

}  // namespace
}  // namespace boardless::test
