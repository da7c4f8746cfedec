#include "peripherals/mcu/timers/counter_pair.hpp"
#include "tests/peripherals/mcu/rig.hpp"

namespace boardless::test {
namespace {

void pulse(Rig& rig, const std::string& pin, int count) {
    for (int i = 0; i < count; ++i) {
        rig.after(2).drive(pin, true);
        rig.after(2).drive(pin, false);
    }
}

TEST(Timer, EachFlagsOneCycleAfterTheMatchAtEachRatio) {
    const std::vector<std::string> banks{"0", "0", "0", "1", "1", "2", "3", "3", "3"};
    const std::vector<Cycle> ratios{1, 8, 64, 256};
    Rig rig;
    for (int unit = 1; unit <= 9; ++unit) {
        const std::string n = std::to_string(unit);
        const std::string flag = "IFS" + banks[unit - 1] + ".T" + n + "IF";
        for (unsigned prescaler = 0; prescaler < 4; ++prescaler) {
            rig.write({{"TMR" + n, 0}, {"PR" + n, 9}, {"T" + n + "CON", 0x8000 | prescaler << 4}});
            const Cycle start = rig.cycle();
            for (Cycle k = 0; k < 3; ++k) {
                EXPECT_EQ(rig.wait_for(flag), start + 9 * ratios[prescaler] + 1 + k * 10 * ratios[prescaler]) << flag;
                EXPECT_EQ(rig.read("TMR" + n), prescaler == 0 ? 0 : 9);
                rig.write(flag, 0);
            }
            rig.write("T" + n + "CON", 0);
        }
    }
}

TEST(Timer, HasNotDriftedAfterAnHourOnTheFrc) {
    Rig rig({.foscsel = 0});
    rig.write({{"PR2", 36'849}, {"T2CON", 0x8000}, {"IEC0.T2IE", 1}});  // 10 ms at 3.685 MHz.
    for (Time period = 1; period <= 360'000; ++period) {
        ASSERT_EQ(rig.next_alarm(), period * 10 * kMillisecond);
        rig.at_time(rig.next_alarm()).access(true, 0x0084, 0xFFFF, 0);
    }
    EXPECT_EQ(rig.cycle(), 3600 * Cycle{3'685'000});
    EXPECT_EQ(rig.read("TMR2"), 0);
    EXPECT_EQ(rig.after(1).read("TMR2"), 1);
}

TEST(Timer, PlansNothingWhileItsFlagIsSet) {
    Rig rig;
    rig.write({{"PR1", 99}, {"T1CON", 0x8000}, {"IEC0.T1IE", 1}});
    EXPECT_EQ(rig.at(100).next_alarm(), kNever);
    EXPECT_EQ(rig.steady_until("IFS0"), kNever);
    rig.at(1'000'042).write("IFS0.T1IF", 0);
    EXPECT_EQ(rig.read("TMR1"), 42);
    EXPECT_EQ(rig.wait_for("IFS0.T1IF"), 1'000'100);
}

TEST(Timer, WritesToCountAndControlClearThePrescalerButPeriodDoesNot) {
    Rig rig;
    rig.write("T1CON", 0x8010);
    rig.at(7).write("T1CON.TSIDL", 0);
    EXPECT_EQ(rig.steady_until("TMR1"), 15);
    rig.at(14).write("TMR1", 0x1234);
    rig.at(21).write("PR1", 0x2000);
    EXPECT_EQ(rig.at(22).read("TMR1"), 0x1235);
    rig.at(30).access(true, 0x100, 0xFF00, 0x0500);
    EXPECT_EQ(rig.read("TMR1"), 0x0536);
}

TEST(Timer, AboveItsPeriodWrapsWithoutAFlag) {
    Rig rig;
    rig.write({{"TMR1", 0xFFF0}, {"PR1", 5}, {"T1CON", 0x8000}});
    EXPECT_EQ(rig.wait_for("IFS0.T1IF"), 16 + 5 + 1);
}

TEST(Timer, ExplainsAFlagThatCannotRise) {
    Rig rig;
    EXPECT_EQ(rig.why_frozen("IFS0.T1IF"), "Timer1 is off; set T1CONbits.TON");
    rig.write({{"PR1", 0}, {"T1CON", 0x8000}});
    EXPECT_EQ(rig.at(100).read("TMR1"), 0);
    EXPECT_EQ(rig.wait_for("IFS0.T1IF"), kNever);
    EXPECT_THAT(rig.why_frozen("IFS0.T1IF"), HasSubstr("PR1 is 0"));
    rig.write({{"PR1", 5}, {"T2CON", 0x8008}, {"T4CON", 0x8002}});
    EXPECT_EQ(rig.why_frozen("IFS0.T1IF"), "");
    EXPECT_THAT(rig.why_frozen("IFS0.T2IF"), HasSubstr("use T3IF"));
    EXPECT_EQ(rig.why_frozen("IFS0.T3IF"), "");
    EXPECT_THAT(rig.why_frozen("TMR4"), HasSubstr("RC3 is an analog input"));
}

TEST(Timer, APairCountsIn32BitsThroughItsHoldingRegister) {
    Rig rig;
    rig.write({{"T2CON", 0x0008}, {"TMR3HLD", 1}, {"TMR2", 0xFFF0}, {"PR3", 2}, {"PR2", 0x10}, {"T2CON.TON", 1}});
    EXPECT_EQ(rig.at(15).read("TMR2"), 0xFFFF);
    EXPECT_EQ(rig.at(16).read("TMR3HLD"), 1);
    EXPECT_EQ(rig.read("TMR3"), 2);
    EXPECT_EQ(rig.wait_for("IFS0.T3IF"), 33);
    EXPECT_EQ(rig.read("IFS0.T2IF"), 0);
    rig.write("IFS0", 0);
    EXPECT_EQ(rig.wait_for("IFS0.T3IF"), 33 + 0x20011);
}

TEST(Timer, GatedCountsWhileHighAndFlagsTheFall) {
    Rig rig;
    rig.write({{"PR1", 19}, {"T1CON", 0x8040}});
    rig.at(10).drive("T1CK", true);
    EXPECT_EQ(rig.at(60).read("IFS0.T1IF"), 0);
    rig.drive("T1CK", false);
    EXPECT_EQ(rig.wait_for("IFS0.T1IF"), 61);
    EXPECT_EQ(rig.at(500).read("TMR1"), 10);
}

TEST(Timer, OnlyTypeCCountsTheFirstEdgeOfItsPin) {
    Rig rig;
    rig.write({{"AD1PCFGH", 0xFFFF}, {"PR7", 5}, {"T2CON", 0x8002}, {"T7CON", 0x8002}});
    pulse(rig, "RC1", 4);
    EXPECT_EQ(rig.read("TMR2"), 3);
    EXPECT_EQ(rig.read("TMR7"), 4);
    rig.at(100).drive("RC1", true);
    EXPECT_EQ(rig.wait_for("IFS3.T7IF"), 101);
}

TEST(Timer, PmdStopsItAfterOneCycleAndHidesItsRegisters) {
    Rig rig;
    rig.write("T1CON", 0x8000);
    rig.at(10).write("PMD1.T1MD", 1);
    rig.at(20).write("PR1", 3);
    EXPECT_THAT(rig.why_frozen("IFS0.T1IF"), HasSubstr("clear PMD1bits.T1MD"));
    rig.at(50).write("PMD1.T1MD", 0);
    EXPECT_EQ(rig.at(55).read("TMR1"), 11 + 4);
    EXPECT_EQ(rig.read("PR1"), 0xFFFF);
}

TEST(Timer, AnotherCoreTakesThePlaceOfAPairAndDrivesItsClients) {
    CounterPair* core = nullptr;
    Rig rig({.timer_core = [&](int even) {
        auto made = even == 2 ? std::make_unique<CounterPair>() : nullptr;
        core = made ? made.get() : core;
        return made;
    }});
    rig.write({{"PR2", 99}, {"OC1R", 30}, {"OC1CON", 1}, {"T2CON", 0x8000}});
    EXPECT_EQ(rig.wait_for("IFS0.OC1IF"), 30);
    EXPECT_EQ(core->progress(0, 30).count, 30);
}

std::vector<Cycle> cycles_of(const Edges& edges) {
    std::vector<Cycle> cycles;
    for (const auto& [time, level] : edges) {
        cycles.push_back(time / kTcy);
    }
    return cycles;
}

TEST(OutputCompare, EachModeMovesItsPinAndFlagsAsTheTableSays) {
    struct Case {
        unsigned mode;
        std::vector<Cycle> edges;
        Cycle flag;
    };
    for (const auto& [mode, edges, flag] : std::vector<Case>{{1, {24}, 24},
                                                             {2, {0, 24}, 24},
                                                             {3, {24, 104, 184}, 24},
                                                             {4, {24, 56}, 56},
                                                             {5, {24, 56, 104, 136, 184}, 56},
                                                             {6, {0, 24, 80, 136, 160}, kNever}}) {
        Rig rig;
        const Edges& seen = rig.watch("OC3");
        rig.write({{"PR3", 9}, {"OC3R", 3}, {"OC3RS", 7}, {"OC3CON", 8 | mode}, {"T3CON", 0x8010}});
        if (flag != kNever) {
            EXPECT_EQ(rig.wait_for("IFS1.OC3IF"), flag) << mode;
        }
        EXPECT_EQ(rig.at(200).read("IFS1.OC3IF"), flag != kNever);
        EXPECT_EQ(cycles_of(seen), edges) << mode;
    }
}

TEST(OutputCompare, PwmIsSteadyAtItsExtremesAndItsDutyIsReadOnly) {
    Rig rig;
    const Edges& seen = rig.watch("OC1");
    rig.write({{"PR2", 9}, {"OC1R", 0}, {"OC1RS", 0}, {"OC1CON", 6}, {"T2CON", 0x8000}, {"OC1R", 5}});
    rig.at(55).write("OC1RS", 10);
    EXPECT_EQ(rig.read("OC1R"), 0);
    EXPECT_EQ(rig.at(1000).read("OC1R"), 10);
    EXPECT_THAT(cycles_of(seen), ElementsAre(60));
    EXPECT_EQ(rig.next_alarm(), kNever);
}

TEST(OutputCompare, UnwatchedPwmPlansNothingYetIsRightWhenLookedAt) {
    Rig rig;
    rig.write({{"PR2", 99}, {"OC1R", 25}, {"OC1RS", 25}, {"OC1CON", 6}, {"T2CON", 0x8000}});
    EXPECT_EQ(rig.next_alarm(), kNever);
    EXPECT_EQ(rig.at(10'000'000'024).read("PORTD.RD0"), 1);
    EXPECT_EQ(rig.steady_until("PORTD.RD0"), 10'000'000'025);
    const Edges& seen = rig.at(20'000'000'050).watch("OC1");
    rig.after(100);
    EXPECT_THAT(cycles_of(seen), ElementsAre(20'000'000'100, 20'000'000'125));
}

TEST(OutputCompare, AFaultFloatsThePinUntilTheModeIsWrittenAgain) {
    Rig rig;
    rig.write({{"AD1PCFGL", 0xFFFF}, {"AD2PCFGL", 0xFFFF}});
    rig.drive("OCFB", true);
    rig.write({{"PR2", 99}, {"OC5R", 50}, {"OC5RS", 50}, {"OC5CON", 7}, {"T2CON", 0x8000}});
    rig.at(110).drive("OCFB", false);
    EXPECT_EQ(rig.read("OC5CON.OCFLT"), 1);
    EXPECT_EQ(rig.read("IFS2.OC5IF"), 1);
    rig.at(120).drive("OCFB", true);
    EXPECT_EQ(rig.at(210).level("OC5"), 'z');
    rig.write("OC5CON", 7);
    EXPECT_EQ(rig.level("OC5"), '1');
    EXPECT_EQ(rig.read("OC5CON.OCFLT"), 0);
}

TEST(OutputCompare, FollowsATimerThatCountsItsPin) {
    Rig rig;
    rig.write({{"AD1PCFGH", 0xFFFF}, {"OC1R", 3}, {"OC1CON", 9}, {"T3CON", 0x8002}});
    pulse(rig, "T3CK", 2);
    EXPECT_EQ(rig.level("OC1"), '0');
    pulse(rig, "T3CK", 1);
    EXPECT_EQ(rig.level("OC1"), '1');
}

}  // namespace
}  // namespace boardless::test
