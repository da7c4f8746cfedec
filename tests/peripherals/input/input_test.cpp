#include <gmock/gmock.h>

#include "peripherals/core/timeline.hpp"
#include "peripherals/input/analog_joystick.hpp"
#include "peripherals/input/joystick.hpp"
#include "peripherals/input/xpt2046.hpp"
#include "tests/peripherals/core/part_bench.hpp"

namespace boardless::test {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

const PartBench::Pins kButton{{"out", {"RB0"}}};

struct EdgeLog : PinListener {
    explicit EdgeLog(Pin watched) : pin(watched) { pin.net->listen(*this, pin.mask()); }
    void pins_changed(PortNet& /*net*/, LineMask /*changed*/, Time time) override {
        edges.emplace_back(time, pin.level());
    }

    Pin pin;
    std::vector<std::pair<Time, bool>> edges;
};

TEST(Joystick, EachSwitchPullsItsOwnPinLow) {
    const std::vector<std::string> names{"up", "down", "left", "right", "fire"};
    PartBench stick(joystick_type(),
                    {{"up", {"RB0"}}, {"down", {"RB1"}}, {"left", {"RB2"}}, {"right", {"RB3"}}, {"fire", {"RB4"}}});
    for (std::size_t i = 0; i < names.size(); ++i) {
        stick.control(names[i], 1);
        EXPECT_EQ(stick.pin("up").net->levels(), 0x1F & ~(1 << i));
        const Control& control = stick.part->controls().at(i);
        EXPECT_EQ(std::tie(control.name, control.minimum, control.maximum, control.value),
                  std::tuple(names[i], 0, 1, 1));
        stick.control(names[i], 0);
    }
    EXPECT_EQ(stick.kernel.timeline().next_due(), kNever);
}

TEST(Button, FloatsWhenOpenUnlessItHasAResistor) {
    for (const auto& [pull, floats, pressed_level] :
         {std::tuple<std::string, bool, int>{"up", false, 0}, {"none", true, 0}, {"down", false, 1}}) {
        PartBench button(button_type(), kButton, {{"pull", pull}});
        EXPECT_EQ(button.pin("out").floats(), floats);
        EXPECT_EQ(button.get("out"), pull == "up" ? 1 : 0);
        button.control("pressed", 1);
        EXPECT_FALSE(button.pin("out").floats());
        EXPECT_EQ(button.get("out"), pressed_level);
    }
}

TEST(Button, PressedAgainstAHighOutputIsContention) {
    PartBench button(button_type(), kButton);
    button.set({{"out", 1}});
    EXPECT_THAT(button.subjects(), IsEmpty());
    button.control("pressed", 1);
    EXPECT_THAT(button.findings.codes(), ElementsAre("pin-contention"));
}

TEST(Button, BouncesOnBothMovesAndSettlesWithinItsTime) {
    const auto edges_of = [](std::uint64_t seed) {
        PartBench button(button_type(), kButton, {{"bounce", span_of(5 * kMillisecond)}}, seed);
        EdgeLog log(button.pin("out"));
        for (const bool pressed : {true, false}) {
            const Time moved = button.now;
            const std::size_t before = log.edges.size();
            button.control("pressed", pressed ? 1 : 0);
            button.wait(kSecond);
            EXPECT_GE(log.edges.size() - before, 5U);
            EXPECT_THAT(log.edges.at(before), Pair(moved, !pressed));
            EXPECT_THAT(log.edges.back(), Pair(testing::Le(moved + 5 * kMillisecond), !pressed));
            EXPECT_GT(log.edges.back().first, moved + 3 * kMillisecond);
        }
        return log.edges;
    };
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        EXPECT_EQ(edges_of(seed), edges_of(seed));
        EXPECT_NE(edges_of(seed), edges_of(seed + 1));
    }
}

TEST(Button, ReleasedInMidBounceEndsOpen) {
    for (Time held = 0; held < 5 * kMillisecond; held += 300 * kMicrosecond) {
        PartBench button(button_type(), kButton, {{"bounce", span_of(5 * kMillisecond)}});
        button.control("pressed", 1);
        button.wait(held);
        button.control("pressed", 0);
        button.wait(5 * kMillisecond);
        EXPECT_EQ(button.get("out"), 1);
        EXPECT_EQ(button.kernel.timeline().next_due(), kNever);
    }
}

TEST(AnalogJoystick, LeftAndUpGiveTheLowerVoltage) {
    PartBench stick(analog_joystick_type(), {{"x", {"RB0"}}, {"y", {"RB1"}}, {"fire", {"RD0"}}});
    const PortNet& net = *stick.pin("x").net;
    for (const auto& [control, value, x, y] :
         std::vector<std::tuple<std::string, double, double, double>>{{"fire", 1, 1.65, 1.65},
                                                                      {"x", -0.5, 0.825, 1.65},
                                                                      {"y", 1, 0.825, 3.3},
                                                                      {"up", 1, 0.825, 0},
                                                                      {"right", 1, 3.3, 0},
                                                                      {"left", 1, 1.65, 0},
                                                                      {"right", 0, 0, 0},
                                                                      {"up", 0, 0, 1.65}}) {
        stick.control(control, value);
        EXPECT_THAT(std::pair(net.volts(0), net.volts(1)), Pair(DoubleEq(x), DoubleEq(y))) << control;
    }
    EXPECT_EQ(stick.get("fire"), 0);
}

struct TouchBench : PartBench {
    SerialMaster spi{*this, "clk", "din", "dout", 500 * kNanosecond};

    explicit TouchBench(bool whole_words, const Settings& settings = {}, bool has_irq = false)
        : PartBench(xpt2046_type(), pins(has_irq), settings) {
        spi.whole_words = whole_words;
        set({{"clk", 0}, {"din", 0}, {"cs", 0}});
    }
    static Pins pins(bool has_irq) {
        Pins pins{{"clk", {"RB0"}}, {"din", {"RB1"}}, {"dout", {"RB2"}}, {"cs", {"RD0"}}};
        if (has_irq) {
            pins["irq"] = {"RD1"};
        }
        return pins;
    }
    void touch(int x, int y) {
        control("x", x);
        control("y", y);
        control("pressed", 1);
    }
    unsigned measure(unsigned control_byte) {
        spi.exchange(control_byte);
        return spi.exchange(0, 16) >> 3;
    }
};

struct Xpt2046Test : testing::TestWithParam<bool> {};
INSTANTIATE_TEST_SUITE_P(Words, Xpt2046Test, testing::Bool());

TEST_P(Xpt2046Test, PositionRunsLinearlyFrom200To3900) {
    TouchBench screen(GetParam());
    for (const auto& [x, y, raw_x, raw_y] :
         {std::tuple{0, 319, 200U, 3900U}, {239, 0, 3900, 200}, {60, 100, 1129, 1360}}) {
        screen.touch(x, y);
        EXPECT_EQ(screen.measure(0xD0), raw_x);
        EXPECT_EQ(screen.measure(0x90), raw_y);
    }
    EXPECT_EQ(screen.measure(0xD8), 1129U & 0xFF0);
    EXPECT_THAT(screen.subjects(), IsEmpty());
    EXPECT_EQ(screen.spi.words_taken > 0, GetParam());
}

TEST_P(Xpt2046Test, PressureTellsATouchFromNone) {
    TouchBench screen(GetParam());
    const auto pressure = [&] { return screen.measure(0xB0) + 4095 - screen.measure(0xC0); };
    EXPECT_EQ(pressure(), 0U);
    screen.touch(1, 1);
    EXPECT_GE(pressure(), 300U);
}

TEST_P(Xpt2046Test, ConversionsMayOverlapEverySixteenOrFifteenClocks) {
    TouchBench screen(GetParam());
    screen.touch(239, 0);
    screen.spi.exchange(0x00D1, 16);
    EXPECT_EQ(screen.spi.exchange(0x0091, 16), 3900U << 3);
    EXPECT_EQ(screen.spi.exchange(0x00D1, 15), 200U << 2);
    EXPECT_EQ(screen.spi.exchange(0, 16), 3900U << 3);
}

TEST_P(Xpt2046Test, RaisingSelectAbortsAndLetsGoOfTheOutput) {
    TouchBench screen(GetParam());
    screen.touch(239, 0);
    screen.spi.exchange(0xD0);
    screen.set({{"cs", 1}});
    screen.spi.exchange(0xD0);
    EXPECT_TRUE(screen.pin("dout").floats());
    screen.set({{"cs", 0}});
    EXPECT_EQ(screen.spi.exchange(0, 16), 0U);
}

TEST_P(Xpt2046Test, PenIrqIsLowOnATouchUnlessTheConverterStaysOn) {
    TouchBench screen(GetParam(), {}, true);
    EdgeLog log(screen.pin("irq"));
    screen.touch(5, 5);
    screen.measure(0xD1);
    screen.measure(0xD0);
    screen.control("pressed", 0);
    // It stays low until the first conversion ends, 13 clocks after its control byte.
    EXPECT_THAT(log.edges,
                ElementsAre(Pair(0, false), Pair(10'250'000, true), Pair(15'750'000, false), Pair(24'000'000, true)));
}

TEST_P(Xpt2046Test, ReportsAClockAboveTwoMegahertzAndChannelsWithNoModel) {
    TouchBench screen(GetParam());
    EXPECT_EQ(screen.measure(0x84), 0U);
    screen.spi.bit_time = 400 * kNanosecond;
    screen.measure(0xD0);
    EXPECT_THAT(screen.subjects(),
                ElementsAre("unmodelled-register a conversion of temperature or voltage", "bus-timing part.tACQ"));
}

TEST(Xpt2046, KeysDescribeOtherPanels) {
    TouchBench screen(false, {{"width", std::int64_t{101}}, {"flip_x", true}, {"swap_axes", true}});
    screen.touch(10, 0);
    EXPECT_EQ(screen.measure(0x90), 3530U);
    EXPECT_EQ(screen.measure(0xD0), 200U);
}

}  // namespace
}  // namespace boardless::test
