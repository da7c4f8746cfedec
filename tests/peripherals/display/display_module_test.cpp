// What all display modules have from their shell.

#include "peripherals/core/noise.hpp"
#include "tests/peripherals/display/module_bench.hpp"

namespace boardless::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

void send_command(ModuleBench& module, const std::vector<int>& bytes) {
    const std::vector<int> parameters(bytes.begin() + 1, bytes.end());
    module.commands({bytes.front()});
    module.part->type() == "ssd1306" ? module.commands(parameters) : module.data(parameters);
}

TEST(DisplayModule, WarnsOfAModeWithNoModelButNotOfItsOrdinaryNeighbour) {
    struct Case {
        PartType type;
        std::vector<int> ordinary;
        std::vector<int> unmodelled;
        std::string feature;
    };
    for (const Case& c : std::vector<Case>{
             {ssd1306_type(), {0x23, 0x00}, {0x23, 0x20}, "fading"},
             {ssd1306_type(), {0xD6, 0x00}, {0xD6, 0x01}, "zoom"},
             {ssd1351_type(), {0xA0, 0x74}, {0xA0, 0x54}, "odd and even"},
             {ssd1351_type(), {0x9E}, {0x9F}, "scrolling"},
             {ssd1351_type(), {0xE3}, {0x5D}, "a read"},
             {ili9341_type(), {0x3A, 0x55}, {0x3A, 0x53}, "12-bit"},
             {ili9341_type(), {0xB6, 0x08, 0xA2, 0x27}, {0xB6, 0x08, 0x92, 0x27}, "interlaced"},
             {st7789_type(), {0xC0, 0x2C}, {0xC0, 0x0C}, "MADCTL"},
             {st7789_type(), {0xE4, 0x27, 0x00, 0x10}, {0xE4, 0x27, 0x00, 0x11}, "gates"},
             {st7789_type(), {0xE7, 0x00}, {0xE7, 0x10}, "second data line"},
             {st7789_type(), {0xB0, 0x00, 0xF0}, {0xB0, 0x00, 0xF8}, "low byte first"},
             {st7735_type(), {0x13}, {0x12}, "partial mode"},
             {ili9341_type(), {0xEF, 0x03, 0x80, 0x02}, {0x04}, "a read"},
             {ili9341_type(), {0xF6, 0x01, 0x30, 0x00}, {0xF6, 0x41}, "MADCTL"},
         }) {
        SCOPED_TRACE(c.feature);
        ModuleBench module(c.type);
        send_command(module, c.ordinary);
        EXPECT_THAT(module.subjects(), IsEmpty());
        send_command(module, c.unmodelled);
        ASSERT_THAT(module.findings.codes(), ElementsAre("unmodelled-register"));
        EXPECT_THAT(module.findings.entries[0].message, testing::HasSubstr(c.feature));
        EXPECT_EQ(module.findings.entries[0].severity, Severity::Warning);
    }
}

TEST(DisplayModule, TakesBatchesOfDataAsItTakesSingleWords) {
    std::vector<std::uint8_t> bytes(701);
    std::ranges::generate(bytes, [noise = Noise(1, "pixels")]() mutable { return noise.next(); });
    for (const auto& [type, start] :
         std::vector<std::pair<PartType, std::vector<int>>>{{ssd1306_type(), {0x8D, 0x14, 0x20, 0x00, 0xAF}},
                                                            {sh1106_type(), {0xAF}},
                                                            {st7565_type(), {0x2F, 0xAF}},
                                                            {pcd8544_type(), {0x21, 0xBF, 0x20, 0x0C}},
                                                            {ssd1351_type(), {0xAF, 0x5C}},
                                                            {ili9341_type(), {0x29, 0x2C}}}) {
        SCOPED_TRACE(type.name);
        std::vector<std::pair<Picture, std::string>> results;
        for (const bool in_a_batch : {false, true}) {
            ModuleBench module(type);
            module.spi.whole_words = true;
            module.commands(start);
            module.data({0, 0, 0});
            PinListener& listener = *module.pin("sck").net->subscriptions().front().listener;
            ASSERT_TRUE(listener.takes_batches());
            in_a_batch ? listener.take_batch(bytes) : module.data({bytes.begin(), bytes.end()});
            module.data({0xFF});
            results.emplace_back(module.picture(), module.state());
            EXPECT_THAT(module.subjects(), IsEmpty());
        }
        EXPECT_TRUE(results[0] == results[1]);
    }
}

TEST(DisplayModule, HoldsDcToItsSetupAndHoldTimes) {
    for (const auto& [type, setup, hold] : {std::tuple{ssd1306_type(), "tAS", "tAH"},
                                            {sh1106_type(), "tSAS", "tSAH"},
                                            {st7565_type(), "tSAS", "tSAH"},
                                            {pcd8544_type(), "tsu3", "th3"},
                                            {ssd1351_type(), "tAS", "tAH"}}) {
        SCOPED_TRACE(type.name);
        ModuleBench module(type);
        const auto send_data = [&](Time before, Time after) {
            module.spi.exchange(0, 7);
            module.wait(kMicrosecond);
            module.set({{"dc", 1}});
            module.wait(before);
            module.set({{"sck", 1}});
            module.wait(after);
            module.set({{"dc", 0}});
            module.wait(kMicrosecond);
            module.set({{"sck", 0}});
        };
        send_data(150 * kNanosecond, 150 * kNanosecond);
        EXPECT_THAT(module.subjects(), IsEmpty());
        send_data(9 * kNanosecond, 9 * kNanosecond);
        EXPECT_THAT(module.subjects(),
                    ElementsAre(std::string("bus-timing part.") + setup, std::string("bus-timing part.") + hold));
    }
}

TEST(DisplayModule, APowerCycleForgetsItsWaitsAndIsNoResetPulse) {
    ModuleBench tft(ili9341_type());
    tft.commands({0x11});
    tft.set({{"reset", 0}});
    tft.wiring.set_supply(false, tft.now);
    tft.set({{"reset", 1}});
    tft.wiring.set_supply(true, tft.now);
    tft.commands({0x29});
    EXPECT_THAT(tft.state(), testing::HasSubstr("sleep: in\ndisplay: on"));
    EXPECT_THAT(tft.subjects(), IsEmpty());
}

}  // namespace
}  // namespace boardless::test
