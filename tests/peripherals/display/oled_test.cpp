#include "tests/peripherals/core/i2c_master.hpp"
#include "tests/peripherals/display/module_bench.hpp"

namespace boardless::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct OledBench : ModuleBench {
    explicit OledBench(const PartType& type = ssd1306_type(), const Settings& settings = {})
        : ModuleBench(type, settings) {
        clear_pages(type.name == "sh1106" ? 132 : 128);
        commands(type.name == "sh1106" ? std::vector{0xA1, 0xC8, 0xAF} : std::vector{0x8D, 0x14, 0xA1, 0xC8, 0xAF});
    }
};

TEST(Ssd1306, PutsAByteDownAColumnOfItsPage) {
    OledBench oled;
    oled.commands({0xB2, 0x05, 0x11});
    EXPECT_TRUE(oled.writes_dot(22, 17, [&] { oled.data({0x81, 0x02}); }));
    EXPECT_EQ(oled.dots(), (Dots{{21, 16}, {21, 23}, {22, 17}}));
    EXPECT_THAT(oled.subjects(), IsEmpty());
}

TEST(Ssd1306, EachAddressingModeWrapsInItsOwnWay) {
    for (const auto& [mode, expected] :
         {std::pair{0, Dots{{10, 8}, {10, 18}, {11, 9}}}, {1, {{10, 8}, {10, 17}, {11, 10}}}}) {
        OledBench oled;
        oled.commands({0x20, mode, 0x21, 10, 11, 0x22, 1, 2});
        oled.data({1, 2, 4});
        EXPECT_EQ(oled.dots(), expected);
    }
    OledBench oled;
    oled.commands({0x0F, 0x17});
    oled.data({1, 2});
    EXPECT_EQ(oled.dots(), (Dots{{0, 1}, {127, 0}}));
}

TEST(Ssd1306, TheScanTurnsAtOnceAndTheRemapOnlyForNewData) {
    OledBench oled;
    oled.data({1});
    oled.commands({0xC0, 0xA0});
    oled.data({1});
    EXPECT_EQ(oled.dots(), (Dots{{0, 63}, {126, 63}}));
}

TEST(Ssd1306, StartLineInversionAndAllOnShowInThePicture) {
    OledBench oled;
    oled.data({0x10});
    oled.commands({0x43});
    EXPECT_EQ(oled.dots(), (Dots{{0, 1}}));
    oled.commands({0xA7});
    EXPECT_EQ(oled.dots().size(), 128U * 64 - 1);
    oled.commands({0xA5});
    EXPECT_EQ(oled.dots().size(), 128U * 64);
}

TEST(Ssd1306, TheLowGlassNeedsItsComPinsInSequence) {
    OledBench oled(ssd1306_type(), {{"height", std::int64_t{32}}});
    oled.commands({0xA8, 31, 0xDA, 0x02, 0xB3});
    oled.data({0xC0});
    EXPECT_EQ(oled.dots(), (Dots{{0, 30}, {0, 31}}));
    oled.commands({0xDA, 0x12});
    EXPECT_NE(oled.dots(), (Dots{{0, 30}, {0, 31}}));
}

TEST(Ssd1306, HintsAtRowsThatAreSetForOtherGlass) {
    for (const auto& [height, rows, pins, advice] : {std::tuple{32, 0x1F, 0x02, ""},
                                                     {64, 0x3F, 0x12, ""},
                                                     {32, 0x1F, 0x12, "0xDA, 0x02"},
                                                     {32, 0x3F, 0x02, "0xA8, 0x1F"},
                                                     {64, 0x1F, 0x02, "0xA8, 0x3F and 0xDA, 0x12"}}) {
        OledBench oled(ssd1306_type(), {{"height", std::int64_t{height}}});
        oled.commands({0xA8, rows, 0xDA, pins});
        oled.part->conclude(oled.now);
        ASSERT_EQ(oled.findings.entries.size(), *advice != 0 ? 1U : 0U) << advice;
        for (const RecordedFindings::Entry& hint : oled.findings.entries) {
            EXPECT_THAT(hint.message, HasSubstr(advice));
            EXPECT_EQ(hint.severity, Severity::Note);
        }
    }
}

// Data sheet rev. 1.5, 8.3: 54 clocks a row at 370 kHz.
constexpr Time kOledFrame = Time{54} * 64 * kSecond / 370'000;

TEST(Ssd1306, ScrollsItsChosenPagesAColumnEveryFewFrames) {
    for (const auto& [command, interval, frames, x] :
         {std::tuple{0x26, 0, 5, 4}, {0x27, 7, 2, 126}, {0x26, 6, 25, 4}}) {
        OledBench oled;
        for (const int page : {0, 1}) {
            oled.commands({0xB0 + page, 0x01});
            oled.data({1});
        }
        oled.commands({command, 0, 1, interval, 1, 0, 0xFF, 0x2F});
        oled.wait(4 * frames * kOledFrame - kMillisecond);
        EXPECT_EQ(oled.dots(), (Dots{{1, 0}, {x, 8}}));
        EXPECT_GT(oled.part->display()->last_write(), 3 * frames * kOledFrame);
        oled.commands({0x2E});
        oled.wait(kSecond);
        EXPECT_EQ(oled.dots(), (Dots{{1, 0}, {x, 8}})) << "the RAM stays where it has got to";
        EXPECT_THAT(oled.subjects(), IsEmpty());
    }
}

TEST(Ssd1306, ScrollsTheRowsOfItsAreaUpwardsAtItsClocksRate) {
    OledBench oled;
    oled.data({0x01});
    oled.commands({0xB1, 0x00});
    oled.data({0x02});
    oled.commands({0xD5, 0x81, 0xA3, 8, 16, 0x29, 0, 1, 7, 1, 3, 0x2F});
    oled.wait(4 * kOledFrame + kMillisecond);
    EXPECT_EQ(oled.dots(), (Dots{{0, 0}, {1, 22}}));
    oled.set({{"reset", 0}});
    oled.wait(kSecond);
    EXPECT_THAT(oled.state(), testing::Not(HasSubstr("scroll")));
    EXPECT_THAT(oled.subjects(), IsEmpty());
}

TEST(Ssd1306, ReportsWhatIsForbiddenWhileItScrolls) {
    OledBench oled;
    oled.commands({0x2F, 0x26, 0, 0, 0, 7, 0, 0xFF, 0x2F, 0x27, 0, 0, 0, 7, 0, 0xFF});
    oled.data({0});
    oled.commands({0x2E});
    oled.data({0});
    ASSERT_THAT(oled.findings.codes(), ElementsAre("lost-data", "lost-data", "lost-data"));
    EXPECT_THAT(oled.findings.entries[0].message, HasSubstr("has not been set up"));
    EXPECT_THAT(oled.findings.entries[1].message, HasSubstr("set up while it runs"));
    EXPECT_THAT(oled.findings.entries[2].message, HasSubstr("written while it scrolls"));
    EXPECT_EQ(oled.findings.entries[2].severity, Severity::Warning);
}

TEST(Ssd1306, SaysWhyItIsDark) {
    ModuleBench oled(ssd1306_type());
    oled.commands({0xE3});
    EXPECT_THAT(oled.why_blank(), HasSubstr("0xAF"));
    oled.commands({0xAF});
    EXPECT_THAT(oled.why_blank(), HasSubstr("charge pump"));
    EXPECT_THAT(oled.dots(), IsEmpty());
    oled.commands({0x8D, 0x14});
    EXPECT_EQ(oled.why_blank(), Display::kOnlyNoise);
    oled.set({{"reset", 0}});
    EXPECT_THAT(oled.why_blank(), HasSubstr("reset"));
    oled.commands({0xAF});
    EXPECT_THAT(oled.findings.codes(), ElementsAre("lcd-busy"));
}

TEST(Ssd1306, ChecksItsClockAndNamesWhatItLeavesOut) {
    OledBench oled;
    oled.spi.bit_time = 100 * kNanosecond;
    oled.commands({0xD6, 0x01});
    oled.spi.bit_time = 98 * kNanosecond;
    oled.data({0});
    EXPECT_THAT(oled.findings.codes(), ElementsAre("unmodelled-register", "bus-timing"));
}

TEST(Ssd1306, OnI2cAControlByteSaysWhatFollows) {
    PartBench oled(ssd1306_type(), kI2cPins);
    I2cMaster bus{oled};
    EXPECT_FALSE(bus.write(0x3D, {0x00, 0xAF}));
    EXPECT_THAT(oled.part->display()->why_blank(), HasSubstr("0x3C"));
    EXPECT_TRUE(bus.write(0x3C, {0x00, 0x8D, 0x14, 0xA1, 0xC8, 0x20, 0, 0xAF}));
    std::vector<int> zeros(1 + 1024, 0);
    zeros[0] = 0x40;
    bus.write(0x3C, zeros);
    bus.write(0x3C, {0x80, 0x41, 0xC0, 0x02, 0x40, 0x04, 0x08});
    EXPECT_EQ(oled.dots(), (Dots{{0, 0}, {1, 1}, {2, 2}}));
    EXPECT_THAT(oled.subjects(), IsEmpty());
}

TEST(Ssd1306, ABusWithNoPullUpsIsExplained) {
    PartBench oled(ssd1306_type(), kI2cPins, {{"pull", std::string("none")}});
    I2cMaster{oled}.write(0x3C, {0x00, 0xAF});
    ASSERT_THAT(oled.findings.entries, testing::Not(IsEmpty()));
    EXPECT_THAT(oled.findings.entries[0].message, HasSubstr("pull"));
}

TEST(Sh1106, ShowsItsColumnsFromTwoAndHasNoWindows) {
    OledBench oled(sh1106_type());
    EXPECT_TRUE(oled.writes_dot(0, 1, [&] { oled.data({1, 1, 2}); }));
    EXPECT_EQ(oled.dots(), (Dots{{0, 1}}));
    EXPECT_THAT(oled.subjects(), IsEmpty());
    oled.commands({0x21});
    EXPECT_THAT(oled.findings.codes(), ElementsAre("lost-data"));
}

TEST(Sh1106, GivesItsRamAfterADummyByteAndReturnsToTheColumnThatItModifies) {
    PartBench oled(sh1106_type(), kI2cPins);
    I2cMaster bus{oled};
    bus.write(0x3C, {0x40, 0x5A, 0xC3});
    bus.write(0x3C, {0x80, 0x00, 0x40});
    bus.start();
    bus.send({0x79});
    bus.receive(false);
    EXPECT_EQ(bus.receive(false), 0x5A);
    EXPECT_EQ(bus.receive(true), 0xC3);
    bus.stop();
    bus.write(0x3C, {0x80, 0x07, 0x80, 0xE0, 0xC0, 0xFF, 0x80, 0xEE});
    EXPECT_THAT(oled.state(), HasSubstr("column: 7\n"));
}

TEST(Sh1106, ReportsAReadWithItsAcknowledgesWrong) {
    for (const auto& [refusals, words] : {std::pair{std::vector{false, true}, ""},
                                          {{false}, "the last byte with a NACK"},
                                          {{true, true}, "after a NACK"}}) {
        PartBench oled(sh1106_type(), kI2cPins);
        I2cMaster bus{oled};
        bus.write(0x3C, {0x40, 0xFF, 0xFF});
        bus.write(0x3C, {0x80, 0x00, 0x40});
        bus.start();
        bus.send({0x79});
        for (const bool is_last : refusals) {
            bus.receive(is_last);
        }
        bus.stop();
        ASSERT_EQ(oled.findings.entries.size(), *words != 0 ? 1U : 0U) << words;
        for (const RecordedFindings::Entry& found : oled.findings.entries) {
            EXPECT_THAT(found.message, HasSubstr(words));
        }
    }
}

struct ColourOledBench : ModuleBench {
    ColourOledBench() : ModuleBench(ssd1351_type()) {
        for (const auto& [code, parameter] : {std::pair{0xFD, 0xB1}, {0xA2, 0}, {0xA0, 0x74}}) {
            command(code, {parameter});
        }
    }
    void command(int code, const std::vector<int>& parameters = {}) {
        commands({code});
        data(parameters);
    }
};

TEST(Ssd1351, FillsItsWindowRowByRow) {
    ColourOledBench oled;
    oled.command(0x15, {3, 4});
    oled.command(0x75, {5, 6});
    EXPECT_TRUE(oled.writes_dot(3, 6, [&] { oled.command(0x5C, {0xF8, 0x00, 0x07, 0xE0, 0x00, 0x1F}); }));
    EXPECT_THAT(oled.why_blank(), HasSubstr("asleep"));
    EXPECT_EQ(oled.picture().at(3, 5), 0U);
    oled.command(0xAF);
    const Picture shown = oled.picture();
    EXPECT_THAT((std::vector{shown.at(3, 5), shown.at(4, 5), shown.at(3, 6)}),
                ElementsAre(0xFF0000, 0x00FF00, 0x0000FF));
    oled.command(0xA0, {0x70});
    EXPECT_EQ(oled.picture().at(3, 5), 0x0000FFU);
    EXPECT_THAT(oled.subjects(), IsEmpty());
}

// Data sheet rev. 1.5, table 9-1.
TEST(Ssd1351, IgnoresWhatIsLocked) {
    ColourOledBench oled;
    oled.command(0xA5);
    oled.command(0xFD, {0x16});
    EXPECT_THAT(oled.subjects(), IsEmpty());
    oled.command(0xAF);
    EXPECT_EQ(oled.picture().at(0, 0), 0U);
    oled.command(0xFD, {0x12});
    oled.command(0xAF);
    EXPECT_EQ(oled.picture().at(0, 0), 0xFFFFFFU);
    oled.command(0xFD, {0xB0});
    oled.command(0xA2, {5});
    EXPECT_THAT(oled.state(), HasSubstr("display offset: 0\n"));
    ASSERT_THAT(oled.findings.codes(), ElementsAre("lost-data", "lost-data"));
    EXPECT_THAT(oled.findings.entries[0].message, HasSubstr("send 0xFD, 0x12"));
    EXPECT_THAT(oled.findings.entries[1].message, HasSubstr("send 0xFD, 0xB1"));
}

TEST(Ssd1351, HintsAtRowsThatAreSetForOtherGlass) {
    ColourOledBench oled;
    oled.command(0xAF);
    oled.command(0x5C, {0, 0});
    oled.part->conclude(oled.now);
    EXPECT_THAT(oled.subjects(), IsEmpty());
    oled.command(0xCA, {95});
    oled.part->conclude(oled.now);
    ASSERT_THAT(oled.findings.codes(), ElementsAre("lost-data"));
    EXPECT_THAT(oled.findings.entries[0].message, HasSubstr("0xCA, 0x7F"));
}

}  // namespace
}  // namespace boardless::test
