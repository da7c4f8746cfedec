#include "tests/peripherals/mcu/rig.hpp"

namespace boardless::test {
namespace {

struct ClockCase {
    const char* chip;
    std::map<std::string, std::string> pragmas;
    std::vector<std::pair<std::string, unsigned>> writes;
    double fcy;
};

class FamilyClock : public testing::TestWithParam<ClockCase> {};

TEST_P(FamilyClock, RunsAtTheDataSheetsRate) {
    Rig rig(on_chip(GetParam().chip, GetParam().pragmas));
    rig.write(GetParam().writes);
    EXPECT_NEAR(1e6 / to_seconds(rig.after(1'000'000).time()), GetParam().fcy, 1);
    EXPECT_THAT(rig.findings.codes(), IsEmpty());
}

// The crystal has 8 MHz. The FRC has 8 MHz on a PIC24F, and 7.37 MHz on the others.
INSTANTIATE_TEST_SUITE_P(
    , FamilyClock,
    testing::Values(
        ClockCase{"PIC24FJ64GA002", {}, {}, 4e6}, ClockCase{"PIC24FJ64GA002", {{"FNOSC", "FRCDIV"}}, {}, 2e6},
        ClockCase{"PIC24FJ64GA002", {{"FNOSC", "FRCPLL"}}, {}, 8e6},
        ClockCase{"PIC24FJ64GA002", {{"FNOSC", "FRCPLL"}}, {{"CLKDIV.RCDIV", 0}}, 16e6},
        ClockCase{"PIC24FJ128GA010", {{"FNOSC", "PRIPLL"}, {"POSCMOD", "XT"}}, {}, 16e6},
        ClockCase{"PIC24FJ256GA705", {{"FNOSC", "FRCPLL"}, {"PLLMODE", "PLL4X"}}, {{"CLKDIV", 0}}, 16e6},
        ClockCase{"PIC24FJ1024GB610",
                  {{"FNOSC", "PRIPLL"}, {"POSCMD", "XT"}, {"PLLMODE", "PLL96DIV2"}},
                  {{"CLKDIV.CPDIV", 1}},
                  8e6},
        ClockCase{"PIC24HJ128GP502", {}, {}, 3.685e6},
        ClockCase{"dsPIC33FJ128MC802", {{"FNOSC", "PRIPLL"}, {"POSCMD", "XT"}}, {{"PLLFBD", 38}, {"CLKDIV", 0}}, 40e6},
        ClockCase{
            "dsPIC33EP128GP502", {{"FNOSC", "PRIPLL"}, {"POSCMD", "XT"}}, {{"PLLFBD", 68}, {"CLKDIV", 0}}, 70e6}));

TEST(Pic24Clock, APllThatIsConfiguredOffIsReported) {
    const Rig rig(on_chip("PIC24FJ256GA705", {{"FNOSC", "FRCPLL"}, {"PLLMODE", "DISABLED"}}));
    ASSERT_THAT(rig.findings.codes(), ElementsAre("clock-limit"));
    EXPECT_THAT(rig.findings.entries[0].message, HasSubstr("PLLMODE"));
}

TEST(FrcDivider, ComesBeforeThePll) {
    Rig rig(on_chip("dsPIC33FJ128MC802", {{"FCKSM", "CSECMD"}}));
    rig.write({{"CLKDIV", 0x0140}, {"PLLFBD", 78}});
    rig.unlock_and_write(true, 1);
    rig.unlock_and_write(false, 1);
    rig.wait_for("OSCCON.COSC", 1);
    EXPECT_DOUBLE_EQ(rig.link().clock().frequency().hertz(), 7.37e6 / 2 / 2 * 80 / 4 / 2);
    EXPECT_THAT(rig.findings.codes(), IsEmpty());
}

TEST(Pic24fSpi, MayRunAtFcyUpToTenMegahertz) {
    for (const std::string source : {"FRC", "FRCPLL"}) {
        Rig rig(on_chip("PIC24FJ128GA010", {{"FNOSC", source}}));
        rig.write({{"CLKDIV", 0}, {"SPI1CON1", 0x013F}, {"SPI1STAT", 0x8000}, {"SPI1BUF", 0x55}});
        EXPECT_EQ(rig.findings.entries.size(), source == "FRC" ? 0U : 1U);
    }
}

}  // namespace
}  // namespace boardless::test
