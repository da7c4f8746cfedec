// Code that C leaves undefined, and that XC16 compiles as written at every level.

#include <gmock/gmock.h>

#include "tests/harness/firmware_run.hpp"

namespace boardless::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::StartsWith;

constexpr Time kMoment = kSecond / 100;

class UndefinedBehaviour : public testing::TestWithParam<int> {
protected:
    static RunSetup at_level() { return {.level = GetParam()}; }
};

TEST_P(UndefinedBehaviour, RunsAsWritten) {
    FirmwareRun run(R"(
        int table[4], spare[4], passes, wrapped, unset_branches, mismatched, done;
        const int constants[2] = {1, 2};
        volatile int sink;
        int twice();
        static int shifted(int count) { return 1 << count; }
        int main(void) {
            int i, unset, local[2];
            for (i = 0; i <= 4; i++) { sink = table[i]; passes++; }
            for (i = 32760; i > 0; i++) wrapped++;
            if (unset) unset_branches++; else unset_branches++;
            local[0] = local[1] = 0;
            i = 2;
            sink = local[i];
            sink = constants[i];
            sink = shifted(20);
            mismatched = twice(21, 5);
            done = 1;
            return 0;
        }
        int twice(v) int v; { return 2 * v; })",
                    at_level());
    run.run(kMoment);
    EXPECT_EQ(run.value("passes"), 5);
    EXPECT_EQ(run.value("wrapped"), 8);
    EXPECT_EQ(run.value("unset_branches"), 1);
    EXPECT_EQ(run.value("mismatched"), 42);
    EXPECT_EQ(run.value("done"), 1);
    EXPECT_THAT(run.places(), testing::IsSupersetOf({"out-of-bounds:9", "out-of-bounds:14", "out-of-bounds:15"}));
}

TEST_P(UndefinedBehaviour, DivisionByAKnownZeroTraps) {
    FirmwareRun run("int before, result; int main(void) { int zero = 0; before = 1; result = 7 / zero; return 0; }",
                    at_level());
    EXPECT_EQ(run.run(kMoment).value("before"), 1);
    EXPECT_THAT(run.places(), Contains(testing::EndsWith(":1")));
}

TEST_P(UndefinedBehaviour, DivisionOfConstantsByZeroTrapsWhereItRuns) {
    for (const std::string statement : {"result = 1 / 0;", "result = 1 + RATE % PRESCALE;", "if (1 / 0) result = 2;",
                                        "real = 1L / 0;", "result = before ? 1 / 0 : result;"}) {
        FirmwareRun run(
            "#define RATE 9600\n#define PRESCALE 0\nvolatile int before, result; float real;\n"
            "int main(void) { result = before ? 1 / 0 : 0; before = 1;\n" +
                statement + "\n}",
            at_level());
        EXPECT_THAT(run.run(kMoment).places(), testing::ElementsAre("math-error:5")) << statement;
    }
}

TEST_P(UndefinedBehaviour, EndlessLoopsGoOnAndKeepTheirStores) {
    FirmwareRun run(R"(
        static unsigned long spins; int after;
        static void hang(void) { for (;;) spins++; }
        int main(void) { hang(); after = 1; return 0; })",
                    at_level());
    EXPECT_GT(run.run(kMoment).value("spins"), 1000);
    EXPECT_EQ(run.value("after"), 0);
}

TEST_P(UndefinedBehaviour, AWaitOnAPlainGlobalEndsOnlyAtO0) {
    FirmwareRun run(R"(#include <xc.h>
        int ticked, done;
        void __attribute__((interrupt, no_auto_psv)) _T1Interrupt(void) { _T1IF = 0; ticked = 1; }
        int main(void) {
            PR1 = 500; _T1IE = 1; T1CON = 0x8000;
            ticked = 0;
            while (!ticked);
            done = 1;
            return 0;
        })",
                    at_level());
    run.run(10 * kSecond);
    EXPECT_EQ(run.value("done"), GetParam() == 0 ? 1 : 0);
    if (GetParam() > 0) {
        ASSERT_THAT(run.places(), testing::ElementsAre(StartsWith("stuck")));
        EXPECT_THAT(run.diagnostics().front().message, HasSubstr("ticked"));
    }
}

INSTANTIATE_TEST_SUITE_P(Levels, UndefinedBehaviour, testing::Range(0, 3));

}  // namespace
}  // namespace boardless::test
