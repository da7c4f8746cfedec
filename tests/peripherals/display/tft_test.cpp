#include "peripherals/display/modules/module_types.hpp"

#include <gmock/gmock.h>

#include "peripherals/core/noise.hpp"
#include "tests/peripherals/core/part_bench.hpp"

namespace boardless::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr Picture::Color kRed = 0xFF0000;
constexpr Picture::Color kGreen = 0x00FF00;
constexpr Picture::Color kBlue = 0x0000FF;
constexpr Time kPause = kMicrosecond;

const PartBench::Pins kPins{{"sck", {"RB0"}}, {"mosi", {"RB1"}}, {"miso", {"RB2"}},
                            {"cs", {"RB3"}},  {"dc", {"RD1"}},   {"reset", {"RD2"}}};

struct TftBench : PartBench {
    SerialMaster spi{*this, "sck", "mosi", "miso", 200 * kNanosecond};

    explicit TftBench(const PartType& type = ili9341_type(), const Settings& settings = {})
        : PartBench(type, kPins, settings) {
        set({{"sck", 0}, {"mosi", 0}, {"cs", 0}, {"dc", 0}, {"reset", 1}});
        wait(kPause);
    }

    void command(int code, const std::vector<int>& parameters = {}) {
        set({{"dc", 0}});
        spi.exchange(code);
        set({{"dc", 1}});
        for (const int byte : parameters) {
            spi.exchange(byte);
        }
    }
    void start(int madctl) {
        command(0x11);
        wait(5 * kMillisecond);
        command(0x29);
        command(0x36, {madctl});
        command(0x3A, {0x55});
    }
    void draw(int left, int top, int right, int bottom, const std::vector<int>& pixels) {
        command(0x2A, {left >> 8, left & 0xFF, right >> 8, right & 0xFF});
        command(0x2B, {top >> 8, top & 0xFF, bottom >> 8, bottom & 0xFF});
        command(0x2C);
        for (const int pixel : pixels) {
            spi.exchange(pixel, 16);
        }
    }
    std::vector<unsigned> read(int code, int count) {
        command(code);
        std::vector<unsigned> bytes;
        while (std::ssize(bytes) < count) {
            bytes.push_back(spi.exchange(0));
        }
        set({{"cs", 1}});
        wait(kPause);
        set({{"cs", 0}});
        return bytes;
    }
    void pulse_reset(Time width) {
        set({{"reset", 0}});
        wait(width);
        set({{"reset", 1}});
    }
    Picture::Color dot(int x, int y) const { return picture().at(x, y); }
};

/// Runs with single edges and with whole words.
struct TftTest : testing::TestWithParam<bool>, TftBench {
    TftTest() {
        spi.whole_words = GetParam();
        start(0x48);
    }
    ~TftTest() override {
        EXPECT_THAT(subjects(), IsEmpty());
        EXPECT_EQ(spi.words_taken > 0, GetParam());
    }
};
INSTANTIATE_TEST_SUITE_P(Words, TftTest, testing::Bool());

TEST_P(TftTest, FillsAWindowRowByRowAndWrapsToItsStart) {
    draw(10, 300, 11, 301, {0x0000, 0x07E0, 0x001F, 0x8410, 0xF800});
    const Picture shown = picture();
    EXPECT_EQ(shown.width, 240);
    EXPECT_EQ(shown.height, 320);
    EXPECT_THAT((std::vector{shown.at(10, 300), shown.at(11, 300), shown.at(10, 301), shown.at(11, 301)}),
                ElementsAre(kRed, kGreen, kBlue, 0x848284));
    EXPECT_THAT(state(), HasSubstr("columns: 10-11\nrows: 300-301\nwindow: 2 x 2\nwindow colour: mixed\n"
                                   "pixels written: 5\n"));
}

TEST_P(TftTest, TheFourUsualRotationsTurnClockwise) {
    for (const auto& [madctl, x, y] : {std::tuple{0x48, 1, 2}, {0x28, 237, 1}, {0x88, 238, 317}, {0xE8, 2, 318}}) {
        command(0x36, {madctl});
        draw(1, 2, 1, 2, {0xF800});
        EXPECT_EQ(dot(x, y), kRed) << madctl;
    }
}

TEST_P(TftTest, ColourOrderAndInversionActAtOnce) {
    draw(0, 0, 0, 0, {0xF800});
    command(0x36, {0x40});
    EXPECT_EQ(dot(0, 0), kBlue);
    command(0x21);
    EXPECT_EQ(dot(0, 0), 0xFFFF00U);
}

TEST_P(TftTest, TakesEighteenBitPixelsAndGoesOnWithoutMovingBack) {
    command(0x3A, {0x66});
    draw(0, 0, 9, 0, {});
    command(0x2C, {0xFC, 0x03, 0x80, 0xFF});
    command(0x3C, {0x00, 0xFF, 0x00});
    EXPECT_EQ(dot(0, 0), 0xFF0082U);
    EXPECT_EQ(dot(1, 0), kGreen);
}

TEST_P(TftTest, IgnoresColumnsBeyondTheRam) {
    draw(0, 1, 0, 1, {0x001F});
    draw(239, 0, 240, 1, {0xF800, 0x07E0, 0xF800, 0x07E0});
    EXPECT_THAT((std::vector{dot(239, 0), dot(239, 1), dot(0, 1)}), ElementsAre(kRed, kRed, kBlue));
}

TEST_P(TftTest, ShowsNothingUnlessAwakeAndOn) {
    for (const auto& [hide, show] : {std::pair{0x28, 0x29}, {0x10, 0x11}}) {
        draw(0, 0, 0, 0, {0xF800});
        command(hide);
        EXPECT_EQ(picture(), Picture(240, 320, 0xFFFFFF));
        EXPECT_THAT(part->display()->why_blank(), testing::EndsWith(show == 0x29 ? "0x29" : "0x11"));
        command(show);
        EXPECT_EQ(part->display()->why_blank(), "");
        EXPECT_EQ(dot(0, 0), kRed);
    }
}

TEST_P(TftTest, ScrollsBetweenItsFixedAreas) {
    draw(0, 9, 0, 10, {0x07E0, 0xF800});
    draw(0, 15, 0, 15, {0x001F});
    command(0x33, {0, 10, 0, 100, 0, 210});
    command(0x37, {0, 15});
    EXPECT_THAT((std::vector{dot(0, 9), dot(0, 10), dot(0, 105)}), ElementsAre(kGreen, kBlue, kRed));
}

TEST_P(TftTest, AnswersReads) {
    EXPECT_THAT(read(0xD3, 4), ElementsAre(0x00, 0x00, 0x93, 0x41));
    EXPECT_FALSE(pin("miso").floats());
    EXPECT_EQ(get("miso"), 0);
    EXPECT_THAT(read(0x0B, 1), ElementsAre(0x48));
    EXPECT_THAT(read(0x0C, 1), ElementsAre(0x55));
    command(0xD9, {0x12});
    EXPECT_THAT(read(0xD3, 1), ElementsAre(0x93));
    draw(5, 5, 6, 5, {0xF800, 0x07E0});
    EXPECT_THAT(read(0x2E, 7), ElementsAre(0, 0xFC, 0, 0, 0, 0xFC, 0));
}

TEST_P(TftTest, RaisingSelectDropsAnUnfinishedByteButNotAnUnfinishedPixel) {
    draw(0, 0, 0, 0, {});
    spi.exchange(0xF8);
    spi.exchange(0x1F, 5);
    set({{"cs", 1}});
    spi.exchange(0xAA);
    set({{"cs", 0}});
    spi.exchange(0x00);
    EXPECT_EQ(dot(0, 0), kRed);
    EXPECT_THAT(findings.codes(), ElementsAre("lost-data"));
    findings.entries.clear();
}

TEST_P(TftTest, ASoftResetKeepsMadctlAndAPulseDoesNotWhileBothKeepTheRam) {
    draw(0, 0, 0, 0, {0xF800});
    command(0x01);
    EXPECT_THAT(state(), HasSubstr("sleep: in\ndisplay: off\ninversion: off\nMADCTL: 48\n"));
    pulse_reset(10 * kMicrosecond);
    wait(120 * kMillisecond);
    EXPECT_THAT(state(), HasSubstr("MADCTL: 00\npixel format: 18 bits\nscroll start: 0\ncolumns: 0-239\nrows: 0-319"));
    EXPECT_THAT(read(0x0A, 1), ElementsAre(0x08));
    start(0x48);
    EXPECT_EQ(dot(0, 0), kRed);
}

TEST(Tft, AResetPulseUnderFiveMicrosecondsIsIgnored) {
    for (const Time width : {5 * kMicrosecond - 1, 5 * kMicrosecond}) {
        TftBench tft;
        tft.start(0x48);
        tft.pulse_reset(width);
        EXPECT_THAT(tft.state(), HasSubstr(width < 5 * kMicrosecond ? "display: on" : "display: off"));
        EXPECT_THAT(tft.subjects(), ElementsAre("bus-timing part.tRW"));
    }
}

TEST(Tft, CommandsMustWaitAfterAResetAndAfterWaking) {
    TftBench tft;
    tft.pulse_reset(10 * kMicrosecond);
    tft.command(0x00);
    tft.wait(100 * kMillisecond);
    tft.command(0x11);
    tft.command(0x29);
    EXPECT_THAT(tft.subjects(),
                ElementsAre("lcd-busy part.reset_wait", "lcd-busy part.reset_to_wake", "lcd-busy part.wake_wait"));
}

TEST(Tft, TenMegahertzIsTheLimitForWritesAndLessForReads) {
    for (const bool whole_words : {false, true}) {
        TftBench tft;
        tft.spi.whole_words = whole_words;
        tft.spi.bit_time = 100 * kNanosecond;
        tft.command(0x36, {0x55});
        EXPECT_THAT(tft.subjects(), IsEmpty());
        EXPECT_THAT(tft.shortest_times(), testing::IsSupersetOf(std::map<std::string, Time>{
                                              {"tWC", 100'000}, {"tWRH", 50'000}, {"tWRL", 50'000}, {"tDS", 50'000}}));
        tft.spi.bit_time -= 1;
        tft.command(0x00);
        EXPECT_THAT(tft.subjects(), ElementsAre("bus-timing part.tWC"));
        tft.spi.bit_time = 140 * kNanosecond;
        tft.wait(kPause);
        tft.read(0x0A, 1);
        EXPECT_THAT(tft.subjects(), ElementsAre("bus-timing part.tWC", "bus-timing part.tRC"));
    }
}

TEST(Tft, EachSetupAndHoldTimeFailsOnePicosecondShortOfItsLimit) {
    struct Case {
        std::string rule;
        Time limit;
        std::string pin;
        bool is_setup;
    };
    for (const Case& c : std::vector<Case>{{"tDS", 30'000, "mosi", true},
                                           {"tDH", 30'000, "mosi", false},
                                           {"tAS", 10'000, "dc", true},
                                           {"tAH", 10'000, "dc", false},
                                           {"tCSH", 40'000, "cs", false},
                                           {"tWRH", 40'000, "sck", false}}) {
        for (const Time lack : {0, 1}) {
            TftBench tft;
            tft.spi.exchange(0, 7);
            tft.wait(kPause);
            tft.set({{c.is_setup ? c.pin : "sck", 1}});
            tft.wait(c.limit - lack);
            tft.set({{c.is_setup ? "sck" : c.pin, c.pin == "sck" ? 0 : 1}});
            tft.wait(kPause);
            tft.set({{"cs", 1}});
            EXPECT_EQ(tft.subjects(), std::vector<std::string>(lack, "bus-timing part." + c.rule));
        }
    }
}

TEST(Tft, StrayEdgesOfSettingUpRaiseNothingButAFloatingLineInAByteDoes) {
    PartBench tft(ili9341_type(), kPins);
    for (const auto& [name, level] :
         {std::pair{"cs", 0}, {"sck", 0}, {"reset", 0}, {"sck", 1}, {"cs", 1}, {"reset", 1}}) {
        tft.set({{name, level}});
        tft.wait(25 * kNanosecond);
    }
    EXPECT_THAT(tft.subjects(), IsEmpty());
    SerialMaster spi{tft, "sck", "mosi", "miso", kPause};
    tft.set({{"cs", 0}});
    spi.exchange(0);
    tft.set({{"cs", PartBench::kFloat}});
    spi.exchange(0);
    EXPECT_THAT(tft.subjects(), ElementsAre("floating-input RD1", "floating-input RB3"));
}

TEST(Tft, ACaptureMayMoveSeveralPinsAtOneTimestamp) {
    TftBench tft;
    tft.set({{"cs", 1}});
    for (int bit = 7; bit >= 0; --bit) {
        tft.wait(kPause);
        tft.set({{"sck", 1}, {"mosi", 0x29 >> bit & 1}, {"cs", bit == 0 ? 1 : 0}});
        tft.wait(kPause);
        tft.set({{"sck", 0}});
    }
    EXPECT_THAT(tft.state(), HasSubstr("display: on"));
}

TEST(Tft, RandomTrafficGivesTheSameResultsAsWordsAndAsEdges) {
    const auto run = [](std::uint64_t seed, bool whole_words) {
        constexpr std::array kCommands{0x0A, 0x0B, 0x2A, 0x2B, 0x2C, 0x2C, 0x2E, 0x33, 0x36, 0x37, 0x3A, 0x3C, 0xD3};
        TftBench tft(seed % 4 < 2 ? ili9341_type() : st7735_type());
        Noise noise(seed, "traffic");
        std::vector<std::uint64_t> seen;
        const Subscription watch =
            tft.part->display()->watch_bus([&](const BusTransfer& t) { seen.insert(seen.end(), {t.time, t.value}); });
        tft.start(0x48);
        tft.spi.whole_words = whole_words;
        tft.spi.idles_high = seed % 2 == 0;
        tft.set({{"cs", 1}});
        tft.set({{"sck", tft.spi.idles_high ? 1 : 0}});
        for (int step = 0; step < 300; ++step) {
            const bool is_data = noise.next() % 4 != 0;
            tft.spi.bit_time = 50'001 + noise.next() % 150'000;
            tft.wait(1 + noise.next() % 50'000);
            tft.set({{"dc", is_data ? 1 : 0}, {"cs", noise.next() % 8 == 0 ? 1 : 0}});
            const int bits = std::array{8, 8, 8, 8, 16, 16, 16, 3}[noise.next() % 8];
            const unsigned data = is_data ? noise.next() : kCommands[noise.next() % kCommands.size()];
            seen.push_back(tft.spi.exchange(data & ((1U << bits) - 1), bits));
        }
        for (const RecordedFindings::Entry& finding : tft.findings.entries) {
            seen.insert(seen.end(), {finding.time, finding.measured.value_or(0)});
        }
        return std::tuple(seen, tft.subjects(), tft.shortest_times(), tft.state(), tft.picture());
    };
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        EXPECT_TRUE(run(seed, false) == run(seed, true)) << "seed " << seed;
    }
}

TEST(St7735, TheGlassStartsAtItsOffsetInEveryRotation) {
    for (const auto& [left, top] : {std::pair{0, 0}, {2, 1}}) {
        TftBench tft(st7735_type(), {{"offset_x", std::int64_t{left}}, {"offset_y", std::int64_t{top}}});
        tft.start(0xC8);
        tft.draw(left, top, left, top, {0xF800});
        tft.command(0x36, {0x08});
        tft.draw(left, top, left, top, {0x07E0});
        tft.command(0x36, {0xA8});
        tft.draw(top, left, top, left, {0x001F});
        EXPECT_EQ(tft.picture().pixels.size(), 128U * 160);
        EXPECT_THAT((std::vector{tft.dot(0, 0), tft.dot(127, 159), tft.dot(127, 0)}), ElementsAre(kRed, kGreen, kBlue));
    }
}

TEST(St7735, HoldsRamBeyondItsGlassAndSaysWhoseLimitsItUses) {
    TftBench tft(st7735_type());
    tft.start(0xC8);
    tft.spi.bit_time = 90 * kNanosecond;
    tft.draw(130, 161, 131, 161, {0x07E0, 0x07E0});
    EXPECT_THAT(tft.state(), HasSubstr("window colour: 0x07E0\n"));
    EXPECT_THAT(tft.findings.codes(), Each("bus-timing"));
    EXPECT_THAT(tft.findings.entries.at(0).message, HasSubstr("borrowed from the ILI9341"));
}

// ST7789V 1.3, 9.1.31 and 9.1.32.
TEST(St7789, TakesTwelveBitPixelsAndShowsOnlyTopBitsInIdleMode) {
    TftBench tft(st7789_type());
    tft.start(0);
    tft.command(0x21);
    tft.command(0x3A, {0x53});
    tft.command(0x2C, {0xF0, 0x00, 0x0F, 0x87, 0x90});
    EXPECT_THAT((std::vector{tft.dot(0, 0), tft.dot(1, 0), tft.dot(2, 0)}), ElementsAre(kRed, kBlue, 0x887799));
    tft.command(0x39);
    EXPECT_EQ(tft.dot(2, 0), 0xFF00FFU);
    tft.command(0x38);
    EXPECT_EQ(tft.dot(2, 0), 0x887799U);
    EXPECT_THAT(tft.subjects(), IsEmpty());
}

TEST(St7789, ScrollsTheOtherWayWithMlSet) {
    for (const auto& [madctl, y] : {std::pair{0x00, 90}, {0x10, 110}}) {
        TftBench tft(st7789_type(), {{"inverted", false}});
        tft.start(madctl);
        tft.draw(0, 100, 0, 100, {0xF800});
        tft.command(0x37, {0, 10});
        EXPECT_EQ(tft.dot(0, y), kRed);
    }
}

TEST(St7789, ShowsThePartOfItsRamThatItsGlassCovers) {
    TftBench tft(st7789_type(), {{"width", std::int64_t{135}},
                                 {"height", std::int64_t{240}},
                                 {"offset_x", std::int64_t{52}},
                                 {"offset_y", std::int64_t{40}}});
    tft.start(0x00);
    tft.command(0x21);
    tft.draw(52, 40, 53, 40, {0xF800, 0x001F});
    EXPECT_EQ(tft.picture().width, 135);
    EXPECT_EQ(tft.picture().at(0, 0), kRed);
    EXPECT_EQ(tft.picture().at(1, 0), kBlue);
}

// Adafruit's driver starts this module at row 3 with MADCTL 0xC8, and at row 1 with 0x08.
TEST(St7735, TheSquareGlassStartsAtAnotherRowWhenTurned) {
    for (const auto& [madctl, row, corner] : {std::tuple{0xC8, 3, 0}, {0x08, 1, 127}}) {
        TftBench tft(st7735_type(),
                     {{"height", std::int64_t{128}}, {"offset_x", std::int64_t{2}}, {"offset_y", std::int64_t{3}}});
        tft.start(madctl);
        EXPECT_TRUE(tft.writes_dot(corner, corner, [&] { tft.draw(2, row, 2, row, {0xF800}); }));
        EXPECT_EQ(tft.picture().at(corner, corner), kRed) << madctl;
    }
}

TEST(St7735, UnlikeTheIli9341KeepsItsPixelFormatAndCannotContinueAWrite) {
    for (const bool is_st7735 : {true, false}) {
        TftBench tft(is_st7735 ? st7735_type() : ili9341_type());
        tft.start(is_st7735 ? 0xC8 : 0x48);
        tft.draw(0, 0, 1, 0, {0xF800});
        tft.command(0x3C, {0x07, 0xE0});
        EXPECT_EQ(tft.picture().at(1, 0) == kGreen, !is_st7735);
        tft.command(0x01);
        tft.wait(120 * kMillisecond);
        EXPECT_EQ(tft.read(0x0C, 1).front() & 7, is_st7735 ? 5U : 6U);
    }
}

}  // namespace
}  // namespace boardless::test
