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
             {ssd1306_type(), {0x2E}, {0x2F}, "scrolling"},
             {ssd1306_type(), {0x23, 0x00}, {0x23, 0x20}, "fading"},
             {ssd1306_type(), {0xD6, 0x00}, {0xD6, 0x01}, "zoom"},
             {ssd1351_type(), {0xA0, 0x74}, {0xA0, 0x54}, "odd and even"},
             {ssd1351_type(), {0xFD, 0x12}, {0xFD, 0x16}, "locking"},
             {ssd1351_type(), {0xE3}, {0x5D}, "a read"},
             {st7789_type(), {0x38}, {0x39}, "idle mode"},
             {st7789_type(), {0x3A, 0x55}, {0x3A, 0x53}, "12-bit"},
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
