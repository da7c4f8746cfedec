#include "tests/peripherals/core/i2c_master.hpp"
#include "tests/peripherals/display/module_bench.hpp"

namespace boardless::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Pcd8544, NeedsPowerAVoltageAndAMode) {
    ModuleBench lcd(pcd8544_type());
    lcd.data(std::vector(84 * 6, 0));
    EXPECT_THAT(lcd.why_blank(), HasSubstr("no command"));
    lcd.commands({0x00});
    for (const auto& [reason, cure] :
         {std::pair{"powered down", std::vector{0x21}}, {"voltage", {0xBF}}, {"blank", {0x20, 0x0C}}}) {
        EXPECT_THAT(lcd.why_blank(), HasSubstr(reason));
        lcd.commands(cure);
    }
    lcd.commands({0x41, 0x80 + 83});
    EXPECT_TRUE(lcd.writes_dot(0, 17, [&] { lcd.data({1, 2}); }));
    EXPECT_EQ(lcd.dots(), (Dots{{0, 17}, {83, 8}}));
    lcd.commands({0x22, 0x45, 0x85});  // Down the columns.
    lcd.data({0x80, 1});
    EXPECT_EQ(lcd.dots(), (Dots{{0, 17}, {5, 47}, {6, 0}, {83, 8}}));
    lcd.commands({0x0D});
    EXPECT_EQ(lcd.dots().size(), 84U * 48 - 4);
    EXPECT_THAT(lcd.subjects(), IsEmpty());
    lcd.spi.bit_time = 240 * kNanosecond;
    lcd.data({0});
    EXPECT_THAT(lcd.subjects(), ElementsAre(HasSubstr("Tcy")));
}

TEST(Pcd8544, NeedsAResetPulseAfterEachPowerOn) {
    ModuleBench lcd(pcd8544_type());
    lcd.commands({0x21});
    EXPECT_THAT(lcd.subjects(), IsEmpty());
    lcd.power_cycle();
    lcd.commands({0x21, 0x20});
    ASSERT_THAT(lcd.subjects(), ElementsAre("bus-timing part.reset"));
    EXPECT_THAT(lcd.findings.entries[0].message, HasSubstr("has not been pulsed"));
}

TEST(St7565, TurnsItsPictureByCommandAndByGlass) {
    for (const auto& [settings, turn, dot] : {std::tuple{Settings{}, std::vector{0xA0, 0xC0}, std::pair{5, 9}},
                                              {{}, {0xA1, 0xC8}, {131 - 5, 63 - 9}},
                                              {{{"flip_y", true}}, {0xC8}, {5, 9}},
                                              {{{"offset_x", std::int64_t{4}}}, {0x42}, {1, 7}}}) {
        ModuleBench lcd(st7565_type(), settings);
        lcd.clear_pages(132);
        lcd.commands({0xAF, 0xB1, 0x05});
        lcd.data({2});
        EXPECT_THAT(lcd.why_blank(), HasSubstr("0x2F"));
        lcd.commands({0x2F});
        lcd.commands(turn);
        EXPECT_THAT(lcd.dots(), ElementsAre(dot));
        EXPECT_TRUE(lcd.writes_dot(dot.first, dot.second, [&] {
            lcd.commands({0x05});
            lcd.data({2});
        }));
    }
}

/// A part on a 6800-style bus, whose lines change a microsecond apart.
struct StrobedBench : PartBench {
    std::string select;

    StrobedBench(const PartType& type, Pins pins, std::string register_select)
        : PartBench(type, with_bus(std::move(pins))), select(std::move(register_select)) {
        set({{"e", 0}, {"rw", 0}});
        wait(40 * kMillisecond);
    }
    static Pins with_bus(Pins pins) {
        pins.insert(
            {{"data", {"RB0", "RB1", "RB2", "RB3", "RB4", "RB5", "RB6", "RB7"}}, {"e", {"RD0"}}, {"rw", {"RD1"}}});
        return pins;
    }
    /// kFloat reads.
    int strobe(int is_data, int byte) {
        set({{select, is_data}, {"rw", byte == kFloat ? 1 : 0}, {"data", byte}});
        wait(kMicrosecond);
        set({{"e", 1}});
        wait(kMicrosecond);
        const int answer = get("data");
        set({{"e", 0}});
        wait(kMicrosecond);
        return answer;
    }
};

TEST(St7565, OnItsParallelBusReadsAfterADummyRead) {
    StrobedBench lcd(st7565_type(), {{"dc", {"RD2"}}, {"cs", {"GND"}}}, "dc");
    for (const auto& [is_data, byte] : {std::pair{1, 0x5A}, {0, 0x00}, {0, 0xE0}, {1, PartBench::kFloat}}) {
        lcd.strobe(is_data, byte);
    }
    EXPECT_EQ(lcd.strobe(1, PartBench::kFloat), 0x5A);
    EXPECT_THAT(lcd.state(), HasSubstr("column: 0")) << "read-modify-write holds the column";
    EXPECT_EQ(lcd.strobe(0, PartBench::kFloat), 0x60) << "normal direction, display off";
    EXPECT_THAT(lcd.subjects(), IsEmpty());
}

TEST(St7920, IsBusyFor72UsAndKeepsItsThirdRowBehindItsFirst) {
    StrobedBench lcd(st7920_type(), {{"rs", {"RD2"}}}, "rs");
    for (const auto& [is_data, byte] : {std::pair<int, int>{0, 0x30}, {0, 0x0C}, {0, 0x88}, {1, 'O'}, {1, 'K'}}) {
        lcd.strobe(is_data, byte);
        lcd.wait(60 * kMicrosecond);
        EXPECT_NE(lcd.strobe(0, PartBench::kFloat) & 0x80, 0);
        lcd.wait(10 * kMicrosecond);
        EXPECT_EQ(lcd.strobe(0, PartBench::kFloat) & 0x80, 0);
    }
    EXPECT_EQ(lcd.part->display()->text().at(2), "OK              ");
    EXPECT_THAT(lcd.subjects(), IsEmpty());
    lcd.strobe(0, 0x01);
    lcd.wait(kMillisecond);
    lcd.strobe(1, 'x');
    EXPECT_THAT(lcd.findings.codes(), ElementsAre("lcd-busy"));
}

struct St7920Bench : StrobedBench {
    St7920Bench() : StrobedBench(st7920_type(), {{"rs", {"RD2"}}}, "rs") { send(0, {0x30, 0x0C}); }
    void send(int is_data, const std::vector<int>& bytes) {
        for (const int byte : bytes) {
            strobe(is_data, byte);
            wait(72 * kMicrosecond);
        }
    }
};

TEST(St7920, UnderlinesTheAddressedWordAndIsBlankInStandby) {
    St7920Bench lcd;
    lcd.send(0, {0x0E, 0x91});
    const Dots cursor = lcd.dots();
    ASSERT_EQ(cursor.size(), 16U);
    EXPECT_EQ((Dots{cursor.front(), cursor.back()}), (Dots{{16, 31}, {31, 31}}));
    lcd.send(0, {0x34, 0x01});
    EXPECT_THAT(lcd.dots(), IsEmpty());
    EXPECT_THAT(lcd.part->display()->why_blank(), HasSubstr("standby"));
    lcd.send(0, {0x30});
    EXPECT_EQ(lcd.dots(), cursor);
    EXPECT_THAT(lcd.subjects(), IsEmpty());
}

TEST(St7920, HintsAtTextThatFollowsAGlyphIntoItsMemory) {
    St7920Bench lcd;
    lcd.send(0, {0x40});
    lcd.send(1, std::vector(32, 0x55));
    lcd.part->conclude(lcd.now);
    EXPECT_THAT(lcd.subjects(), IsEmpty());
    lcd.send(1, {'H', 'i'});
    lcd.part->conclude(lcd.now);
    ASSERT_THAT(lcd.findings.codes(), ElementsAre("lost-data"));
    EXPECT_THAT(lcd.findings.entries[0].message, HasSubstr("CGRAM"));
}

TEST(St7920, SaysThatItLeavesOutTheBlinkAndTheShift) {
    StrobedBench lcd(st7920_type(), {{"rs", {"RD2"}}}, "rs");
    for (const int command : {0x30, 0x0B, 0x0C, 0x06, 0x0F, 0x07}) {
        lcd.strobe(0, command);
        lcd.wait(72 * kMicrosecond);
    }
    EXPECT_THAT(lcd.subjects(), ElementsAre("unmodelled-register part.a blinking cursor", HasSubstr("part.a shift")));
}

TEST(St7920, TakesFramesOfThreeBytesAndFoldsItsGraphicsInTwo) {
    PartBench lcd(st7920_type(), {{"sck", {"RB0"}}, {"mosi", {"RB1"}}, {"cs", {"RB3"}}});
    SerialMaster spi{lcd, "sck", "mosi", "miso", 4 * kMicrosecond};
    lcd.set({{"sck", 0}, {"mosi", 0}, {"cs", 1}});
    lcd.wait(40 * kMillisecond);
    const auto send = [&](int frame, const std::vector<int>& bytes) {
        for (const int byte : bytes) {
            for (const int part : {frame, byte & 0xF0, byte << 4 & 0xF0}) {
                spi.exchange(part);
            }
        }
    };
    send(0xF8, {0x30, 0x0C, 0x34});
    for (int row = 0; row < 32; ++row) {
        send(0xF8, {0x80 + row, 0x80});
        send(0xFA, std::vector(32, 0));
    }
    send(0xF8, {0x83, 0x89});
    send(0xFA, {0x80, 0x01});
    EXPECT_THAT(lcd.part->display()->why_blank(), HasSubstr("0x36"));
    send(0xF8, {0x36});
    EXPECT_EQ(lcd.dots(), (Dots{{16, 35}, {31, 35}}));
    EXPECT_TRUE(lcd.writes_dot(32, 35, [&] { send(0xFA, {0}); }));
    EXPECT_THAT(lcd.subjects(), IsEmpty());
}

TEST(St7032, ShowsTextOnceItsFollowerIsOn) {
    PartBench lcd(st7032_type(), kI2cPins);
    I2cMaster bus{lcd};
    lcd.wait(40 * kMillisecond);
    EXPECT_TRUE(bus.write(0x3E, {0x00, 0x38, 0x0C, 0xC1}));
    bus.write(0x3E, {0x40, 'H', 'i'});
    EXPECT_THAT(lcd.part->display()->why_blank(), HasSubstr("0x6C"));
    bus.write(0x3E, {0x00, 0x39, 0x14, 0x70, 0x56, 0x6C, 0x38});
    EXPECT_THAT(lcd.part->display()->text(), ElementsAre("                ", " Hi             "));
    EXPECT_THAT(lcd.subjects(), IsEmpty());
    EXPECT_TRUE(lcd.writes_dot(18, 9, [&] { bus.write(0x3E, {0x40, '!'}); }));
    bus.write(0x3E, {0x00, 0x01, 0x0C});
    EXPECT_THAT(lcd.findings.codes(), ElementsAre("lcd-busy"));
}

}  // namespace
}  // namespace boardless::test
