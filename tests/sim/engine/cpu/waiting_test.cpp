// Delays, polling loops and their shortcut, and the `stuck` diagnostic.

#include <gmock/gmock.h>

#include <map>

#include "tests/harness/firmware_run.hpp"

namespace boardless::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Timer1 raises its flag every 1000 cycles. All of this stands on line 2.
const std::string kTimer =
    "#include <xc.h>\n"
    "void __delay32(unsigned long); volatile unsigned ticks; "
    "static void start(int interrupts) { PR1 = 999; TMR1 = 0; _T1IE = interrupts; T1CON = 0x8000; } "
    "void __attribute__((interrupt, no_auto_psv)) _T1Interrupt(void) { _T1IF = 0; ticks++; }\n";

/// The internal oscillator gives 3,685 cycles a millisecond.
constexpr Time kTenMilliseconds = 10 * kMillisecond;

TEST(Delays, TakeExactlyTheirCyclesAndNoFewerThanTwelve) {
    FirmwareRun firmware(R"(#include <libpic30.h>
        volatile unsigned long n;
        void a(void) { __delay32(n); } void b(void) { __delay32(n); } void c(void) { __delay32(n); }
        int main(void) { n = 12; a(); n = 3; b(); n = 100012; c(); })",
                         {.probes = Probes::Calls});
    firmware.run();
    EXPECT_EQ(firmware.cost("b").inclusive, firmware.cost("a").inclusive);
    EXPECT_EQ(firmware.cost("c").inclusive, firmware.cost("a").inclusive + 100'000);
}

TEST(Delays, AreLengthenedByInterrupts) {
    FirmwareRun firmware(kTimer + R"(void quiet(void) { __delay32(10500); } void busy(void) { __delay32(10500); }
        int main(void) { quiet(); start(1); busy(); T1CON = 0; })",
                         {.probes = Probes::Calls});
    EXPECT_EQ(firmware.run().value("ticks"), 10);
    const Cycle entry_latencies = 10 * 4;
    EXPECT_EQ(firmware.cost("busy").inclusive,
              firmware.cost("quiet").inclusive + firmware.cost("_T1Interrupt").inclusive + entry_latencies);
}

// Without probes, compiled code adds the cycles of a short delay by itself.
TEST(Delays, LastAsLongWithoutProbes) {
    const std::string source = kTimer + R"(unsigned sum;
        int main(void) { start(1); for (unsigned n = 0; n < 1100; n++) { __delay32(n); sum = sum * 3 + TMR1 + ticks; } })";
    const auto outcome = [&](Probes probes) {
        FirmwareRun firmware(source, {.probes = probes});
        EXPECT_EQ(firmware.run().state(), CpuState::Returned);
        return std::pair(firmware.value("sum"), firmware.board().cpu().cycle());
    };
    EXPECT_EQ(outcome(Probes::None), outcome(Probes::Calls));
}

TEST(Interrupts, ReachLoopsThatTouchNoRegister) {
    for (const char* loop : {"while (1);", "unsigned long n = 0; for (;;) n = n * 3 + 1;", "a: goto a;"}) {
        for (const int level : {0, 2}) {
            FirmwareRun firmware(kTimer + "int main(void) { start(1); " + loop + " }", {.level = level});
            EXPECT_EQ(firmware.run(kTenMilliseconds).value("ticks"), 36) << loop << " at -O" << level;
            EXPECT_THAT(firmware.places(), IsEmpty());
        }
    }
}

struct Waits : CpuObserver {
    std::map<WaitKind, Cycle> cycles;
    void waited(WaitKind kind, Cycle length, Cycle /*end*/) override { cycles[kind] += length; }
};

struct Outcome {
    Cycle cycle;
    std::vector<std::uint8_t> memory;
    std::map<WaitKind, Cycle> waits;
    std::vector<std::uint64_t> findings;
    std::map<int, std::pair<std::uint64_t, Cycle>> lines;
    bool operator==(const Outcome&) const = default;
};

Outcome outcome_of(const std::string& source, const RunSetup& setup, Time slice) {
    FirmwareRun firmware(source, setup);
    Cpu& cpu = firmware.board().cpu();
    Waits waits;
    const Subscription subscription = cpu.add_observer(waits);
    for (Time done = 0; done < kTenMilliseconds; done += slice) {
        firmware.run(slice);
    }
    Outcome outcome{cpu.cycle(), {cpu.memory().begin(), cpu.memory().end()}, waits.cycles};
    for (const Diagnostic& diagnostic : firmware.diagnostics()) {
        outcome.findings.push_back(diagnostic.count);
    }
    for (const LineCost& line : cpu.line_costs()) {
        outcome.lines[line.place.line].first += line.hits;
        outcome.lines[line.place.line].second += line.cycles;
    }
    return outcome;
}

struct Polling {
    const char* name;
    const char* source;
    WaitKind kind;
};

constexpr Polling kPollings[] = {
    {"TimerFlag",
     "unsigned n, sum; int main(void) { start(0); for (;;) { while (!_T1IF); _T1IF = 0; sum += TMR1 * ++n; } }",
     WaitKind::Event},
    {"Variable",
     "unsigned sum; int main(void) { start(1); for (;;) { unsigned t = ticks; while (ticks == t); sum += TMR1; } }",
     WaitKind::Event},
    {"MainLoop", "unsigned sum; int main(void) { start(1); for (;;) { if (ticks) { ticks = 0; sum += TMR1; } } }",
     WaitKind::Event},
    {"ThroughACall", R"(unsigned sum; unsigned now(void) { return ticks; }
        int main(void) { start(1); for (;;) { unsigned t = now(); while (now() - t < 3) Nop(); sum += TMR1; } })",
     WaitKind::Event},
    {"Count",
     "unsigned sum; int main(void) { start(0); T1CON = 0x8020; for (;;) { while (TMR1 < 50); sum += TMR1; TMR1 = 0; } "
     "}",
     WaitKind::Peripheral},
    {"AnalogPin", "int main(void) { start(1); while (!_RB0); }", WaitKind::Peripheral},
};

struct ShortcutTest : testing::TestWithParam<Polling> {};

TEST_P(ShortcutTest, ChangesNothingAndNorDoesCuttingTheRun) {
    const std::string source = kTimer + GetParam().source;
    for (const RunSetup& setup : {RunSetup{.level = 0}, RunSetup{.level = 1, .probes = Probes::Lines}}) {
        RunSetup every_pass = setup;
        every_pass.options.shortcuts = false;
        Outcome expected = outcome_of(source, every_pass, kTenMilliseconds);
        EXPECT_TRUE(outcome_of(source, setup, kTenMilliseconds) == expected) << "-O" << setup.level;
        EXPECT_TRUE(outcome_of(source, setup, 50 * kMicrosecond) == expected) << "-O" << setup.level;
        EXPECT_GT(expected.waits[GetParam().kind], expected.cycle * 9 / 10);
    }
}

INSTANTIATE_TEST_SUITE_P(Cpu, ShortcutTest, testing::ValuesIn(kPollings),
                         [](const auto& test) { return test.param.name; });

// With no observer and no finding, these take a quicker way than the waits above.
TEST(ShortWaits, EndInTheCycleThatTheyWouldWithoutShortcuts) {
    const std::string source = kTimer + R"(unsigned sum;
        int main(void) {
            start(1); SPI1STAT = 0x8000; T2CON = 0x8000;
            for (unsigned n = 0; n < 900; n++) {
                SPI1CON1 = 0x0123 | n % 7 << 2; SPI1BUF = n;
                while (!SPI1STATbits.SPIRBF) {}
                sum = sum * 3 + SPI1BUF + TMR1;
                PR2 = 9 + n % 70; TMR2 = 0; _T2IF = 0;
                do {} while ((IFS0 & 0x0080) == 0);
                sum = sum * 3 + TMR1;
            }
        })";
    for (const int level : {0, 1, 2}) {
        const auto outcome = [&](bool shortcuts) {
            FirmwareRun firmware(source, {.level = level, .options = {.shortcuts = shortcuts}});
            EXPECT_EQ(firmware.run().state(), CpuState::Returned);
            EXPECT_EQ(firmware.diagnostics().size(), 0U);
            return std::pair(firmware.value("sum"), firmware.board().cpu().cycle());
        };
        EXPECT_EQ(outcome(true), outcome(false)) << "-O" << level;
    }
}

TEST(Probes, ChangeNoCycle) {
    const std::string source = kTimer + kPollings[3].source;
    const Outcome plain = outcome_of(source, {}, kTenMilliseconds);
    for (const Probes probes : {Probes::Calls, Probes::Lines, Probes::Debug}) {
        EXPECT_EQ(outcome_of(source, {.probes = probes}, kTenMilliseconds).cycle, plain.cycle);
    }
}

TEST(Probes, LinesAddUpToTheCyclesRun) {
    FirmwareRun firmware(kTimer + R"(int total;
        int main(void) { int i; start(1);
            for (i = 0; i < 7; i++)
                total += i;
            Idle(); __delay32(3000); while (ticks < 9); })",
                         {.probes = Probes::Lines});
    Cycle sum = 0;
    std::uint64_t hits = 0;
    for (const LineCost& line : firmware.run().board().cpu().line_costs()) {
        sum += line.cycles;
        hits += line.place.line == 6 ? line.hits : 0;
    }
    EXPECT_EQ(sum, firmware.board().cpu().cycle());
    EXPECT_EQ(hits, 7U);
}

struct Wait {
    const char* name;
    const char* source;
    int level;
    const char* stuck_on;  ///< Null if it is not stuck.
};

constexpr Wait kWaits[] = {
    {"TimerOff", "int main(void) { while (!_T2IF); }", 0, "IFS0bits.T2IF"},
    {"TimerOffWhileAnotherRuns", "int main(void) { start(1); while (!_T2IF); }", 0, "IFS0bits.T2IF"},
    {"SlowTimer", "int main(void) { T2CON = 0x8030; while (!_T2IF); }", 0, nullptr},
    {"InterruptOff", "int main(void) { start(0); while (!ticks); }", 0, "_T1Interrupt writes 'ticks' but cannot run"},
    {"InterruptOn", "int main(void) { start(1); while (ticks < 30000); }", 1, nullptr},
    {"NobodyWrites", "volatile int done; int main(void) { start(1); while (!done); }", 0, "'done'"},
    {"NotVolatile",
     "int done; void _ISR _T2Interrupt(void) { _T2IF = 0; done = 1; } "
     "int main(void) { _T2IE = 1; T2CON = 0x8000; while (!done); }",
     1, "declare it volatile"},
    {"NotVolatileAtO0",
     "int done; void _ISR _T2Interrupt(void) { _T2IF = 0; done = 1; } "
     "int main(void) { _T2IE = 1; T2CON = 0x8000; while (!done); }",
     0, nullptr},
    {"StartedByAHandler",
     "void _ISR _T3Interrupt(void) { _T3IF = 0; T2CON = 0x8000; } "
     "int main(void) { _T3IE = 1; T3CON = 0x8000; while (!_T2IF); }",
     0, nullptr},
    {"BareLoop", "int main(void) { while (1); }", 0, nullptr},
};

struct StuckTest : testing::TestWithParam<Wait> {};

TEST_P(StuckTest, IsRaisedOnlyIfNothingCanEndTheWait) {
    FirmwareRun firmware(kTimer + GetParam().source, {.level = GetParam().level});
    firmware.run(kTenMilliseconds);
    if (GetParam().stuck_on == nullptr) {
        EXPECT_THAT(firmware.places(), IsEmpty());
    } else {
        ASSERT_THAT(firmware.places(), ElementsAre("stuck:3"));
        EXPECT_THAT(firmware.diagnostics()[0].message, HasSubstr(GetParam().stuck_on));
    }
}

INSTANTIATE_TEST_SUITE_P(Cpu, StuckTest, testing::ValuesIn(kWaits), [](const auto& test) { return test.param.name; });

struct BusyWait {
    const char* name;
    const char* body;  ///< Of an endless loop in main.
};

constexpr BusyWait kBusyWaits[] = {
    {"Watchdog", "RCONbits.SWDTEN = 1; while (!_T3IF) ClrWdt(); _T3IF = 0;"},
    {"WatchdogInAMainLoop", "RCONbits.SWDTEN = 1; for (;;) { ClrWdt(); if (_T3IF) break; } _T3IF = 0;"},
    {"CountBelow", "TMR2 = 0; while (TMR2 < 3000);"},
    {"CountAtMostOnTheRight", "TMR2 = 7; while (limit >= TMR2);"},
    {"CountSince", "unsigned from = TMR2; while (TMR2 - from < 2500);"},
    {"CountWithASign", "unsigned end = TMR2 + 2500; while ((int)(TMR2 - end) < 0);"},
    {"CountAsALong", "TMR2 = 65000; while (TMR2 > 100L);"},
    {"CountEqual", "T2CON = 0x8020; TMR2 = 0; while (TMR2 != 50);"},
    {"CountThatWraps", "PR2 = 4000; TMR2 = 500; while (TMR2 >= 400);"},
    {"CountOrFlag", "TMR2 = 0; while (TMR2 < 3000 && !_T3IF); _T3IF = 0;"},
    {"CountReadTwice", "TMR2 = 0; while (TMR2 < 3000 && (TMR2 & 0x400) == 0);"},
    {"EnableBit", "unsigned from = ticks, now; do { _T1IE = 0; now = ticks; _T1IE = 1; } while (now - from < 3);"},
    {"Priority",
     "unsigned from = ticks, now; do { SRbits.IPL = 7; now = ticks; SRbits.IPL = 0; } while (now == from);"},
    {"Disi", "unsigned from = ticks, now; do { __builtin_disi(999); now = ticks; DISICNT = 0; } while (now == from);"},
    {"ShortDisi", "unsigned from = ticks, now; do { __builtin_disi(3); now = ticks; } while (now == from);"},
    {"ToggledEnableBit", "unsigned from = ticks; while (ticks == from) IEC0 ^= 8; _T1IE = 1;"},
};

class BusyWaits : public testing::TestWithParam<BusyWait> {};

TEST_P(BusyWaits, AreTheSameWithoutShortcuts) {
    const std::string source =
        "#pragma config FNOSC = FRC, FWDTEN = OFF, WDTPRE = PR32, WDTPOST = PS1\n" + kTimer +
        "unsigned sum, limit = 2345; int main(void) { start(1); PR3 = 777; T3CON = 0x8010; T2CON = 0x8000; for (;;) {" +
        GetParam().body + " ClrWdt(); sum = sum * 3 + TMR1 + 1; } }";
    for (const RunSetup& quick :
         {RunSetup{.level = 0}, RunSetup{.level = 1}, RunSetup{.level = 2, .probes = Probes::Lines}}) {
        RunSetup plain = quick;
        plain.options.shortcuts = false;
        EXPECT_TRUE(outcome_of(source, quick, kTenMilliseconds) == outcome_of(source, plain, kTenMilliseconds))
            << quick.level;
        EXPECT_TRUE(outcome_of(source, quick, 333 * kMicrosecond) == outcome_of(source, plain, 333 * kMicrosecond))
            << quick.level;
    }
}

INSTANTIATE_TEST_SUITE_P(, BusyWaits, testing::ValuesIn(kBusyWaits), [](const auto& wait) { return wait.param.name; });

}  // namespace
}  // namespace boardless::test
