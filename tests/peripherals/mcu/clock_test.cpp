#include <random>

#include "tests/peripherals/mcu/rig.hpp"

namespace boardless::test {
namespace {

constexpr std::uint16_t kXtSwitchable = 0x7D;
const RigSetup kFrcWithCrystal{.foscsel = 0, .fosc = kXtSwitchable, .crystal_hertz = 8'000'000};

double fcy(Rig& rig) {
    return rig.link().clock().frequency().hertz();
}

void switch_to(Rig& rig, std::uint8_t source) {
    rig.unlock_and_write(true, source);
    rig.unlock_and_write(false, 1);
}

TEST(Clock, ConvertsExactlyBothWaysAtAnyFrequency) {
    std::mt19937_64 random(1);
    for (int round = 0; round < 20'000; ++round) {
        const Frequency frequency{1'000'000 + random() % 4'000'000'000, 1 + random() % 500};
        const Clock clock(frequency);
        const Cycle cycle = random() >> (30 + random() % 34);
        const auto time = static_cast<Time>(Wide{cycle} * kSecond * frequency.denominator / frequency.numerator);
        ASSERT_EQ(clock.time_of(cycle), time);
        ASSERT_EQ(clock.first_cycle_from(time), cycle);
        ASSERT_EQ(clock.first_cycle_from(time + 1), cycle + 1);
        ASSERT_EQ(clock.cycle_at(time + 1), cycle);
    }
}

TEST(Clock, CountsFromItsLastChangeAndStandsWhenStopped) {
    Clock clock({10'000'000});
    clock.run({40'000'000}, 10, 1000 * kNanosecond);
    EXPECT_EQ(clock.time_of(14), 1100 * kNanosecond);
    clock.stop(14);
    EXPECT_EQ(clock.time_of(15), kNever);
    EXPECT_EQ(clock.cycle_at(kSecond), 14);
    EXPECT_EQ(clock.first_cycle_from(kSecond), kNever);
    EXPECT_EQ(clock.time_stopped(1500 * kNanosecond), 400 * kNanosecond);
    clock.run({40'000'000}, 14, kSecond);
    EXPECT_EQ(clock.time_stopped(2 * kSecond), kSecond - 1100 * kNanosecond);
    EXPECT_EQ(clock.time_of(15), kSecond + 25 * kNanosecond);
    EXPECT_EQ(clock.time_of(kNever), kNever);
}

TEST(Oscillator, StartsOnTheSourceOfFnosc) {
    const std::vector<double> expected{3'685'000, 23'031'250, 4'000'000, 25'000'000,
                                       16'384,    16'384,     230'312.5, 3'685'000};
    for (std::uint16_t source = 0; source < 8; ++source) {
        Rig rig({.foscsel = source, .fosc = kXtSwitchable, .crystal_hertz = 8'000'000});
        EXPECT_EQ(fcy(rig), expected[source]) << source;
        EXPECT_EQ(rig.read("OSCCON.COSC"), source);
        EXPECT_EQ(rig.read("OSCCON.LOCK"), source == 1 || source == 3);
        EXPECT_THAT(rig.findings.entries, IsEmpty());
    }
}

TEST(Oscillator, FollowsItsDividersAndTuningAtOnce) {
    Rig rig({.foscsel = 7});
    rig.write("CLKDIV.FRCDIV", 7);
    EXPECT_EQ(fcy(rig), 3'685'000 / 256.0);
    rig.write({{"CLKDIV.FRCDIV", 0}, {"OSCTUN", 0x3C}});
    EXPECT_DOUBLE_EQ(fcy(rig), 3'685'000 * (1 - 4 * 0.00375));
}

TEST(Oscillator, SwitchesAfterCrystalStartLockAndTenClocks) {
    Rig rig(kFrcWithCrystal);
    rig.write({{"PLLFBD", 38}, {"CLKDIV", 0}});
    switch_to(rig, 3);
    EXPECT_EQ(rig.why_frozen("OSCCON.LOCK"), "");
    // 128 us for 1024 periods of 8 MHz and 1500 us are 5999.18 cycles of 3.685 MHz; ten clocks of 80 MHz add 0.46.
    EXPECT_EQ(rig.at(6 + 5999).read("OSCCON"), 0x0301);
    EXPECT_EQ(fcy(rig), 3'685'000);
    EXPECT_EQ(rig.after(1).read("OSCCON"), 0x3320);
    const Time switched = rig.time();
    EXPECT_EQ(rig.after(40).time(), switched + kMicrosecond);
    EXPECT_THAT(rig.findings.entries, IsEmpty());
}

TEST(Oscillator, TakesAWriteOnlyRightAfterItsKeys) {
    Rig rig(kFrcWithCrystal);
    rig.write("OSCCON", 0x0301);
    EXPECT_EQ(rig.read("OSCCON"), 0);
    EXPECT_THAT(rig.why_frozen("OSCCON.COSC"), HasSubstr("__builtin_write_OSCCONH"));
    rig.at(10).access(true, 0x742, 0xFF00, 0x7800);
    rig.at(11).access(true, 0x742, 0xFF00, 0x9A00);
    rig.at(13).access(true, 0x742, 0xFF00, 0x0300);
    EXPECT_EQ(rig.read("OSCCON.NOSC"), 0);
    rig.unlock_and_write(true, 3);
    EXPECT_EQ(rig.read("OSCCON.NOSC"), 3);
}

TEST(Oscillator, ExplainsASwitchThatCannotHappen) {
    const std::vector<std::pair<RigSetup, std::string>> cases{
        {{.foscsel = 0, .fosc = 0xFD}, "FCKSM"},
        {{.foscsel = 0, .fosc = 0x7F}, "POSCMD"},
        {{.foscsel = 0, .fosc = kXtSwitchable, .crystal_hertz = 0}, "no crystal"},
    };
    for (const auto& [setup, reason] : cases) {
        Rig rig(setup);
        switch_to(rig, 3);
        EXPECT_EQ(rig.wait_for("OSCCON.COSC", 3), kNever);
        EXPECT_THAT(rig.why_frozen("OSCCON.COSC"), HasSubstr(reason));
    }
}

TEST(Oscillator, ClockLockFreezesTheSettings) {
    Rig rig(kFrcWithCrystal);
    rig.unlock_and_write(false, 0x80);
    rig.write("PLLFBD", 38);
    switch_to(rig, 1);
    EXPECT_EQ(rig.read("PLLFBD"), 0x30);
    EXPECT_EQ(rig.read("OSCCON"), 0x0080);
}

TEST(Oscillator, ReportsEachLimitOneStepOutsideIt) {
    struct Case {
        unsigned feedback;
        unsigned divisors;
        std::string message;
    };
    for (const auto& [feedback, divisors, message] : std::vector<Case>{{38, 0x00, ""},
                                                                       {39, 0x00, "Fcy runs at 41 MHz"},
                                                                       {48, 0x40, ""},
                                                                       {49, 0x40, "oscillator runs at 204 MHz"},
                                                                       {23, 0x40, ""},
                                                                       {22, 0x40, "oscillator runs at 96 MHz"},
                                                                       {148, 0x48, ""},
                                                                       {148, 0x49, "input runs at 0.727"},
                                                                       {38, 0x80, "reserved"}}) {
        Rig rig(kFrcWithCrystal);
        rig.write({{"PLLFBD", feedback}, {"CLKDIV", divisors}});
        switch_to(rig, 3);
        ASSERT_EQ(rig.findings.entries.size(), message.empty() ? 0 : 1) << feedback;
        if (!message.empty()) {
            EXPECT_EQ(rig.findings.entries[0].code, "clock-limit");
            EXPECT_THAT(rig.findings.entries[0].message, HasSubstr(message));
        }
    }
}

TEST(Oscillator, SaysSoWhenItStartsWithoutItsCrystal) {
    Rig rig({.foscsel = 3, .fosc = 0xFF});
    EXPECT_THAT(rig.findings.codes(), ElementsAre("clock-limit"));
    EXPECT_EQ(fcy(rig), 3'685'000);
}

}  // namespace
}  // namespace boardless::test
