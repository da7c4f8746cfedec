#include "tests/peripherals/mcu/rig.hpp"

namespace boardless::test {
namespace {

void pulse(Rig& rig, const std::string& pin, Cycle rise, Cycle fall) {
    rig.at(rise).drive(pin, true);
    rig.at(fall).drive(pin, false);
}

TEST(InputCapture, StoresTheTimersCountAtTheChosenEdges) {
    using Counts = std::vector<unsigned>;
    for (const auto& [mode, expected] :
         {std::pair{1U, Counts{100, 130, 200, 250}}, {2U, {130, 250}}, {3U, {100, 200}}}) {
        Rig rig;
        rig.drive("IC1", false);
        rig.write({{"T2CON", 0x8000}, {"IC1CON", 0x0080 | mode}});
        pulse(rig, "IC1", 100, 130);
        pulse(rig, "IC1", 200, 250);
        Counts counts;
        for (rig.after(5); rig.read("IC1CON.ICBNE") == 1;) {
            counts.push_back(rig.read("IC1BUF"));
        }
        EXPECT_EQ(counts, expected);
        EXPECT_EQ(rig.read("IFS0.IC1IF"), 1U);
    }
}

TEST(InputCapture, CountsEdgesBeforeACaptureAndCapturesBeforeAFlag) {
    Rig rig;
    rig.drive("IC1", false);
    rig.write({{"T3CON", 0x8000}, {"IC1CON", 0x0024}});  // Every fourth rise, and a flag at every second capture.
    for (Cycle rise = 1; rise <= 8; ++rise) {
        EXPECT_EQ(rig.read("IFS0.IC1IF"), 0U);
        pulse(rig, "IC1", 10 * rise, 10 * rise + 5);
    }
    EXPECT_EQ(rig.read("IFS0.IC1IF"), 1U);
    EXPECT_EQ(rig.read("IC1BUF"), 40U);
    EXPECT_EQ(rig.read("IC1BUF"), 80U);
}

TEST(InputCapture, AFifthCaptureOverflows) {
    Rig rig;
    rig.drive("IC1", false);
    rig.write({{"T3CON", 0x8000}, {"IC1CON", 3}});
    for (Cycle rise = 1; rise <= 5; ++rise) {
        EXPECT_THAT(rig.findings.codes(), IsEmpty());
        pulse(rig, "IC1", 10 * rise, 10 * rise + 5);
    }
    EXPECT_EQ(rig.read("IC1CON.ICOV"), 1U);
    EXPECT_EQ(rig.read("IC1BUF"), 10U);
    EXPECT_THAT(rig.findings.codes(), ElementsAre("lost-data"));
}

TEST(InputCapture, WithItsOwnTimerMeasuresInCycles) {
    Rig rig(on_chip("dsPIC33EP128GP502"));
    rig.drive("RB10", false);
    rig.write({{"RPINR7.IC1R", 42}, {"IC1CON2", 0}, {"IC1CON1", 0x1C01}});
    pulse(rig, "RB10", 100, 333);
    const unsigned rise = rig.after(5).read("IC1BUF");
    EXPECT_EQ(rig.read("IC1BUF") - rise, 233U);
}

TEST(OutputCompareWithItsOwnTimer, TakesItsPeriodFromOcxrsAndItsWidthFromOcxr) {
    constexpr Time kCycle = 250 * kNanosecond;
    Rig rig(on_chip("PIC24FJ256GA705"));
    rig.write({{"RPOR3.RP7R", 13}, {"OC1R", 25}, {"OC1RS", 99}, {"OC1CON2", 0x001F}, {"OC1CON1", 0x1C06}});
    const Edges& edges = rig.after(50).watch("RB7");
    rig.after(200).settle();
    ASSERT_EQ(edges.size(), 4U);
    EXPECT_TRUE(edges[0].second);
    EXPECT_EQ(edges[1].first - edges[0].first, 25 * kCycle);
    EXPECT_EQ(edges[2].first - edges[0].first, 100 * kCycle);
    EXPECT_THAT(rig.findings.codes(), IsEmpty());
    rig.write("OC1CON2.OCTRIG", 1);
    EXPECT_THAT(rig.findings.codes(), ElementsAre("unmodelled-register"));
}

TEST(OutputCompareWithItsOwnTimer, RaisesItsFlagAtTheStartOfEachPeriod) {
    for (const unsigned width : {0U, 25U, 200U}) {
        Rig rig(on_chip("PIC24FJ1024GB610"));
        rig.write({{"RPOR12.RP24R", 16}, {"OC4R", width}, {"OC4RS", 99}, {"OC4CON2", 0x001F}, {"OC4CON1", 0x1C06}});
        for (const Cycle cycle : {100, 200, 300}) {
            EXPECT_EQ(rig.wait_for("IFS1.OC4IF"), cycle);
            EXPECT_EQ(rig.level("RD1"), width == 0 ? '0' : '1');
            rig.write("IFS1.OC4IF", 0);
        }
        EXPECT_THAT(rig.findings.codes(), IsEmpty());
    }
}

TEST(OutputCompareWithItsOwnTimer, TakesThePeriodOfAnother) {
    Rig rig(on_chip("dsPIC33EP128GP502"));
    rig.write({{"RPOR4", 0x1110}, {"OC2R", 20}, {"OC2CON2", 1}, {"OC2CON1", 0x1C06}});
    rig.at(10).write({{"OC1R", 50}, {"OC1RS", 99}, {"OC1CON2", 0x001F}, {"OC1CON1", 0x1C06}});
    EXPECT_EQ(rig.wait_for("IFS0.OC2IF"), 110U);
    rig.at(120).write({{"IFS0.OC2IF", 0}, {"OC1RS", 59}});
    EXPECT_EQ(rig.wait_for("IFS0.OC2IF"), 170U);
    EXPECT_EQ(rig.at(189).level("RB11"), '1');
    EXPECT_EQ(rig.at(190).level("RB11"), '0');
    EXPECT_THAT(rig.findings.codes(), IsEmpty());
}

TEST(InputCapture, StartsItsOwnTimerAtTheNextMatchOfItsTrigger) {
    Rig rig(on_chip("dsPIC33EP128GP502"));
    rig.drive("RB10", false);
    rig.write({{"PR2", 99}, {"T2CON", 0x8000}});
    rig.at(250).write({{"RPINR7.IC1R", 42}, {"IC1CON2", 0x008C}, {"IC1CON1", 0x1C03}});
    EXPECT_EQ(rig.wait_for("IC1CON2.TRIGSTAT"), 300U);
    pulse(rig, "RB10", 750, 760);
    EXPECT_EQ(rig.read("IC1BUF"), 450U);
    EXPECT_THAT(rig.findings.codes(), IsEmpty());
}

}  // namespace
}  // namespace boardless::test
