// Expressions in --print, scenarios and waveforms, on both engines.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/harness/paths.hpp"
#include "tests/harness/workspace.hpp"

namespace boardless::test {
namespace {

using testing::HasSubstr;

TEST(Print, TakesPointersAndIndexes) {
    const Workspace workspace;
    workspace.write("main.c", R"(
        struct P { int x; } p = {7}, *q = &p; int a[12] = {0,1,2,3,4,5,6,7,8,9,10,11}; int i = 2;
        int main(void) { return q->x + a[i]; })");
    const ProcessResult result =
        workspace.boardless({"run", "main.c", "--headless", "--print", "q->x", "--print", "a[i]"});
    EXPECT_EQ(result.exit_code, 0) << result.errors;
    EXPECT_EQ(result.output, "q->x = 7\na[i] = 2\n");
}

TEST(Print, ADoubleIsAsWideAsTheProjectSays) {
    const Workspace workspace;
    workspace.write("main.c", "int main(void) { return 0; }");
    workspace.write("boardless.toml", "[firmware]\nsources = [\"main.c\"]\nwide_double = true\n");
    EXPECT_EQ(workspace.boardless({"run", "--headless", "--print", "16777216.0 + 1"}).output,
              "16777216.0 + 1 = 16777217\n");
}

/// The firmware gives node N of `pool` the value 23 N mod 64, and sorts it into the list at `first`. So the list starts
/// with node 0, and second comes node 1 (23), then node 3 (5), then node 14 (2). The parameter names the engine.
class SortedList : public testing::TestWithParam<std::string> {
protected:
    ProcessResult run(std::vector<std::string> words) const {
        workspace.write("main.c",
                        read_file(source_folder() / "tests/cycles/programs/pool_layout.c") +
                            "#include <libpic30.h>\nint main(void) { __delay32(1000); bench(); for (;;) {} }\n");
        words.insert(
            words.begin(),
            {"run", GetParam() == "source" ? "main.c" : build_folder() / "tests/binaries/cycles/pool_layout.O0.elf",
             "--headless", "--report", "report.json"});
        return workspace.boardless(words);
    }
    ProcessResult play(const std::string& steps) const {
        workspace.write("a.test.yaml", "steps:\n" + steps);
        return run({"--scenario", "a.test.yaml"});
    }
    nlohmann::json report() const { return nlohmann::json::parse(workspace.read("report.json")); }

    Workspace workspace;
};

TEST_P(SortedList, IsPrintedAndReported) {
    const ProcessResult result =
        run({"--for", "100ms", "--print", "first->next->value", "--print", "first->next - pool", "--print",
             "pool[stride].stamp / 1e3", "--print", "$cycles"});
    EXPECT_THAT(
        result.output,
        testing::StartsWith("first->next->value = 2\nfirst->next - pool = 14\npool[stride].stamp / 1e3 = 192\n"));
    EXPECT_EQ(report().at("variables").at("first->next - pool"), 14);
    EXPECT_EQ(report().at("variables").at("$cycles"), report().at("cycles"));
}

TEST_P(SortedList, WhatCannotBePrintedFailsTheRunAndDropsNothingElse) {
    const ProcessResult result = run({"--for", "100ms", "--print", "pool[stride * 2].tag", "--print", "stride"});
    EXPECT_EQ(result.exit_code, 1);
    EXPECT_THAT(result.errors,
                HasSubstr("error: --print pool[stride * 2].tag: 'pool' has 32 elements, so [46] is past its end"));
    EXPECT_EQ(report().at("variables"), nlohmann::json::parse(R"({"pool[stride * 2].tag": null, "stride": 23})"));

    const ProcessResult wrong = run({"--print", "first->nxt"});
    EXPECT_EQ(wrong.exit_code, 2);
    EXPECT_THAT(wrong.errors, HasSubstr("did you mean 'next'?"));
}

TEST_P(SortedList, IsAwaitedSetAndChecked) {
    const ProcessResult result = play(R"(
  - wait-variable: {name: first->next->value, value: 2}
  - set-variable: {name: first->next->tag, value: z}
  - expect-variable: {name: "pool[14]", value: {tag: z}}
  - set-variable: {name: stride, value: 14}
  - expect-variable: {name: "pool[stride].tag == 'z'", value: true}
  - set-variable: {name: "*(long *)&PR2", value: 0x12345678}
  - expect-variable: {name: PR3, value: 0x1234})");
    EXPECT_EQ(result.exit_code, 0) << result.errors;
}

TEST_P(SortedList, AStepThatCannotReadOrSetSaysWhere) {
    for (const auto& [step, code, message] : std::vector<std::tuple<std::string, int, std::string>>{
             {"expect-variable: {name: first->value, value: 0}", 1,
              "first->value cannot be read: 'first' is a null pointer"},
             {"set-variable: {name: first->value, value: 0}", 1, "'first' is a null pointer"},
             {"wait-variable: {name: \"pool[stride + 9].tag\", value: 0, timeout: 3ms}", 1, "[32] is past its end"},
             {"expect-variable: {name: ! stride, value: 23}", 2, "starts with ! needs quotes"},
             {"expect-variable: {name: !first && stride, value: 23}", 2, "starts with ! needs quotes"},
             {"expect-variable: {name: *first, value: {tag: 0}}", 2, "or starts with *"},
             {"set-variable: {name: stride + 1, value: 0}", 2, "'stride + 1' is no variable"},
             {"set-variable: {name: first->tag, value: 300}", 2, "does not fit 'first->tag'"},
             {"expect-variable: {name: stride +, value: 0}", 2, "cannot read 'stride +' at its end"}}) {
        const ProcessResult result = play("  - " + step);
        EXPECT_EQ(result.exit_code, code) << step;
        EXPECT_THAT(result.errors, testing::AllOf(HasSubstr("a.test.yaml:2: error: "), HasSubstr(message)));
    }
}

TEST_P(SortedList, IsFollowedInWaveforms) {
    ASSERT_EQ(
        run({"--for", "100ms", "--vcd", "a.vcd", "--vcd-var", "*first->next", "--vcd-var", "PR1 - stride"}).exit_code,
        0);
    const std::string vcd = workspace.read("a.vcd");
    const auto values_of = [&](const std::string& signal) {
        const std::size_t end = vcd.find(" var." + signal + " ");
        const std::string code = vcd.substr(vcd.rfind(' ', end - 1), end - vcd.rfind(' ', end - 1));
        std::vector<std::string> values;
        std::istringstream lines(vcd);
        for (std::string line; std::getline(lines, line);) {
            if (line.starts_with('r') && line.ends_with(code)) {
                values.push_back(line.substr(1, line.find(' ') - 1));
            }
        }
        // Before start-up has cleared RAM, the pointers lead anywhere.
        return std::vector(values.end() - std::min<std::ptrdiff_t>(std::ssize(values), 4), values.end());
    };
    EXPECT_THAT(values_of("(*first->next).value"), testing::ElementsAre("nan", "23", "5", "2"));
    EXPECT_EQ(values_of("PR1-stride").back(), "65512");
}

INSTANTIATE_TEST_SUITE_P(, SortedList, testing::Values("source", "binary"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace boardless::test
