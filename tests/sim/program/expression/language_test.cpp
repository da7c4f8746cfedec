// C's rules, against values worked out from the standard and against the same expressions compiled as firmware.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "sim/program/expression/expression.hpp"
#include "tests/harness/firmware_run.hpp"

namespace boardless {
namespace {

constexpr const char* kDeclarations = R"(#include <stdint.h>
    #include <xc.h>
    typedef unsigned char byte;
    typedef struct { int x; long y; } Point;
    typedef enum { OFF, ON = 5 } Mode;
    Point points[3] = {{1, 10}, {2, 20}, {3, 30}}, *at = &points[1], *none, *wild = (Point *)0x7FFE;
    struct { unsigned low : 3; int tilt : 4; unsigned whole : 16; unsigned long wide : 20; } bits = {7, -8, 65535, 0xFFFFF};
    struct packet { int length; byte data[]; } *packet = (struct packet *)points;
    signed char c = -100; byte uc = 200; int i = -30000, one = 1; unsigned u = 50000;
    long l = -2000000000; unsigned long ul = 4000000000; long long ll = -5000000000; _Bool yes = 1;
    float f = 0.1f; Mode mode = ON; void *raw = points; int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
    const char text[] = "abc", *word = text;
)";

class Language : public testing::Test {
protected:
    void compile(const std::string& main = "int main(void) { return 0; }") {
        firmware_.emplace(kDeclarations + main).run();
    }
    Value value(const std::string& text) {
        return Expression(firmware_->session().program(), text).evaluate(firmware_->board());
    }

    std::optional<test::FirmwareRun> firmware_;
};

TEST_F(Language, FollowsXc16) {
    compile();
    for (const auto& [text, expected] : std::vector<std::pair<std::string, std::string>>{
             {"u + u", "34464"},
             {"uc + uc", "400"},
             {"i < u", "1"},
             {"-1 < u", "0"},
             {"-1L < u", "1"},
             {"-32768 < 0", "1"},
             {"-0x8000 < 0", "0"},
             {"~uc", "-201"},
             {"i >> 15", "-1"},
             {"017 + 0b11", "18"},
             {"sizeof 3000000000", "8"},
             {"bits.low - 8", "-1"},
             {"bits.whole + 1", "0"},
             {"bits.wide + 1", "0"},
             {"bits.wide + 1L", "1048576"},
             {"one ? -1 : u", "65535"},
             {"OFF - 1 < 0", "1"},
             {"(_Bool)256", "1"},
             {"(byte)-1", "255"},
             {"(int)-2.9", "-2"},
             {"16777216.0 + 1", "16777216"},
             {"16777216.0L + 1", "16777217"},
             {"f == 0.1", "1"},
             {"-0.0", "-0"},
             {"1e2 / 8", "12.5"},
             {"0.0 / 0 != 0.0 / 0", "1"},
             {"0x1e+1", "31"},
             {"'\\xFF' + '\\n' + '\\101' + ':'", "132"},
             {"at->y", "20"},
             {"at[-1].x", "1"},
             {"*(at + 1)", "{x: 3, y: 30}"},
             {"&points[3] - at", "2"},
             {"points - at", "-1"},
             {"((Point *)raw)[2].y", "30"},
             {"(one ? *at : points[0]).x", "2"},
             {"grid[one][one + 1]", "6"},
             {"grid[one]", "[4, 5, 6]"},
             {"packet->data[one - 1]", "10"},
             {"word[2]", "99"},
             {"none && none->x", "0"},
             {"!none || none->x", "1"},
             {"sizeof *none + sizeof(Point) + sizeof(struct packet) + sizeof(long double)", "22"},
             {"*&PR1", "65535"},
             {"mode", "5"}}) {
        EXPECT_EQ(value(text).text(), expected) << text;
    }
    EXPECT_EQ(value("at").type.name(), "Point *");
    EXPECT_EQ(value("(Mode)5").text(Value::Style::Symbolic), "ON");
    EXPECT_THAT(value("word + 1").text(Value::Style::Symbolic), testing::EndsWith(" \"bc\""));
}

TEST_F(Language, RandomArithmeticAgreesWithTheCompiler) {
    std::mt19937 random(1);
    const auto pick = [&](const std::vector<std::string>& choices) { return choices[random() % choices.size()]; };
    const std::function<std::string(int)> make = [&](int depth) -> std::string {
        if (depth == 0) {
            return pick({"c", "uc", "i", "u", "l", "ul", "ll", "yes", "bits.low", "bits.tilt", "bits.whole", "at->y",
                         "mode", "ON", "7", "40000", "0x8000", "3u", "'z'"});
        }
        const std::string left = make(depth - 1);
        const std::string right = make(static_cast<int>(random() % depth));
        switch (random() % 8) {
            case 0:
                return pick({"-", "~", "!", "(char)", "(byte)", "(unsigned)", "(long)"}) + "(" + left + ")";
            case 1:
                return fmt::format("(({}) {} (({}) & 0x7C | 2))", left, pick({"/", "%"}), right);
            case 2:
                return fmt::format("(({}) {} (({}) & 15))", left, pick({"<<", ">>"}), right);
            case 3:
                return fmt::format("({} ? {} : {})", make(0), left, right);
            default:
                return fmt::format("{} {} {}", left, pick({"+", "-", "*", "&", "|", "^", "<", ">=", "==", "&&", "||"}),
                                   right);
        }
    };
    std::vector<std::string> texts;
    std::string body;
    for (int index = 0; index < 300; ++index) {
        body += fmt::format("results[{0}] = {1}; sizes[{0}] = sizeof({1});\n", index, texts.emplace_back(make(3)));
    }
    compile("long long results[300]; char sizes[300];\nint main(void) {\n" + body + "return 0; }");
    ASSERT_EQ(firmware_->state(), CpuState::Returned);
    for (int index = 0; index < std::ssize(texts); ++index) {
        EXPECT_EQ(value(texts[index]).integer(), firmware_->value("results", index)) << texts[index];
        EXPECT_EQ(value(texts[index]).type.bytes(), firmware_->value("sizes", index)) << texts[index];
    }
}

TEST_F(Language, AMistakeSaysWhatIsWrong) {
    compile();
    std::string long_sum = "1";
    for (int term = 0; term < 400; ++term) {
        long_sum += "+1";
    }
    for (const auto& wrong :
         std::vector<std::pair<std::string, std::string>>{{"none->x", "'none' is a null pointer"},
                                                          {"none[100].x", "'none' is a null pointer"},
                                                          {"(none + 1)->x", "null pointer"},
                                                          {"wild->y", "at 0x7FFE lies outside the chip's memory"},
                                                          {"points[one + 2]", "the last is 'points[2]'"},
                                                          {"grid[-one][0]", "no element [-1]"},
                                                          {"i / (one - 1)", "'i / (one - 1)' divides by zero"},
                                                          {"1 << 16", "cast to long"},
                                                          {"at.x", "write 'at->x'"},
                                                          {"at->z", "no member 'z'"},
                                                          {"*raw", "cast it"},
                                                          {"points[f]", "no whole number"},
                                                          {"f % 2", "needs whole numbers"},
                                                          {"&bits.low", "no address"},
                                                          {"&(i + 1)", "no address"},
                                                          {"*at + 1", "not one number"},
                                                          {"(Pont *)raw", "the type 'Pont'"},
                                                          {"(Point)1", "result of a cast"},
                                                          {"++i", "sets nothing"},
                                                          {"i += 1", "sets nothing"},
                                                          {"text == \"abc\"", "holds no text"},
                                                          {"09", "no number"},
                                                          {"1uu", "no number"},
                                                          {"99999999999999999999", "no number"},
                                                          {"'ab'", "not one character"},
                                                          {"'", "not one character"},
                                                          {"one ? 1", "':' is missing"},
                                                          {"one @ 2", "at '@'"},
                                                          {long_sum, "more than 100 operators deep"},
                                                          {std::string(100'000, '('), "the limit is 1000"}}) {
        EXPECT_THAT([&] { value(wrong.first); },
                    testing::ThrowsMessage<ExpressionError>(testing::HasSubstr(wrong.second)))
            << wrong.first.substr(0, 40);
    }
}

TEST_F(Language, NoSequenceOfTokensDoesWorseThanAnError) {
    compile();
    const std::vector<std::string> tokens{
        "(",   ")",      "(",    ")", "[",  "]",   "*",      "&",     "-",    "+",      "/",      "<<",     "?", ":",
        "::",  ".",      "->",   "'", "\\", " ",   "at",     "x",     "none", "points", "grid",   "bits",   "f", "ll",
        "raw", "packet", "data", "0", "1",  "1e9", "sizeof", "Point", "void", "long",   "main.c", "$cycles"};
    std::mt19937 random(2);
    int read = 0;
    for (int round = 0; round < 5000; ++round) {
        std::string text;
        for (auto count = 1 + random() % 6; count > 0; --count) {
            text += tokens[random() % tokens.size()];
        }
        try {
            read += value(text).text(Value::Style::Symbolic).empty() ? 0 : 1;
        } catch (const ExpressionError& error) {
            EXPECT_STRNE(error.what(), "") << text;
        }
    }
    EXPECT_GT(read, 100);
}

}  // namespace
}  // namespace boardless
