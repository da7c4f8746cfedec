// The steps that put limits on frames, cycles and the stack.

#include "tests/sim/tools/scenario/probe_workspace.hpp"

namespace boardless::test {
namespace {

using testing::HasSubstr;

/// 100 frames a second, of 36,850 cycles. The first frame is the worst in every way.
class Measuring : public Workspace, public testing::Test {
protected:
    void SetUp() override {
        write("main.c", R"(
            #include <xc.h>
            #include <libpic30.h>
            #pragma config FWDTEN = OFF
            #pragma config FNOSC = FRC
            volatile int calls = 50, depth = 20, ticks_to_wait, hangs;
            void Work(void) { __delay32(1000); }
            void Dig(int n) { volatile char room[100]; room[0] = 0; if (n > 1) { Dig(n - 1); } }
            void Tick(void) { while (!_T1IF) {} _T1IF = 0; }
            void Step(void) {
                for (; calls > 0; calls--) { Work(); }
                if (depth) { Dig(depth); depth = 0; }
                for (; ticks_to_wait > 0; ticks_to_wait--) { Tick(); }
                while (hangs) {}
            }
            int main(void) { PR1 = 36849; T1CONbits.TON = 1; for (;;) { Tick(); Step(); } })");
        write("boardless.toml", "[firmware]\nsources = [\"main.c\"]\n[profile]\nframe = \"Step\"\nrate = 100\n");
    }

    /// The first of `steps` is on line 4.
    ProcessResult after_start(const std::string& steps, std::vector<std::string> command = {"test"}) const {
        write("a.test.yaml", "steps:\n- wait-frames: 4\n- start-measuring\n" + steps + "\n");
        return boardless(std::move(command));
    }
    ProcessResult from_power_on(const std::string& steps) const {
        write("a.test.yaml", "steps:\n- wait-frames: 4\n" + steps + "\n");
        return boardless({"test"});
    }
};

TEST_F(Measuring, OnlyWhatFollowsTheStartIsJudged) {
    const std::string play =
        "- set-variable: {name: calls, value: 3}\n- set-variable: {name: depth, value: 1}\n- wait-frames: 10\n";
    for (const char* check : {"- expect-frames: {min: 10, over-budget: 0}", "- expect-cycles: {frame: true, max: 4000}",
                              "- expect-cycles: {function: Step, max: 4000}",
                              "- expect-cycles: {function: Work, per: frame, max: 4000}", "- expect-stack: 150"}) {
        EXPECT_THAT(after_start(play + check), Ends(0, "")) << check;
        EXPECT_THAT(from_power_on(play + check), Ends(1, "a.test.yaml:6: error")) << check;
    }
}

TEST_F(Measuring, PerFrameAddsUpTheCalls) {
    const std::string play = "- set-variable: {name: calls, value: 3}\n- wait-frames: 2\n";
    EXPECT_THAT(after_start(play + "- expect-cycles: {function: Work, max: 2999}"), Ends(0, ""));
    EXPECT_THAT(after_start(play + "- expect-cycles: {function: Work, per: frame, max: 2999}"),
                Ends(1, "in the worst of 2 frames since start-measuring, the calls of Work (main.c:7) took 30"));
}

TEST_F(Measuring, AnIdleFrameThatIsLateIsOverBudget) {
    const std::string play = "- set-variable: {name: ticks_to_wait, value: 2}\n- delay: 105ms\n";
    EXPECT_THAT(after_start(play + "- expect-frames: {min: 8, over-budget: 1}"), Ends(0, ""));
    EXPECT_THAT(after_start(play + "- expect-frames: {over-budget: 0}"), Ends(1, "300% of the budget of 36850"));
    EXPECT_THAT(after_start(play + "- expect-frames: {min: 9}"), Ends(1, "8 frames of Step have ended"));
}

TEST_F(Measuring, AHangFailsThoughItsFrameAndItsCallNeverEnd) {
    const std::string hang = "- wait-frames: 2\n- set-variable: {name: hangs, value: 1}\n- delay: 50ms\n";
    EXPECT_THAT(after_start(hang + "- expect-frames: {over-budget: 0}"), Ends(1, "1 of 3 frames"));
    EXPECT_THAT(after_start(hang + "- expect-cycles: {function: Step, max: 9000}"), Ends(1, "a part of one call"));
}

TEST_F(Measuring, TheRestOfTheFrameUnderWayIsJudged) {
    const std::string play =
        "- set-variable: {name: calls, value: 9}\n- wait-call: Work\n- start-measuring\n- wait-frames: 2\n";
    EXPECT_THAT(after_start(play + "- expect-cycles: {frame: true, max: 8900}"), Ends(0, ""));
    EXPECT_THAT(after_start(play + "- expect-cycles: {frame: true, max: 7900}"), Ends(1, "over the limit"));
}

TEST_F(Measuring, TheStackNamesItsCallsAndTheProfileKeepsTheWholeRunsPeak) {
    const std::string play = "- set-variable: {name: depth, value: 3}\n- wait-frames: 1\n";
    EXPECT_THAT(after_start(play + "- expect-stack: {max: 300}"), Ends(1, "deepest: main > Step > Dig x3"));
    EXPECT_THAT(after_start(play + "- expect-stack: {max: 400}", {"profile", "--scenario", "a.test.yaml"}),
                Ends(0, "Dig x20"));
}

TEST_F(Measuring, TheStackOfABinaryIsMeasuredToo) {
    const std::filesystem::path tetris = source_folder() / "firmware/tetris";
    const auto check = [&](const std::string& start, int bytes) {
        write("b.yaml",
              "steps: [wait-frames: 3, " + start + "wait-frames: 3, expect-stack: " + std::to_string(bytes) + "]");
        return boardless({"run", tetris, "--headless", "--scenario", "b.yaml", "--binary",
                          build_folder() / "tests/binaries/firmware/tetris.O1.elf"});
    };
    // Only the first frame draws the title.
    EXPECT_THAT(check("", 50), Ends(1, "> ViewDraw >"));
    EXPECT_THAT(check("start-measuring, ", 50), Ends(0, ""));
    EXPECT_THAT(check("start-measuring, ", 8), Ends(1, "over the limit of 8"));
}

TEST_F(Measuring, ALimitOnNothingFails) {
    EXPECT_THAT(after_start("- expect-frames: {over-budget: 0}"), Ends(1, "no frame has ended yet since"));
    EXPECT_THAT(after_start("- expect-stack: 900"), Ends(1, "has not run yet"));
    EXPECT_THAT(after_start("- wait-frames: 2\n- expect-cycles: {function: Work, max: 9}"), Ends(1, "no call of Work"));
    EXPECT_THAT(after_start("- wait-frames: 2\n- expect-cycles: {function: Work, per: frame, max: 9}"),
                Ends(1, "Work has run in no frame"));
    EXPECT_THAT(after_start("- expect-frames: {}"), Ends(2, "a.test.yaml:4: error: expect-frames needs 'min'"));
    EXPECT_THAT(after_start("- expect-cycles: {function: Work, per: day, max: 9}"), Ends(2, "not 'day'"));
}

TEST_F(Measuring, ALimitWithinTheErrorOfTheEstimateSaysSo) {
    const auto output_at = [&](const std::string& limit) {
        const ProcessResult result = after_start(
            "- set-variable: {name: calls, value: 1}\n- wait-frames: 1\n- expect-cycles: {function: Work, max: " +
                limit + "}",
            {"run", "--headless", "--scenario", "a.test.yaml"});
        EXPECT_EQ(result.exit_code, 0);
        return result.output + result.errors;
    };
    // A call takes a little over 1,000 cycles, and the model of -O0 may be 14 % off.
    EXPECT_THAT(output_at("1100"),
                testing::ContainsRegex("a.test.yaml:6: note: [^\n]*estimate's error[^\n]*thin-margin"));
    EXPECT_THAT(output_at("1200"), testing::Not(HasSubstr("thin-margin")));
}

}  // namespace
}  // namespace boardless::test
