#include "tests/sim/tools/profile/profiled_program.hpp"

namespace boardless::test {
namespace {

using testing::HasSubstr;
using Frames = ProfiledProgram;

/// What the calls, the loop and the handler of a frame may add to its delays.
constexpr int kOverhead = 120;

TEST_F(Frames, CostLeavesOutEveryKindOfWaiting) {
    write(R"(
        volatile int ticked;
        HANDLER(1) { _T1IF = 0; ticked = 1; }
        int has_ticked(void) { return ticked; }
        void step(int n) { __delay32(n == 4 ? 9000 : 2000); }
        int main(void) {
            int n;
            __delay32(70000);
            START_TIMER(1, 10000);
            _T1IE = WAIT != 2;
            for (n = 0; n <= 10; ++n) {
                if (WAIT == 0) { Idle(); }
                if (WAIT == 1) { while (!ticked) {} ticked = 0; }
                if (WAIT == 2) { while (!_T1IF) {} _T1IF = 0; }
                if (WAIT == 3) { while (!has_ticked()) {} ticked = 0; }
                step(n);
            }
            return 0;
        })",
          "[profile]\nframe = \"step\"\n");
    for (const char* wait : {"-DWAIT=0", "-DWAIT=1", "-DWAIT=2", "-DWAIT=3"}) {
        SCOPED_TRACE(wait);
        profile({wait});
        EXPECT_EQ(frames("count"), 10);
        EXPECT_NEAR(frames("budget"), 10'000, 8);
        EXPECT_NEAR(frames("mean"), 2700 + kOverhead / 2.0, kOverhead / 2.0);
        EXPECT_NEAR(frames("max"), 9000 + kOverhead / 2.0, kOverhead / 2.0);
        EXPECT_EQ(frames("p99"), frames("max"));
        EXPECT_EQ(frames("over_budget"), 0);
        EXPECT_NEAR(frames("computing") + frames("idle"), 100'000, 8);

        const Json& worst = report_["frames"]["worst"][0];
        EXPECT_EQ(worst.at("number"), 5);
        EXPECT_NEAR(worst.at("seconds").get<double>(), 120'000 / 3.685e6, 1e-4);
        EXPECT_EQ(worst["functions"][0], (Json{{"name", "step"}, {"calls", 1}, {"self", figure("step", "max")}}));
    }
}

TEST_F(Frames, SleepHasItsOwnShare) {
    // The watchdog wakes the chip after 512 periods of 32.768 kHz, and a step takes 5 ms of 3.685 MHz.
    write(R"(
        #pragma config WDTPRE = PR32
        #pragma config WDTPOST = PS16
        void step(void) { __delay32(18425); }
        int main(void) { RCONbits.SWDTEN = 1; for (;;) { step(); Sleep(); } })",
          "[profile]\nframe = \"step\"\n");
    const std::string summary = profile({"--for", "2s"}).output;
    const double share = 15.625 / (15.625 + 5);
    EXPECT_NEAR(report_.value("asleep_seconds", 0.0), 2 * share, 0.03);
    EXPECT_NEAR(report_.value("cycles", 0.0) / 3.685e6 + report_.value("asleep_seconds", 0.0), 2, 1e-4);
    EXPECT_NEAR(frames("asleep") + frames("computing"), frames("count") * frames("budget"), frames("count"));
    EXPECT_THAT(summary, testing::ContainsRegex("2[34]\\..% busy, 7[56]\\..% asleep\n.*idle 0.0%, asleep 7[56]"));
}

TEST_F(Frames, ARateSetsTheBudget) {
    write(R"(
        void step(int n) { __delay32(n % 4 == 1 ? 65000 : 1000); }
        int main(void) { int n; for (n = 0; n <= 12; ++n) { step(n); } return 0; })",
          "[profile]\nframe = \"step\"\nrate = 60\n");
    profile({});
    EXPECT_EQ(frames("budget"), 3'685'000 / 60);
    EXPECT_EQ(frames("count"), 12);
    EXPECT_EQ(frames("over_budget"), 3);
    EXPECT_EQ(frames("late"), 0) << "they are over by less than a tenth";
    EXPECT_THAT(profile({"--strict"}, 1).errors, HasSubstr("3 of 12 frames went over budget"));
}

TEST_F(Frames, AFrameIsLateWhateverFilledIt) {
    write(kGame, kGameProfile);
    profile({"--for", "2s", "--strict"});
    EXPECT_EQ(frames("late"), 0);
    EXPECT_NEAR(report_["frames"].value("rate", 0.0), 50, 0.01);

    const ProcessResult slow = profile({"--for", "2s", "--strict", "-DSLOW", "--html", "page.html"}, 1);
    EXPECT_LT(frames("max"), frames("budget") / 10) << "the wait is idle time";
    EXPECT_EQ(frames("count"), 33);
    EXPECT_EQ(frames("late"), 33);
    EXPECT_EQ(frames("over_budget"), 33);
    EXPECT_NEAR(report_["frames"].value("rate", 0.0), 50 / 3.0, 0.1);
    EXPECT_THAT(slow.output, testing::AllOf(HasSubstr("16.7 of 50 a second"), HasSubstr("33 over, 33 late")));
    EXPECT_THAT(slow.errors, HasSubstr("300% of the budget"));
    EXPECT_THAT(folder_.read("page.html"), HasSubstr("<b>33</b>late"));
}

TEST_F(Frames, AFrameThatNeverEndsIsLate) {
    write(kGame, kGameProfile);
    EXPECT_THAT(profile({"--for", "2s", "--strict", "-DHANG"}, 1).output, HasSubstr("had not ended after 1.960 s"));
    EXPECT_EQ(frames("count"), 2);
    EXPECT_EQ(frames("late"), 1);
    EXPECT_EQ(frames("unfinished"), 1);
    EXPECT_EQ(report_["frames"]["worst"][0].at("number"), 2);
}

TEST_F(Frames, ARunWithNoFrameKeepsNoRate) {
    write(kGame, kGameProfile);
    EXPECT_THAT(profile({"--for", "1ms", "--strict"}, 1).errors, HasSubstr("no frame ran"));
}

TEST_F(Frames, AResetHidesNoLateFrameAndMakesNone) {
    write(kGame, kGameProfile);
    folder_.write("reset.yaml", "steps: [delay: 110ms, reset, delay: 50ms]");
    profile({"--scenario", "reset.yaml", "--strict"});
    EXPECT_EQ(frames("count"), 4 + 1);
    profile({"--scenario", "reset.yaml", "--strict", "-DHANG"}, 1);
    EXPECT_EQ(frames("late"), 1);
}

TEST_F(Frames, ABusyProgramWithATickIsNotOverBudget) {
    write(R"(
        volatile unsigned a = 1000, b = 7;
        HANDLER(1) { _T1IF = 0; }
        int main(void) { START_TIMER(1, 1001); for (;;) { a += a / b; a ^= a % b; } })");
    profile({"--for", "100ms", "--strict"});
    EXPECT_GT(frames("max"), frames("budget")) << "the interrupts should jitter";
    EXPECT_EQ(frames("over_budget"), 0);
}

TEST_F(Frames, TheSlowestPeriodicTimerIsTakenAndNotAOneShot) {
    write(R"(
        int ticks;
        HANDLER(1) { _T1IF = 0; }
        HANDLER(2) { _T2IF = 0; if (++ticks == 2 || ticks == 5 || ticks == 15) { START_TIMER(4, 500); } }
        HANDLER(4) { _T4IF = 0; T4CONbits.TON = 0; }
        int main(void) { START_TIMER(1, 1000); START_TIMER(2, 36850); for (;;) { Idle(); } })");
    EXPECT_THAT(profile({"--for", "205ms"}).output, HasSubstr("_T2Interrupt, the slowest periodic timer interrupt"));
    EXPECT_EQ(figure("_T4Interrupt", "calls"), 3);
    EXPECT_EQ(frames("count"), 19);
    EXPECT_NEAR(frames("budget"), 36'850, 2);
}

TEST_F(Frames, WithNoSourceThereAreNone) {
    write("\nint main(void) { for (;;) { __delay32(1000); } }");
    EXPECT_THAT(profile({"--for", "10ms", "--html", "page.html"}).output, HasSubstr("Frames: none"));
    for (const char* key : {"count", "budget", "mean", "p99", "max", "over_budget"}) {
        EXPECT_EQ(frames(key), 0) << key;
    }
}

TEST_F(Frames, PollingTheDisplayCountsAndIsToldApart) {
    write(R"(
        enum { RS = 0x100, RW = 0x200, E = 0x400, CS1 = 0x800 };
        unsigned strobe(unsigned lines) {
            unsigned bus;
            LATD = lines; Nop(); LATD = lines | E; Nop(); Nop(); bus = PORTD; LATD = lines;
            return bus;
        }
        void put(unsigned lines) {
            TRISD = 0xFF;
            while (strobe(CS1 | RW) & 0x80) {}
            LATD = CS1; TRISD = 0;
            strobe(CS1 | lines);
        }
        void step(void) { put(0x3F); put(RS | 0x55); put(RS | 0xAA); __delay32(20000); }
        int main(void) { LATD = 0; TRISD = 0xFF; step(); step(); step(); return 0; })",
          R"([parts.lcd]
             type = "ks0108"
             busy = "2 ms"
             pins = { data = "RD0-RD7", rs = "RD8", rw = "RD9", e = "RD10", cs1 = "RD11", cs2 = "RD12", reset = "VDD" }
             [profile]
             frame = "step")");
    EXPECT_THAT(profile({"--html", "page.html"}).output, HasSubstr("Smallest bus margins of lcd"));
    constexpr int kBusyCycles = 7370;
    EXPECT_EQ(frames("idle"), 0);
    EXPECT_NEAR(frames("display_wait"), 2 * 2 * (kBusyCycles - 50), 2 * 2 * 50);
    EXPECT_GT(frames("mean"), 20'000 + 2 * kBusyCycles);
    EXPECT_FALSE(report_.at("margins").empty());
    EXPECT_THAT(folder_.read("page.html"), HasSubstr("data:image/png;base64,iVBORw0KGgo"));
}

}  // namespace
}  // namespace boardless::test
