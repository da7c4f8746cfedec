// The user's own Verilog, and --rtl, through the real program.

#include <gmock/gmock.h>

#include <cstdlib>

#include "tests/harness/paths.hpp"
#include "tests/harness/workspace.hpp"

namespace boardless::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr const char* kCounter =
    R"(module counter(input clk, input run, input show, input quit, output reg [7:0] count, output count_oe);
  assign count_oe = show;
  always @(posedge clk) if (run) count <= count + 1;
  always @(posedge quit) $finish;
endmodule
)";

// At the internal oscillator's 3.685 MHz, 36,850 cycles are 10 ms.
constexpr const char* kFirmware = R"(#include <xc.h>
#include <libpic30.h>
int counted;
int main(void) {
    LATD = 0; TRISD = 0xF8FF;
    _LATD8 = 1; __delay32(36850); _LATD8 = 0;
    _LATD9 = 1; Nop(); counted = PORTD & 0xFF;
    _LATD9 = 0; TRISD = 0xF800; LATD = 0x055;
    _LATD10 = QUIT;
}
)";

struct VerilogPart : testing::Test {
    ProcessResult run(const std::string& pins, const std::string& quit = "0") const {
        workspace.write("my board/main.c", kFirmware);
        workspace.write("my board/boardless.toml",
                        "[firmware]\nsources = ['main.c']\n\n[parts.counter]\ntype = 'verilog'\n"
                        "sources = ['counter.v']\ntop = 'counter'\nclock = '10 kHz'\npins = { " +
                            pins + " }\n");
        return workspace.boardless(
            {"run", "my board", "--headless", "--strict", "--print", "counted", "-DQUIT=" + quit});
    }

    Workspace workspace;
};

// One test, because each design takes seconds to compile.
TEST_F(VerilogPart, IsClockedWiredAndChecked) {
    workspace.write("my board/counter.v", kCounter);
    const std::string inputs = "run = 'RD8', show = 'RD9', quit = 'RD10'";
    const ProcessResult fine = run(inputs + ", count = 'RD0-RD7'");
    EXPECT_EQ(fine.exit_code, 0) << fine.errors;
    EXPECT_EQ(fine.output, "counted = 100\n");

    workspace.write("cut.yaml", "steps: [delay: 5ms, power-cycle, delay: 20ms]");
    const ProcessResult restarted = workspace.boardless(
        {"run", "my board", "--headless", "--strict", "--print", "counted", "-DQUIT=0", "--scenario", "cut.yaml"});
    EXPECT_EQ(restarted.output, "counted = 100\n") << restarted.errors;

    const ProcessResult finished = run(inputs + ", count = 'RD0-RD7'", "1");
    EXPECT_EQ(finished.exit_code, 1);
    EXPECT_THAT(finished.errors,
                AllOf(HasSubstr("main.c:9"), HasSubstr("counter.v:4: $finish"), HasSubstr("[verilog-stopped]")));

    for (const auto& [pins, message] : {std::pair{inputs + ", cuont = 'RD0-RD7'", "did you mean 'count'?"},
                                        {inputs + ", count = 'RD0-RD3'", "'count' has 8 bits"},
                                        {"run = 'RD8', show = 'VDD'", "input 'quit' is not wired"}}) {
        const ProcessResult wrong = run(pins);
        EXPECT_EQ(wrong.exit_code, 2);
        EXPECT_THAT(wrong.errors, AllOf(HasSubstr("boardless.toml:4: error:"), HasSubstr(message)));
    }

    workspace.write("my board/counter.v", "module counter(input clk, output q);\n  assign q = missing;\nendmodule\n");
    const ProcessResult broken = run("q = 'RD0'");
    EXPECT_EQ(broken.exit_code, 2);
    EXPECT_THAT(broken.errors, AllOf(HasSubstr("my board/counter.v:2: error:"), HasSubstr("missing")));
}

// Each change breaks the design, so that only the first run needs the slow C++ compiler.
TEST_F(VerilogPart, ACachedDesignFollowsItsIncludes) {
    namespace fs = std::filesystem;
    const std::string good = "`define LEVEL 1\n";
    workspace.write("main.c", "int main(void) {}");
    workspace.write("boardless.toml",
                    "[firmware]\nsources = ['main.c']\n[parts.p]\ntype = 'verilog'\ntop = 'top'\n"
                    "sources = ['one/top.v', 'two/empty.v']\npins = { q = 'RD0' }\n");
    workspace.write("one/top.v", "`include \"level.vh\"\nmodule top(output q); assign q = `LEVEL; endmodule\n");
    workspace.write("two/empty.v", "");
    fs::create_symlink(workspace.write("good.vh", good), workspace.path("two/level.vh"));
    workspace.write("poison/cstdint", "#error");
    fs::permissions(
        workspace.write("tools/clang++-19",
                        "#!/bin/sh\necho saved_meanwhile > good.vh\nPATH=${PATH#*:} exec clang++-19 \"$@\""),
        fs::perms::owner_all);
    const auto errors = [&] {
        return run_process({"env", "PATH=" + workspace.path("tools").string() + ":" + std::getenv("PATH"),
                            "CPATH=" + workspace.path("poison").string(), build_folder() / "bin/boardless", "run",
                            "--headless"},
                           workspace.path())
            .errors;
    };
    EXPECT_EQ(errors(), "");
    EXPECT_THAT(errors(), HasSubstr("error:"));
    workspace.write("good.vh", good);
    EXPECT_EQ(errors(), "");
    EXPECT_EQ(workspace.read("good.vh"), good) << "it came from the cache";

    workspace.write("one/level.vh.sv", "shadow");
    EXPECT_THAT(errors(), HasSubstr("error:"));
    fs::remove(workspace.path("one/level.vh.sv"));
    fs::remove(workspace.path("two/level.vh"));
    fs::create_symlink(workspace.write("bad.vh", "elsewhere"), workspace.path("two/level.vh"));
    EXPECT_THAT(errors(), HasSubstr("error:"));
}

struct Twins : testing::TestWithParam<const char*> {};

TEST_P(Twins, GiveTheFastModelsReportAndPicture) {
    const Workspace workspace;
    const std::filesystem::path tetris = source_folder() / "firmware/tetris";
    for (const std::string side : {"fast", "rtl"}) {
        std::vector<std::string> arguments{"run",         tetris,    "--headless", "--scenario",   tetris / GetParam(),
                                           "--for",       "700ms",   "--report",   side + ".json", "--screenshot",
                                           side + ".png", "--print", "shape"};
        if (side == "rtl") {
            arguments.emplace_back("--rtl");
        }
        const ProcessResult result = workspace.boardless(arguments);
        ASSERT_EQ(result.exit_code, 0) << result.errors;
    }
    EXPECT_EQ(workspace.read("rtl.json"), workspace.read("fast.json"));
    EXPECT_EQ(workspace.read("rtl.png"), workspace.read("fast.png"));
}

INSTANTIATE_TEST_SUITE_P(Tetris, Twins,
                         testing::Values("tests/title.test.yaml", "tests/bounce.test.yaml",
                                         "tests/clear-gap.test.yaml"));

}  // namespace
}  // namespace boardless::test
