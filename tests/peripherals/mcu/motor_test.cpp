// DS70187E and DS70208C.

#include "tests/peripherals/mcu/rig.hpp"

namespace boardless::test {
namespace {

using Cycles = std::vector<Cycle>;

/// A cycle is 100 ns. PWM1H1 is RB14, and PWM1L1 is RB15.
RigSetup motor_chip(std::map<std::string, std::string> pragmas = {}) {
    pragmas.insert({{"FNOSC", "PRI"}, {"POSCMD", "EC"}});
    RigSetup setup = on_chip("dsPIC33FJ32MC204", pragmas);
    setup.crystal_hertz = 20'000'000;
    return setup;
}

Cycles edge_cycles(const Edges& edges) {
    Cycles cycles;
    for (const auto& [time, level] : edges) {
        cycles.push_back(time / kTcy);
    }
    return cycles;
}

TEST(MotorPwmOutputs, AreComplementaryWithDeadTimeAndTakeANewDutyAtThePeriodsEnd) {
    Rig rig(motor_chip());
    rig.write({{"P1TPER", 99}, {"P1DC1", 60}, {"P1DTCON1", 0x4305}, {"P1DTCON2", 1}, {"PWM1CON1", 0x11}});
    const Edges& high = rig.watch("RB14");
    const Edges& low = rig.watch("RB15");
    rig.write("P1TCON", 0x8000);
    rig.at(10).write("P1DC1", 100);
    rig.at(199).settle();
    EXPECT_EQ(edge_cycles(high), (Cycles{5, 30, 105, 150}));
    EXPECT_EQ(edge_cycles(low), (Cycles{36, 100, 156}));
    EXPECT_THAT(rig.findings.codes(), IsEmpty());
}

TEST(MotorPwmOutputs, AreCentredWhenItCountsUpAndDown) {
    Rig rig(motor_chip());
    rig.write({{"P1TPER", 24}, {"P1DC1", 10}, {"PWM1CON1", 0x0110}});
    const Edges& high = rig.watch("RB14");
    rig.write("P1TCON", 0x8006);  // Four cycles a count.
    EXPECT_EQ(rig.at(110).read("P1TMR"), 0x8000U + 22);
    rig.at(300).settle();
    EXPECT_EQ(edge_cycles(high), (Cycles{0, 20, 180, 220}));
}

TEST(MotorPwmOutputs, FollowOverridesAndTheConfigurationWords) {
    Rig rig(motor_chip({{"PWMPIN", "OFF"}, {"LPOL", "OFF"}}));
    const auto levels = [&] { return std::string{rig.level("RB14"), rig.level("RB15")}; };
    EXPECT_EQ(levels(), "01");
    rig.write("P1OVDCON", 0x0001);
    EXPECT_EQ(levels(), "00");
    rig.write("P1OVDCON", 0x0003);
    EXPECT_EQ(levels(), "11") << "the high side wins";
    rig.write("PWM1CON1", 0);
    EXPECT_EQ(levels(), "zz");
}

TEST(MotorPwmOutputs, StayInALatchedFaultUntilThePeriodAfterItsFlagIsCleared) {
    Rig rig(motor_chip());
    rig.drive("RB7", true);
    rig.write(
        {{"RPINR12", 7}, {"P1TPER", 99}, {"P1DC1", 200}, {"PWM1CON1", 0x10}, {"P1FLTACON", 1}, {"P1TCON", 0x8000}});
    const Edges& high = rig.watch("RB14");
    rig.at(20).drive("RB7", false);
    rig.at(30).drive("RB7", true);
    EXPECT_EQ(rig.at(250).read("IFS3.FLTA1IF"), 1U);
    rig.write("IFS3.FLTA1IF", 0);
    rig.at(400).settle();
    EXPECT_EQ(edge_cycles(high), (Cycles{20, 300}));
}

TEST(MotorPwmTimeBase, RaisesItsFlagAsItsModeSays) {
    for (const auto& [control, expected] : {std::pair{0x8000U, Cycles{100, 200}},
                                            {0x8020U, {300, 600}},
                                            {0x8021U, {100, kNever}},
                                            {0x8002U, {200, 400}},
                                            {0x8023U, {100, 200}}}) {
        for (const char* chip : {"dsPIC33FJ128MC802", "dsPIC30F4011"}) {
            Rig rig(on_chip(chip, {{"WDT", "WDT_OFF"}}));
            const std::string flag = std::string_view(chip) == "dsPIC30F4011" ? "IFS2.PWMIF" : "IFS3.PWM1IF";
            rig.write({{"PTPER", 99}, {"PTCON", control}});
            const Cycle first = rig.wait_for(flag);
            rig.write(flag, 0);
            EXPECT_EQ((Cycles{first, rig.wait_for(flag)}), expected) << chip << " " << control;
        }
    }
}

TEST(MotorPwmTimeBase, TriggersTheAdc) {
    Rig rig(motor_chip());
    rig.write({{"P1TPER", 99}, {"P1SECMP", 40}, {"PWM1CON2", 0x0100}, {"AD1CON1", 0x8064}});
    EXPECT_THAT(rig.why_frozen("IFS0.AD1IF"), HasSubstr("P1TCONbits.PTEN"));
    rig.write("P1TCON", 0x8000);
    for (const Cycle cycle : {140 + 12, 340 + 12}) {
        EXPECT_EQ(rig.wait_for("IFS0.AD1IF"), cycle);
        rig.write("IFS0.AD1IF", 0);
    }
    EXPECT_THAT(rig.findings.codes(), IsEmpty());
}

/// A wheel of eight states, whose index pulse lies in state 4. There both phases are low.
struct Qei : testing::Test {
    Rig rig{motor_chip()};
    unsigned state = 0;

    Qei() {
        rig.write({{"RPINR14", 0x0908}, {"RPINR15", 7}});
        turn(0);
    }
    void put() {
        rig.after(20).drive("RB8", state % 4 == 1 || state % 4 == 2);
        rig.drive("RB9", state % 4 >= 2);
        rig.drive("RB7", state % 8 == 4);
    }
    /// Returns the position.
    unsigned turn(int steps) {
        for (put(); steps != 0; steps += steps > 0 ? -1 : 1) {
            state += steps > 0 ? 1 : -1;
            put();
        }
        return rig.after(20).read("POS1CNT");
    }
};

TEST_F(Qei, CountsFourEdgesAndWrapsAtItsMaximum) {
    rig.write({{"MAX1CNT", 9}, {"QEI1CON", 0x0700}});
    EXPECT_EQ(turn(9), 9U);
    EXPECT_EQ(rig.read("IFS3.QEIIF"), 0U);
    EXPECT_EQ(turn(2), 1U);
    EXPECT_EQ(rig.read("IFS3.QEIIF"), 1U);
    EXPECT_EQ(turn(-3), 8U);
    EXPECT_EQ(rig.read("QEI1CON.UPDN"), 0U);
    EXPECT_THAT(rig.findings.codes(), IsEmpty());
}

TEST_F(Qei, CountsTwoEdgesAndBackwardsWhenSwapped) {
    rig.write("QEI1CON", 0x0500);
    EXPECT_EQ(turn(8), 4U);
    rig.write("QEI1CON.SWPAB", 1);
    EXPECT_EQ(turn(12), 0xFFFEU);
}

TEST_F(Qei, GivesAStateOnePositionFromEitherSideOfTheIndex) {
    rig.write({{"MAX1CNT", 7}, {"QEI1CON", 0x0604}});
    EXPECT_EQ(turn(6), 1U);
    EXPECT_EQ(rig.read("IFS3.QEIIF"), 1U);
    EXPECT_EQ(turn(8), 1U);
    EXPECT_EQ(turn(-16), 1U);
    EXPECT_EQ(rig.read("QEI1CON.CNTERR"), 0U);
    rig.write("MAX1CNT", 3);
    turn(3);
    EXPECT_EQ(rig.read("QEI1CON.CNTERR"), 1U);
}

TEST_F(Qei, FiltersOutAShortPulse) {
    rig.write({{"DFLT1CON", 0x00A0}, {"QEI1CON", 0x0700}});  // Three clocks of four cycles.
    rig.after(10).drive("RB8", true);
    EXPECT_EQ(rig.after(7).read("POS1CNT"), 0U);
    rig.drive("RB8", false);
    EXPECT_EQ(rig.after(50).read("QEI1CON.UPDN"), 0U);
    EXPECT_EQ(turn(2), 2U);
}

}  // namespace
}  // namespace boardless::test
