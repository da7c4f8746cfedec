// Expected values are from Hitachi's data sheet for the HD44780U.

#include "peripherals/display/modules/module_types.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/peripherals/core/part_bench.hpp"

namespace boardless::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A module that a careful driver has started with two lines and switched on.
struct TextBench : PartBench {
    explicit TextBench(int its_lines = 8, const Settings& settings = {})
        : PartBench(hd44780_type(), pins(its_lines), settings), lines(its_lines) {
        set({{"e", 0}, {"rs", 0}, {"rw", 0}});
        wait(15 * kMillisecond);
        for (const int half : lines == 4 ? std::vector{3, 3, 3, 2} : std::vector<int>()) {
            strobe(0, half);
            wait(5 * kMillisecond);
        }
        commands({lines == 4 ? 0x28 : 0x38, 0x0C});
    }

    static Pins pins(int lines) {
        Pins pins{{"rs", {"RD8"}}, {"rw", {"RD9"}}, {"e", {"RD10"}}};
        for (int line = 0; line < lines; ++line) {
            pins["data"].push_back("RD" + std::to_string(line));
        }
        return pins;
    }

    int strobe(int rs, int value, Time high = 500 * kNanosecond) {
        set({{"rs", rs}, {"rw", value == kFloat ? 1 : 0}, {"data", value}});
        wait(500 * kNanosecond);
        set({{"e", 1}});
        wait(high);
        const int seen = get("data");
        set({{"e", 0}});
        wait(100 * kNanosecond);
        return seen;
    }
    void send(int rs, int byte, Time pause = 40 * kMicrosecond) {
        if (lines == 4) {
            strobe(rs, byte >> 4);
        }
        strobe(rs, lines == 4 ? byte & 0xF : byte);
        wait(pause);
    }
    int read(int rs) {
        const int first = strobe(rs, kFloat);
        return lines == 4 ? first << 4 | strobe(rs, kFloat) : first;
    }
    void commands(const std::vector<int>& bytes) {
        for (const int byte : bytes) {
            send(0, byte, byte < 4 ? 2 * kMillisecond : 40 * kMicrosecond);
        }
    }
    void print(std::string_view characters) {
        for (const unsigned char character : characters) {
            send(1, character);
        }
    }
    std::vector<std::string> text() const { return part->display()->text(); }
    /// The rows of one character's dots, bit 4 leftmost.
    static std::vector<int> glyph(const Picture& shown, int column) {
        std::vector<int> rows(8);
        for (int dot = 0; dot < 40; ++dot) {
            rows[dot / 5] |= shown.at(6 * column + dot % 5, dot / 5) == Picture::kDotOn ? 0x10 >> dot % 5 : 0;
        }
        return rows;
    }

    int lines;
};

Settings sized(std::int64_t columns, std::int64_t rows, bool split = false) {
    return {{"columns", columns}, {"rows", rows}, {"split", split}};
}

struct Hd44780Bus : testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Lines, Hd44780Bus, testing::Values(4, 8));

TEST_P(Hd44780Bus, ShowsTextAndReadsItBack) {
    TextBench lcd(GetParam());
    lcd.print("Hi");
    lcd.commands({0xC3});
    lcd.print("21\xDF\x7E");
    EXPECT_THAT(lcd.text(), ElementsAre("Hi              ", "   21°→         "));
    EXPECT_EQ(lcd.read(0), 0x47);
    lcd.commands({0x80});
    EXPECT_EQ(lcd.read(1), 'H');
    lcd.wait(40 * kMicrosecond);
    EXPECT_EQ(lcd.read(1), 'i');
    EXPECT_THAT(TextBench::glyph(lcd.picture(), 0), ElementsAre(0x11, 0x11, 0x11, 0x1F, 0x11, 0x11, 0x11, 0));
    EXPECT_THAT(lcd.subjects(), IsEmpty());
}

TEST_P(Hd44780Bus, IsBusyForEachCommandsTime) {
    TextBench lcd(GetParam());
    for (const auto& [command, microseconds] : {std::pair{0x01, 1520}, {0x02, 1520}, {0x06, 37}}) {
        lcd.send(0, command, (microseconds - 4) * kMicrosecond);
        EXPECT_EQ(lcd.read(0), 0x80) << command;
        lcd.wait(3 * kMicrosecond);
        EXPECT_EQ(lcd.read(0), 0x00) << command;
    }
    EXPECT_THAT(lcd.subjects(), IsEmpty());
}

TEST(Hd44780, LosesAWriteThatNoModuleCouldTakeAndTakesOneThatAFastModuleWould) {
    for (const auto& [command, microseconds, drops, is_taken] : {std::tuple{0x01, 100, false, false},
                                                                 {0x01, 1200, false, true},
                                                                 {0x01, 1200, true, false},
                                                                 {0x06, 5, false, false},
                                                                 {0x06, 30, false, true}}) {
        SCOPED_TRACE(microseconds);
        TextBench lcd(8, {{"drop_when_busy", drops}});
        lcd.send(0, command, microseconds * kMicrosecond);
        lcd.print("A");
        ASSERT_THAT(lcd.findings.codes(), ElementsAre("lcd-busy"));
        const RecordedFindings::Entry& found = lcd.findings.entries[0];
        EXPECT_EQ(found.severity, Severity::Warning);
        EXPECT_THAT(found.message,
                    HasSubstr(fmt::format("for {}.1 us, and needs {} us{};", microseconds + 1,
                                          command == 0x01 ? 1520 : 37, is_taken ? "" : ", so the write is lost")));
        EXPECT_EQ(lcd.text()[0][0], is_taken ? 'A' : ' ');
    }
}

TEST(Hd44780, BlamesTheReadOfADriverThatPolledAndWentOn) {
    TextBench lcd;
    lcd.send(0, 0x01, 0);
    lcd.read(0);
    lcd.print("A");
    ASSERT_THAT(lcd.findings.codes(), ElementsAre("lcd-busy"));
    EXPECT_THAT(lcd.findings.entries[0].message, HasSubstr("would lose it; the firmware read the busy flag"));
    EXPECT_EQ(lcd.text()[0][0], 'A');
}

TEST(Hd44780, IgnoresAQuickSecondHalfWhileItStillReadsEightLines) {
    TextBench lcd(4);
    lcd.power_cycle();
    lcd.wait(15 * kMillisecond);
    lcd.commands({0x28, 0x0C});
    lcd.print("OK");
    EXPECT_THAT(lcd.text()[0], testing::StartsWith("OK"));
    EXPECT_THAT(lcd.findings.codes(), ElementsAre("lcd-busy"));
}

TEST(Hd44780, HintsAtHalvesThatAreOutOfStepButNotAtGettingBackInStep) {
    TextBench lcd(4);
    lcd.strobe(1, 4);
    for (const int half : {3, 3, 3, 2}) {
        lcd.strobe(0, half);
        lcd.wait(5 * kMillisecond);
    }
    lcd.print("a");
    EXPECT_THAT(lcd.subjects(), IsEmpty());
    lcd.strobe(0, PartBench::kFloat);  // The busy flag alone.
    lcd.strobe(1, 4);
    ASSERT_THAT(lcd.subjects(), ElementsAre("lost-data part.halves"));
    EXPECT_THAT(lcd.findings.entries[0].message, HasSubstr("out of step"));
}

TEST(Hd44780, HintsAtTextThatGoesToTheCustomCharacters) {
    TextBench lcd;
    lcd.commands({0x40});
    lcd.print("\x55\xAA\x55\xAA\xFF\xFF\x55\xAA\x01\x02\x04\x08\x10\x1F\x0A\x15");
    EXPECT_THAT(lcd.subjects(), IsEmpty());
    lcd.print("Battery");
    ASSERT_THAT(lcd.subjects(), ElementsAre("lost-data part.glyphs"));
    EXPECT_THAT(lcd.findings.entries[0].message, HasSubstr("CGRAM"));
    EXPECT_THAT(lcd.part->display()->why_blank(), HasSubstr("CGRAM"));
}

TEST(Hd44780, HintsAtASecondLineThatIsNotDriven) {
    TextBench lcd;
    lcd.print("one");
    lcd.commands({0xC0});
    lcd.print("two");
    lcd.part->conclude(lcd.now);
    EXPECT_THAT(lcd.subjects(), IsEmpty());
    lcd.commands({0x30});
    lcd.part->conclude(lcd.now);
    ASSERT_THAT(lcd.findings.codes(), ElementsAre("lost-data"));
    EXPECT_THAT(lcd.findings.entries[0].message, HasSubstr("one-line mode"));
}

TEST(Hd44780, ChecksTheWidthOfE) {
    TextBench lcd;
    lcd.strobe(1, 'A', 230 * kNanosecond);
    lcd.wait(40 * kMicrosecond);
    EXPECT_THAT(lcd.subjects(), IsEmpty());
    lcd.strobe(1, 'A', 229 * kNanosecond);
    EXPECT_THAT(lcd.subjects(), ElementsAre("bus-timing part.PWEH"));
}

TEST(Hd44780, TheThirdAndFourthRowsContinueTheFirstTwo) {
    TextBench lcd(8, sized(20, 4));
    for (const char letter : {'a', 'b', 'c', 'd'}) {
        lcd.print(std::string(20, letter));
    }
    lcd.print("!");
    EXPECT_THAT(lcd.text(), ElementsAre("!" + std::string(19, 'a'), std::string(20, 'c'), std::string(20, 'b'),
                                        std::string(20, 'd')));
    EXPECT_EQ(lcd.picture().width, 119);
    EXPECT_EQ(lcd.picture().height, 35);
}

TEST(Hd44780, ASplitRowGoesOnInTheSecondLine) {
    TextBench lcd(8, sized(16, 1, true));
    lcd.print("left half");
    lcd.commands({0xC0});
    lcd.print("right");
    EXPECT_THAT(lcd.text(), ElementsAre("left halright   "));
}

TEST(Hd44780, ShiftsTheDisplayAndTheCursor) {
    TextBench lcd(8, sized(8, 2));
    lcd.print("abc");
    lcd.commands({0x1C, 0x10, 0x10});
    lcd.print("X");
    EXPECT_EQ(lcd.text()[0], " aXc    ");
    lcd.commands({0x18, 0x18});
    EXPECT_EQ(lcd.text()[0], "Xc      ");
    lcd.commands({0x02, 0x07, 0x88});
    lcd.print("12");
    EXPECT_EQ(lcd.text()[0], "c     12");
    lcd.commands({0x01, 0x04, 0x81});
    lcd.print("ba");
    EXPECT_EQ(lcd.text()[0], "ab      ");
    EXPECT_EQ(lcd.read(0), 0x67) << "backwards from the first line's start is the second's end";
}

TEST(Hd44780, DrawsCustomCharactersAndTheCursor) {
    TextBench lcd(8, sized(8, 1));
    lcd.commands({0x48});
    lcd.print("\x01\x02\x04\x08\x10\x1F\x0A\x15");
    lcd.commands({0x80, 0x0F});
    lcd.print("\x09");
    EXPECT_THAT(lcd.text(), ElementsAre("\uFFFD       "));
    EXPECT_THAT(TextBench::glyph(lcd.picture(), 0), ElementsAre(1, 2, 4, 8, 0x10, 0x1F, 0x0A, 0x15));
    EXPECT_THAT(TextBench::glyph(lcd.picture(), 1), ElementsAre(0, 0, 0, 0, 0, 0, 0, 0x1F));
    EXPECT_THAT(TextBench::glyph(lcd.part->display()->picture_at(0), 1), testing::Each(0x1F));
    EXPECT_EQ(lcd.part->display()->picture_at(400 * kMillisecond), lcd.picture());
}

TEST(Hd44780, SaysWhyItIsBlank) {
    TextBench lcd;
    EXPECT_EQ(lcd.part->display()->why_blank(), "");
    lcd.commands({0x94});
    lcd.print("far");
    EXPECT_THAT(lcd.part->display()->why_blank(), HasSubstr("beyond the glass"));
    lcd.commands({0x30});
    EXPECT_THAT(lcd.part->display()->why_blank(), HasSubstr("one-line mode"));
    lcd.commands({0x08});
    EXPECT_THAT(lcd.part->display()->why_blank(), HasSubstr("switched off"));
}

}  // namespace
}  // namespace boardless::test
