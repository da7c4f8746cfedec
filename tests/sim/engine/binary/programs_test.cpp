// Programs that XC16 built.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/harness/workspace.hpp"
#include "tests/sim/engine/binary/assembly_run.hpp"
#include "tests/sim/engine/binary/table.hpp"

namespace boardless::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// Calls and inclusive cycles by name. Recursion's cycles count once.
class CallTotals : public CpuObserver {
public:
    explicit CallTotals(Cpu& cpu) : program_(cpu.program()) {
        for (FunctionId function = 0; function < program_.functions.size(); ++function) {
            if (!program_.functions[function].is_inlined) {
                subscriptions_.push_back(cpu.watch_function(*this, function));
            }
        }
    }

    struct Total {
        std::uint64_t calls = 0;
        Cycle cycles = 0;
        int depth = 0;
    };
    std::map<std::string, Total> totals;

private:
    void function_entered(FunctionId function, Cycle cycle) override {
        Total& total = totals[program_.functions[function].name];
        ++total.calls;
        total.cycles -= total.depth++ == 0 ? cycle : 0;
    }
    void function_left(FunctionId function, Cycle cycle) override {
        Total& total = totals[program_.functions[function].name];
        total.cycles += --total.depth == 0 ? cycle : 0;
    }

    const Program& program_;
    Subscriptions subscriptions_;
};

class CycleProgramsAt : public testing::TestWithParam<std::string> {};

TEST_P(CycleProgramsAt, GiveTheirResultsAndEachFunctionsCycles) {
    const auto functions = read_table("functions.tsv");
    int programs = 0;
    for (const auto& row : read_table("expected.tsv")) {
        if (!row[0].ends_with(GetParam() + ".elf")) {
            continue;
        }
        SCOPED_TRACE(row[0]);
        ++programs;
        AssemblyRun run(read_linked_file(linked("cycles/" + row[0]), "."));
        CallTotals calls(run.cpu());
        EXPECT_EQ(run.run(100 * kSecond).cpu().state(), CpuState::Returned);
        EXPECT_THAT(run.codes(), testing::IsEmpty());
        EXPECT_EQ(run.word(std::stoi(row[3], nullptr, 0)), std::stoul(row[1]));
        EXPECT_EQ(calls.totals["bench"].cycles, std::stoul(row[2]));
        for (const auto& function : functions) {
            if (function[0] + "." + function[1] + ".elf" == row[0] && function[0] != "long_math") {
                EXPECT_EQ(calls.totals[function[2]].calls, std::stoul(function[3])) << function[2];
                EXPECT_EQ(calls.totals[function[2]].cycles, std::stoul(function[4])) << function[2];
            }
        }
    }
    EXPECT_EQ(programs, 66);
}

INSTANTIATE_TEST_SUITE_P(Levels, CycleProgramsAt, testing::Values("O0", "O1", "O2", "Os"));

class LinkedFirmware : public testing::TestWithParam<std::string> {
protected:
    static fs::path project() { return source_folder() / "firmware" / GetParam().substr(0, GetParam().find('.')); }
    static std::string file(const char* extension) { return linked("firmware/" + GetParam() + extension); }
};

TEST_P(LinkedFirmware, PassesTheScenariosOfItsSource) {
    const Workspace workspace;
    fs::copy(source_folder() / "firmware", workspace.path(), fs::copy_options::recursive);
    std::vector<std::string> command{"test", "--binary", file(".elf")};
    for (const fs::directory_entry& entry : fs::directory_iterator(workspace.path(project().filename()) / "tests")) {
        const fs::path& path = entry.path();
        // Some need a build with other macros, and the budgets are those of -O1. These binaries set the PLL
        // while it runs, which their sources do not, so a reset rightly warns.
        const std::string text = path.extension() == ".yaml" ? read_file(path) : "";
        const bool applies = !text.empty() && text.find("\ndefines:") == std::string::npos &&
                             text.find("\nproject:") == std::string::npos && path.filename() != "reset.test.yaml" &&
                             (path.filename() != "cycle-budgets.test.yaml" || !GetParam().ends_with("O0"));
        if (applies) {
            command.push_back(path);
        }
    }
    const ProcessResult result = workspace.boardless(command);
    EXPECT_EQ(result.exit_code, 0) << result.output << result.errors;
}

TEST_P(LinkedFirmware, RunsAlikeFromHexAndElfAndWithoutShortcuts) {
    const Workspace workspace;
    const auto outcome = [&](std::vector<std::string> command) {
        command.insert(command.end(), {project(), "--headless", "--for", "100ms", "--strict", "--screenshot", "end.png",
                                       "--report", "report.json"});
        const ProcessResult result = workspace.boardless(command);
        EXPECT_EQ(result.exit_code, 0) << result.errors;
        EXPECT_THAT(result.errors, testing::Not(HasSubstr("[race]")));
        return std::pair(nlohmann::json::parse(workspace.read("report.json"))["cycles"],
                         std::hash<std::string>()(workspace.read("end.png")));
    };
    const auto expected = outcome({"run", "--binary", file(".elf")});
    EXPECT_EQ(outcome({"profile", "--binary", file(".hex"), "--vcd", "quick.vcd"}), expected);
    EXPECT_EQ(outcome({"run", "--binary", file(".hex"), "--no-shortcuts", "--vcd", "plain.vcd"}), expected);
    EXPECT_TRUE(workspace.read("quick.vcd") == workspace.read("plain.vcd"));
}

INSTANTIATE_TEST_SUITE_P(Examples, LinkedFirmware,
                         testing::Values("rotation-viewer.O1", "shift-register.O1", "tetris-array.O1",
                                         "tetris-matrix.O1", "tetris-tft.O1", "tetris.O0", "tetris.O1", "tetris.O2",
                                         "tetris.Os"));

TEST(LinkedWarnings, HaveTheSamePlacesWithoutShortcuts) {
    const Workspace workspace;
    std::vector<std::string> command{"run", source_folder() / "tests/binaries/register-writes.hex", "--headless",
                                     "--for", "10ms"};
    const std::string errors = workspace.boardless(command).errors;
    EXPECT_THAT(errors, HasSubstr("I2C1 cannot make a start"));
    command.emplace_back("--no-shortcuts");
    EXPECT_EQ(workspace.boardless(command).errors, errors);
}

TEST(LinkedScenario, AFirstStepFindsTheVariablesInitialised) {
    const Workspace workspace;
    workspace.write("a.test.yaml", "binary: " + linked("cycles/blend_channels.O0.elf").string() + R"(
steps:
  - expect-variable: {name: result, value: 0}
  - set-variable: {name: result, value: 7}
  - delay: 1ms
  - expect-variable: {name: result, value: 7}
  - wait-call: bench
  - wait-variable: {name: result, value: 30947}
)");
    const ProcessResult result = workspace.boardless({"test"});
    EXPECT_EQ(result.exit_code, 0) << result.output << result.errors;
}

TEST(LinkedProfile, IsExactAndAnnotatesTheDisassembly) {
    const Workspace workspace;
    const ProcessResult result = workspace.boardless(
        {"profile", linked("cycles/blend_channels.O0.elf"), "--disassembly", "code.txt", "--report", "report.json"});
    EXPECT_THAT(result.output, HasSubstr("exact for this binary, by the manuals' timing"));
    EXPECT_THAT(result.output, testing::ContainsRegex("blend +288 +19008 +19008"));
    EXPECT_THAT(result.output, HasSubstr("main > bench > fade_line > blend"));
    EXPECT_THAT(result.output, testing::Not(HasSubstr("estimated")));
    EXPECT_THAT(workspace.read("code.txt"), testing::ContainsRegex("864 +288 +[0-9A-F]+ +return"));
    const auto report = nlohmann::json::parse(workspace.read("report.json"));
    EXPECT_EQ(report["engine"], "binary");
    EXPECT_EQ(report["stop"], "returned");
}

}  // namespace
}  // namespace boardless::test
