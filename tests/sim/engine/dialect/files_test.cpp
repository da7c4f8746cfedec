// Includes and source bytes as they come from Windows.

#include "tests/harness/workspace.hpp"
#include "tests/sim/engine/dialect/checked_program.hpp"

namespace boardless::test {
namespace {

using namespace std::string_literals;
using testing::ContainsRegex;
using testing::HasSubstr;

TEST(Includes, AreFoundAsOnWindows) {
    CheckedProgram program(R"(#include "XC.H"
        #include <P33Fxxxx.h>
        #include <p33fj256gp710.h>
        #include <StdIO.h>
        #include "LCD.H"
        #include "Sub Folder\new\table.h"
        #include <beside.h>
        #include <uart.h>
        #include "C:\Users\someone\game\sub folder\far.h"
        #include "part.inc"
        #define CHOSEN "chosen.h"
        #include CHOSEN
        int main(void) {
            CHECK(LCD + TABLE + BESIDE + OWN_UART + FAR + UP + part() == 127 && EOF == -1 && (unsigned)&LATD == 0x2D6);
        })",
                           {.more_files = {{"lcd.h", "#define LCD 1"},
                                           {"sub folder/New/Table.h", "#define TABLE 2\n#include \"..\\..\\UP.h\""},
                                           {"beside.h", "#define BESIDE 4"},
                                           {"uart.h", "#define OWN_UART 8"},
                                           {"sub folder/far.h", "#define FAR 16"},
                                           {"up.h", "#define UP 32"},
                                           {"part.inc", "int part(void) { return 64; }"},
                                           {"chosen.h", "void __attribute__((interrupt)) _T1Interrupt(void) {}"}}});
    program.expect_to_pass();
    EXPECT_EQ(program.warnings(), "");
}

TEST(Includes, APrivateCopyOfTheVendorsHeaderIsPassedOver) {
    CheckedProgram(R"(#include "p33FJ256GP710.h"
        #include "libpic30.h"
        int main(void) { CHECK((unsigned)&T1CON == 0x104); })",
                   {.more_files = {{"p33FJ256GP710.h", "#error private"}, {"libpic30.h", "#error private"}}})
        .expect_to_pass();
}

TEST(Includes, AnotherChipsHeaderIsReplacedWithAWarning) {
    CheckedProgram program(R"(#ifdef __PIC24F__
        #include <p24Fxxxx.h>
        #endif
        #include <p33FJ128MC802.h>
        int main(void) { CHECK((unsigned)&T1CON == 0x104); })");
    program.expect_to_pass();
    EXPECT_THAT(program.warnings(),
                ContainsRegex("^[^\n]*main.c:4: warning: this header is for another chip[^\n]*\n$"));
}

TEST(SourceBytes, AreKeptWhateverTheEncoding) {
    CheckedProgram program(
        "#include \"marked.h\"\r\n#include \"wide.h\"\r\n#include \"old mac.h\"\r\n"
        "/* \xC7\xD1\xB1\xDB \0 */ const char glyphs[] = \"\xE9\xFF\"; // caf\xE9\r\n"
        "#define SUM (MARKED + \\\r\n WIDE + MAC)\r\n"
        "int main(void) {\r\n"
        "    CHECK(sizeof glyphs == 3 && glyphs[0] == '\xE9' && (unsigned char)glyphs[1] == 0xFF);\r\n"
        "    CHECK((unsigned)'\xC3\xB1' == 0xC3B1 && SUM == 7 && __LINE__ == 9);\r\n"
        "}\r\n\x1A"s,
        {.more_files = {{"marked.h", "\xEF\xBB\xBF#define MARKED 1\r\n\x1A\x1A"},
                        {"wide.h",
                         "\xFF\xFE"
                         "e\0n\0u\0m\0{\0W\0I\0D\0E\0=\0"
                         "2\0}\0;\0"s},
                        {"old mac.h", "// comment\r#define MAC 4\r"}}});
    program.expect_to_pass();
    EXPECT_EQ(program.warnings(), "");
}

TEST(Warnings, NameLikelyMistakesFromTheCurrentFolder) {
    const Workspace work;
    work.write("src/main.c", R"(#include <xc.h>
        void _ISR T1Interrupt(void) {}
        void _T2Interrupt(void) {}
        void _ISR _AltT3Interrupt(void); void _AltT3Interrupt(void) {}
        int main(void) { return 300 * 200; })");
    EXPECT_THAT(work.boardless({"run", "--headless", "src/main.c"}).errors,
                ContainsRegex("^src/main.c:5:[0-9]+: warning: overflow[^\n]* -5536 [^\n]*\n"
                              "src/main.c:2: warning: [^\n]*never called[^\n]*did you mean '_T1Interrupt'.\n"
                              "src/main.c:3: warning: [^\n]*add __attribute__..interrupt[^\n]*\n"));
    EXPECT_THAT(work.boardless({"run", "--headless", "src/main.c"}).errors, testing::Not(HasSubstr("AltT3")));
    EXPECT_THAT(work.boardless({"run", "--headless", "src"}).errors, HasSubstr("`boardless run src/*.c`"));
}

TEST(Warnings, SayThatMallocHasNoHeap) {
    const Workspace work;
    work.write("boardless.toml", "[firmware]\nsources = ['main.c']\nheap = 0\n");
    work.write("main.c", "#include <stdlib.h>\nint main(void) { return (int)CALL(1); }");
    EXPECT_THAT(work.boardless({"build", "-DCALL=malloc"}).errors, HasSubstr("warning: malloc always fails"));
    EXPECT_EQ(work.boardless({"build", "-DCALL=abs"}).errors, "");
}

TEST(Includes, ACachedBuildNoticesChangedAndNewHeaders) {
    const Workspace work;
    work.write("\xEC\x95\x88 a/MAIN.C", "#include \"Value.h\"\nint value = VALUE;\nint main(void) {}\n");
    work.write("inc/value.h", "#define VALUE 11");
    const auto printed = [&] {
        return work.boardless({"run", "--headless", "\xEC\x95\x88 a/MAIN.C", "-Iinc", "--print", "value"}).output;
    };
    EXPECT_THAT(printed(), HasSubstr("11"));
    work.write("inc/value.h", "#define VALUE 22");
    EXPECT_THAT(printed(), HasSubstr("22"));
    work.write("\xEC\x95\x88 a/VALUE.H", "#define VALUE 33");
    EXPECT_THAT(printed(), HasSubstr("33"));
}

}  // namespace
}  // namespace boardless::test
