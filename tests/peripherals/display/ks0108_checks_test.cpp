#include <gmock/gmock.h>

#include "tests/peripherals/display/lcd_bench.hpp"

namespace boardless::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

constexpr Time kAmple = 20 * kMicrosecond;
constexpr int kFloat = PartBench::kFloat;

struct Step {
    std::map<std::string, int> pins;  // Empty reads the data lines.
    std::optional<Time> then_wait;    // Nothing stands for the time under test.
};

struct Limit {
    std::string rule;
    Time nanoseconds;
    std::vector<Step> steps;
    Time known_part = 0;  // What the other steps add to the measured time.
};

const Step kRise{{{"e", 1}}, kAmple};
const Step kFall{{{"e", 0}}, kAmple};
const Step kTurnBus{{{"rw", 1}, {"data", kFloat}}, kAmple};

// Each limit of the data sheet, with a sequence in which one wait decides it.
const std::vector<Limit> kLimits{
    {"tC", 1000, {kTurnBus, kRise, {{{"e", 0}}, 500 * kNanosecond}, {{{"e", 1}}}, kFall}, 500 * kNanosecond},
    {"tWH", 450, {{{{"e", 1}}}, kFall}},
    {"tWL", 450, {kTurnBus, kRise, {{{"e", 0}}}, kRise, kFall}},
    {"tASU", 140, {{{{"rs", 1}}}, kRise, kFall}},
    {"tASU", 140, {{{{"cs2", 1}}}, kRise, kFall}},
    {"tAH", 10, {kRise, {{{"e", 0}}}, {{{"cs1", 0}}, kAmple}}},
    {"tDSU", 200, {kRise, {{{"data", 0x3F}}}, kFall}},
    {"tDHW", 10, {kRise, {{{"e", 0}}}, {{{"data", 0x3F}}, kAmple}}},
    {"tD", 320, {kTurnBus, {{{"e", 1}}}, {{}, kAmple}, kFall}},
    {"tRS", 1000, {{{{"reset", 0}}}, {{{"reset", 1}}, kAmple}}},
    {"busy", 8000, {kRise, {{{"e", 0}}, kMicrosecond}, {{{"e", 1}}}, kFall}, kMicrosecond},
};

void play(LcdBench& lcd, const Limit& limit, Time measured) {
    lcd.set({{"data", 0}});
    lcd.wait(kAmple);
    for (const Step& step : limit.steps) {
        step.pins.empty() ? static_cast<void>(lcd.get("data")) : lcd.set(step.pins);
        lcd.wait(step.then_wait.value_or(measured - limit.known_part));
    }
}

TEST(Ks0108Checks, ATimeRightAtItsLimitPassesAndIsKeptAsTheMargin) {
    for (const Limit& limit : kLimits) {
        LcdBench lcd;
        play(lcd, limit, limit.nanoseconds * kNanosecond);
        EXPECT_THAT(lcd.subjects(), IsEmpty()) << limit.rule;
        EXPECT_THAT(lcd.shortest_times(), Contains(Pair(limit.rule, limit.nanoseconds * kNanosecond)));
    }
}

TEST(Ks0108Checks, OnePicosecondLessFailsThatRuleAlone) {
    for (const Limit& limit : kLimits) {
        LcdBench lcd;
        const Time required = limit.nanoseconds * kNanosecond;
        play(lcd, limit, required - 1);
        ASSERT_THAT(lcd.subjects(),
                    ElementsAre((limit.rule == "busy" ? "lcd-busy part." : "bus-timing part.") + limit.rule));
        const RecordedFindings::Entry& finding = lcd.findings.entries[0];
        EXPECT_EQ(finding.measured, required - 1);
        EXPECT_EQ(finding.required, required);
        EXPECT_THAT(finding.message, HasSubstr(std::to_string(limit.nanoseconds - 1) + ".999 ns, but " + limit.rule +
                                               " is " + std::to_string(limit.nanoseconds) + " ns; "));
    }
}

TEST(Ks0108Checks, EachLimitCanBeSet) {
    for (const Limit& limit : kLimits) {
        const Time required = limit.nanoseconds * kNanosecond;
        LcdBench lcd({{limit.rule, span_of(required - 1)}});
        play(lcd, limit, required - 1);
        EXPECT_THAT(lcd.subjects(), IsEmpty()) << limit.rule;
    }
}

TEST(Ks0108Checks, NoRuleHasAMarginBeforeTheFirstStrobe) {
    EXPECT_THAT(LcdBench().shortest_times(), testing::Each(Pair(testing::_, kNever)));
}

TEST(Ks0108Checks, AWriteWhileBusyIsTakenUnlessThePartDropsIt) {
    for (const bool drop : {false, true}) {
        LcdBench lcd({{"drop_when_busy", drop}});
        lcd.go_to(0, 0);
        lcd.strobe(1, 0);
        lcd.wait(kMicrosecond);
        lcd.data(0);
        EXPECT_THAT(lcd.findings.codes(), ElementsAre("lcd-busy"));
        EXPECT_THAT(lcd.state(), HasSubstr(drop ? "chip 1 column: 1\n" : "chip 1 column: 2\n"));
    }
}

TEST(Ks0108Checks, AWriteWithinAMicrosecondOfTheLastIsLost) {
    LcdBench lcd;
    lcd.go_to(0, 0);
    lcd.data(0);
    for (int strobe = 0; strobe < 2; ++strobe) {
        lcd.set({{"e", 1}});
        lcd.wait(450 * kNanosecond);
        lcd.set({{"e", 0}});
        lcd.wait(450 * kNanosecond);
    }
    EXPECT_THAT(lcd.state(), HasSubstr("chip 1 column: 2\n"));
    ASSERT_THAT(lcd.subjects(), ElementsAre("bus-timing part.tC", "lcd-busy part.busy"));
    EXPECT_THAT(lcd.findings.entries[1].message, HasSubstr("a write is lost"));
}

TEST(Ks0108Checks, AWriteInResetIsIgnoredAndReported) {
    LcdBench lcd;
    lcd.set({{"reset", 0}});
    lcd.command(0x3F);
    lcd.set({{"reset", 1}});
    EXPECT_EQ(lcd.read(0), 0x20);
    ASSERT_THAT(lcd.findings.codes(), ElementsAre("lcd-busy"));
    EXPECT_THAT(lcd.findings.entries[0].message, HasSubstr("reset (RD13) is low"));
}

TEST(Ks0108Checks, LinesThatMoveWithTheFallOfECountWithTheirOldLevelsInAnyOrder) {
    using Writes = std::vector<std::map<std::string, int>>;
    for (const Writes& writes :
         {Writes{{{"e", 0}, {"data", 0}, {"rs", 1}}}, Writes{{{"data", 0}, {"rs", 1}}, {{"e", 0}}},
          Writes{{{"e", 0}}, {{"data", 0}, {"rs", 1}}}}) {
        LcdBench lcd;
        lcd.set({{"data", 0x3F}, {"e", 1}});
        lcd.wait(kAmple);
        for (const auto& write : writes) {
            lcd.set(write);
        }
        EXPECT_THAT(lcd.state(), HasSubstr("chip 1 display: on"));
        EXPECT_THAT(lcd.subjects(), testing::IsSupersetOf({"bus-timing part.tAH", "bus-timing part.tDHW"}));
    }
}

TEST(Ks0108Checks, AWriteWithERaisedFirstIsReportedAndTakenFromTheLevelsAtTheFall) {
    LcdBench lcd;
    lcd.set({{"e", 1}});
    lcd.wait(kAmple);
    lcd.set({{"cs1", 0}, {"cs2", 1}, {"data", 0x3F}});
    lcd.wait(kAmple);
    lcd.set({{"e", 0}});
    EXPECT_THAT(lcd.subjects(), ElementsAre("bus-timing part.tASU"));
    EXPECT_THAT(lcd.state(), testing::AllOf(HasSubstr("chip 1 display: off"), HasSubstr("chip 2 display: on")));
}

TEST(Ks0108Checks, AReadAfterTheFallIsGoodForTwentyNanoseconds) {
    for (const Time late : {20 * kNanosecond, 20 * kNanosecond + 1}) {
        LcdBench lcd;
        lcd.begin_read(0);
        lcd.wait(kAmple);
        lcd.set({{"e", 0}});
        lcd.wait(late);
        EXPECT_EQ(lcd.get("data"), 0x20);
        EXPECT_EQ(lcd.subjects(), std::vector<std::string>(late - 20 * kNanosecond, "bus-timing part.tDHR"));
    }
}

TEST(Ks0108Checks, ReadingThePortAfterAGoodReadIsNoMistake) {
    LcdBench lcd;
    lcd.read(0);
    lcd.get("data");
    EXPECT_THAT(lcd.subjects(), IsEmpty());
}

TEST(Ks0108Checks, ReadingBothChipsIsContentionAndBitsThatDifferReadLow) {
    LcdBench lcd;
    lcd.command(0x3F);
    lcd.select(0b11);
    EXPECT_EQ(lcd.read(0), 0x00);
    EXPECT_THAT(lcd.subjects(), ElementsAre("pin-contention part"));
}

TEST(Ks0108Checks, ReadingWhileTheMcuStillDrivesTheBusIsContention) {
    LcdBench lcd;
    lcd.set({{"rw", 1}, {"data", 0}});
    lcd.wait(kAmple);
    lcd.set({{"e", 1}});
    ASSERT_THAT(lcd.findings.codes(), ElementsAre("pin-contention"));
    EXPECT_THAT(lcd.findings.entries[0].message, HasSubstr("part drives RD5 high while the MCU drives it low"));
}

TEST(Ks0108Checks, ALineThatFloatsInAStrobeIsNamed) {
    for (const auto& [name, line] : std::map<std::string, std::string>{
             {"rs", "RD8"}, {"rw", "RD9"}, {"cs2", "RD12"}, {"reset", "RD13"}, {"data", "RD0"}}) {
        LcdBench lcd;
        lcd.set({{"data", 0}});
        lcd.set({{name, kFloat}});
        for (const Step& step : {Step{{}, kAmple}, kRise, kFall}) {
            lcd.set(step.pins);
            lcd.wait(kAmple);
        }
        EXPECT_THAT(lcd.subjects(), ElementsAre("floating-input " + line));
    }
}

TEST(Ks0108Checks, TrafficWithELeftFloatingIsReportedOnce) {
    LcdBench lcd;
    lcd.set({{"e", kFloat}});
    for (int byte = 0; byte < 100; ++byte) {
        lcd.set({{"data", byte}});
        EXPECT_EQ(lcd.subjects(), std::vector<std::string>(byte < 32 ? 0 : 1, "floating-input RD10"));
    }
}

TEST(Ks0108Checks, StrobesThatSelectNoChipAreNotJudged) {
    LcdBench lcd;
    lcd.select(0);
    for (int edge = 1; edge < 9; ++edge) {
        lcd.set({{"e", edge % 2}, {"rs", edge / 2 % 2}});
        lcd.wait(kNanosecond);
    }
    EXPECT_THAT(lcd.subjects(), IsEmpty());
}

TEST(Ks0108Checks, SettingUpTheLinesInAnyOrderAtAnyLevelsRaisesNothing) {
    std::vector<std::string> order{"cs1", "e", "reset", "rs", "rw"};
    do {
        for (const int level : {0, 1}) {
            PartBench lcd(ks0108_type(), lcd_pins());
            for (const std::string& name : order) {
                lcd.set({{name, level}});
                lcd.wait(25 * kNanosecond);
            }
            lcd.set({{"e", 0}});
            lcd.wait(25 * kNanosecond);
            lcd.set({{"reset", 1}, {"rw", 0}, {"cs2", 1}, {"data", 0}});
            EXPECT_THAT(lcd.subjects(), IsEmpty()) << testing::PrintToString(order) << level;
        }
    } while (std::ranges::next_permutation(order).found);
}

TEST(Ks0108Checks, AnMcuResetInTheMiddleOfAReadRaisesNothing) {
    LcdBench lcd;
    lcd.begin_read(0);
    lcd.wait(kNanosecond);
    lcd.set({{"e", kFloat}, {"rs", kFloat}, {"rw", kFloat}, {"cs1", kFloat}, {"cs2", kFloat}, {"reset", kFloat}});
    lcd.wait(kMicrosecond);
    lcd.get("data");
    lcd.set({{"e", 0}, {"rs", 0}, {"rw", 0}, {"cs1", 0}, {"cs2", 0}, {"reset", 0}, {"data", 0}});
    EXPECT_THAT(lcd.subjects(), IsEmpty());
}

}  // namespace
}  // namespace boardless::test
