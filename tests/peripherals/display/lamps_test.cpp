#include <gmock/gmock.h>

#include "peripherals/display/led.hpp"
#include "peripherals/display/max7219.hpp"
#include "tests/peripherals/core/part_bench.hpp"

namespace boardless::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

struct MatrixBench : PartBench {
    SerialMaster spi{*this, "clk", "din", "dout", 100 * kNanosecond};

    explicit MatrixBench(int chips, Settings settings = {}, bool whole_words = false)
        : PartBench(max7219_type(), {{"clk", {"RB0"}}, {"din", {"RB1"}}, {"dout", {"RB2"}}, {"load", {"RD0"}}},
                    (settings["chips"] = std::int64_t{chips}, settings)),
          chips_(chips) {
        spi.whole_words = whole_words;
        set({{"clk", 0}, {"din", 0}, {"load", 0}});
    }

    void load() {
        set({{"load", 1}});
        wait(50 * kNanosecond);
        set({{"load", 0}});
    }
    void send(const std::vector<int>& words) {
        for (const int word : words) {
            spi.exchange(word, 16);
        }
        load();
    }
    void start() {
        for (const int word : {0x100, 0x200, 0x300, 0x400, 0x500, 0x600, 0x700, 0x800, 0xB07, 0xC01}) {
            send(std::vector(chips_, word));
        }
    }

private:
    int chips_;
};

struct Max7219Test : testing::TestWithParam<bool> {};
INSTANTIATE_TEST_SUITE_P(Words, Max7219Test, testing::Bool());

TEST_P(Max7219Test, TheFirstWordSentGoesToTheFarthestChip) {
    MatrixBench matrix(3, {}, GetParam());
    matrix.start();
    matrix.send({0x0801, 0x0000, 0xF180});
    EXPECT_EQ(matrix.picture().width, 24);
    EXPECT_THAT(matrix.dots(), ElementsAre(Pair(0, 0), Pair(23, 7)));
    EXPECT_THAT(matrix.subjects(), IsEmpty());
    EXPECT_EQ(matrix.spi.words_taken > 0, GetParam());
}

TEST_P(Max7219Test, ShiftsWhateverLoadIsAndTakesTheLastSixteenBits) {
    MatrixBench matrix(1, {}, GetParam());
    matrix.start();
    matrix.set({{"load", 1}});
    matrix.spi.exchange(0x0FFF, 13);
    matrix.spi.exchange(0x02);
    matrix.set({{"load", 0}});
    matrix.spi.exchange(0x10);
    EXPECT_THAT(matrix.dots(), IsEmpty());
    matrix.load();
    EXPECT_THAT(matrix.dots(), ElementsAre(Pair(3, 1)));
    EXPECT_EQ(matrix.spi.exchange(0, 16), 0x0210U);
}

TEST(Max7219, StartsShutDownAndObeysItsControlRegisters) {
    MatrixBench matrix(1);
    EXPECT_THAT(matrix.state(), HasSubstr("decode: 00\nintensity: 0\nscan limit: 0\nmode: shut down\ntest: off\n"));
    EXPECT_THAT(matrix.dots(), IsEmpty());
    matrix.start();
    matrix.send({0x0181});
    matrix.send({0x0301});
    matrix.send({0x0B01});
    EXPECT_THAT(matrix.dots(), ElementsAre(Pair(0, 0), Pair(7, 0)));
    matrix.send({0x0901});  // Decoded: the point, and segments B and C of a "1".
    EXPECT_THAT(matrix.dots(), ElementsAre(Pair(0, 0), Pair(2, 0), Pair(3, 0)));
    matrix.send({0x0C00});
    EXPECT_THAT(matrix.dots(), IsEmpty());
    EXPECT_THAT(matrix.part->display()->why_blank(), HasSubstr("shut down"));
    matrix.send({0x0F01});
    EXPECT_EQ(matrix.part->display()->why_blank(), "");
    EXPECT_EQ(matrix.dots().size(), 64U);
    EXPECT_THAT(matrix.state(), HasSubstr("digits: 81 00 01 00 00 00 00 00\n"));
}

TEST(Max7219, KeysDescribeOtherBoards) {
    for (const auto& [settings, x, y] :
         std::vector<std::tuple<Settings, int, int>>{{{}, 17, 2},
                                                     {{{"flip_x", true}}, 22, 2},
                                                     {{{"flip_y", true}}, 17, 5},
                                                     {{{"digits", std::string("columns")}}, 18, 1},
                                                     {{{"first_chip", std::string("right")}}, 9, 2},
                                                     {{{"columns", std::int64_t{2}}}, 1, 10}}) {
        MatrixBench matrix(4, settings);
        matrix.start();
        matrix.send({0, 0x0340, 0, 0});
        EXPECT_THAT(matrix.dots(), ElementsAre(Pair(x, y)));
    }
}

TEST(Max7219, ChecksTheClockAndTheLoadPulse) {
    MatrixBench matrix(1);
    matrix.spi.exchange(0x0A04, 16);
    matrix.set({{"load", 1}});
    matrix.wait(50 * kNanosecond - 1);
    matrix.set({{"load", 0}, {"clk", 1}});
    EXPECT_THAT(matrix.subjects(), ElementsAre("bus-timing part.tLDCK", "bus-timing part.tCSW"));
    matrix.findings.entries.clear();
    matrix.wait(kMicrosecond);
    matrix.spi.bit_time = 98 * kNanosecond;
    matrix.spi.exchange(0, 7);
    EXPECT_THAT(matrix.subjects(), ElementsAre("bus-timing part.tCP", "bus-timing part.tCH", "bus-timing part.tCL"));
}

TEST(Max7219, AnnouncesOneWordForEachChipInTheOrderSent) {
    MatrixBench matrix(2);
    Display& display = *matrix.part->display();
    std::vector<std::pair<unsigned, std::string>> log;
    const Subscription watch = display.watch_bus(
        [&](const BusTransfer& transfer) { log.emplace_back(transfer.chips, display.explain(transfer)); });
    matrix.send({0x0A04, 0x03F0});
    EXPECT_THAT(log, ElementsAre(Pair(2, "intensity 4"), Pair(1, "digit 3 = F0")));
}

TEST(Led, CountsTheTimeAtItsActiveLevelButNotWhileItFloats) {
    for (const auto& [active, lit] : {std::pair<std::string, Time>{"high", 20}, {"low", 300 + 5}}) {
        PartBench led(led_type(), {{"in", {"RB0"}}}, {{"active", active}});
        led.wait(1);
        for (const auto& [level, time] : {std::pair{1, 20}, {PartBench::kFloat, 4000}, {0, 300}}) {
            led.set({{"in", level}});
            led.wait(time);
        }
        EXPECT_EQ(led.part->readouts(led.now + 5).front().value, to_seconds(lit));
    }
}

TEST(Led, HasTheColourOfItsKeyOrElseOfItsId) {
    const auto color_of = [](const std::string& id, const std::string& color) {
        PartBench bench(led_type(), {{"in", {"RB0"}}}, {{"color", color}}, 1, id);
        return bench.part->readouts(0).front().color;
    };
    EXPECT_EQ(color_of("status", "by-id"), 0xFF4538);
    EXPECT_EQ(color_of("LedGreen", "by-id"), 0x3DE66B);
    EXPECT_EQ(color_of("LedGreen", "blue"), 0x4C8DFF);
}

}  // namespace
}  // namespace boardless::test
