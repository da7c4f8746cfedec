// What `test` says of a scenario that passes.

#include <pugixml.hpp>

#include "tests/sim/tools/scenario/probe_workspace.hpp"

namespace boardless::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Notes : public ProbeWorkspace {
protected:
    Notes() {
        write("boardless.toml", "[firmware]\nsources = 'main.c'\noptimize = 1\n[mcu]\n");
        write("main.c", R"(#define FCY 40000000UL
            #include <xc.h>
            #include <libpic30.h>
            #include <stdio.h>
            _FWDT(FWDTEN_OFF);
            volatile long ticks, now;
            void __attribute__((interrupt, no_auto_psv)) _T1Interrupt(void) { _T1IF = 0; ticks++; }
            int main(void) {
                U1BRG = FCY / 16 / 9600 - 1;
                U1MODE = 0x8000; U1STA = 0x0400;
                PR1 = 100; _T1IE = 1; T1CON = 0x8000;
                printf("ready\n");
                for (;;) { now = ticks; __delay_ms(1); }
            })");
        write("a.test.yaml", kSteps);
    }

    std::string junit_text(const char* query) const {
        pugi::xml_document junit;
        EXPECT_TRUE(junit.load_file(path("junit.xml").c_str()));
        return junit.select_node(query).node().child_value();
    }

    static constexpr const char* kSteps = "steps:\n- wait-serial: ready\n- delay: 100ms\n";
};

TEST_F(Notes, AreShownAndInTheJunitFile) {
    const auto has_all = AllOf(HasSubstr("886 baud"), HasSubstr("[race]"), HasSubstr("FCY is 40 MHz"));
    const ProcessResult result = boardless({"test", "--junit", "junit.xml", "-O3"});
    EXPECT_THAT(result, Ends(0, "1 scenario has notes"));
    EXPECT_THAT(result.errors, has_all);
    EXPECT_THAT(junit_text("//testcase/system-err"), has_all);
    EXPECT_FALSE(exists("boardless-failures.html"));
}

TEST_F(Notes, FailAStrictTestUnlessTheyAreAllowed) {
    write("a.test.yaml", std::string("allow: [baud-rate, wrong-clock]\n") + kSteps);
    EXPECT_THAT(boardless({"test", "--strict", "--junit", "junit.xml"}), Ends(1, "`allow: [race]`"));
    EXPECT_THAT(junit_text("//failure"), AllOf(HasSubstr("[race]"), Not(HasSubstr("baud"))));
    write("a.test.yaml", std::string("allow: [baud-rate, wrong-clock, race]\n") + kSteps);
    const ProcessResult result = boardless({"test", "--strict"});
    EXPECT_THAT(result, Ends(0, "1 passed"));
    EXPECT_THAT(result.output + result.errors, Not(HasSubstr("note")));
}

TEST_F(Notes, ThoseOfTheWholeRunAndOfTheBuildAreThereToo) {
    write("main.c", "#warning unfinished\nint done = 1; int main(void) { return 0; }");
    write("a.test.yaml", "steps:\n- delay: 1s\n- expect-variable: {name: done, value: 1}");
    EXPECT_THAT(boardless({"test", "--junit", "junit.xml"}), Ends(0, "[main-returned]"));
    EXPECT_THAT(junit_text("//testcase/system-err"), HasSubstr("[main-returned]"));
    EXPECT_THAT(junit_text("//testsuite/system-err"), HasSubstr("unfinished"));
}

TEST_F(Notes, AScenarioWithNoCheckSaysSo) {
    const std::string steps = "- wait-frames: 2\n- press: {part-id: key}\n- take-screenshot: {save-to: a.png}";
    EXPECT_THAT(test_steps(steps), Ends(0, "[no-check]"));
    EXPECT_THAT(test_steps(steps, {"--strict"}), Ends(1, "[no-check]"));
    EXPECT_THAT(test_steps(steps + "\n- take-screenshot: a.png").errors, Not(HasSubstr("no-check")));
}

}  // namespace
}  // namespace boardless::test
