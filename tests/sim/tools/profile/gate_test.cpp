#include "tests/harness/paths.hpp"
#include "tests/sim/tools/profile/profiled_program.hpp"

namespace boardless::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Gate : public ProfiledProgram {
protected:
    void take_baseline(const std::string& tables = "") {
        write(R"(
            void small(void) { __delay32(SMALL); }
            void large(void) { __delay32(LARGE); }
            int main(void) { int n; for (n = 0; n < 5; ++n) { small(); large(); } return 0; })",
              tables);
        profile({"-DSMALL=20", "-DLARGE=6000"});
        folder_.write("old.json", folder_.read("report.json"));
    }
    std::string compare(const std::string& small, const std::string& large, int exit_code) {
        return profile({"-DSMALL=" + small, "-DLARGE=" + large, "--baseline", "old.json", "--fail-over", "5%", "--html",
                        "page.html"},
                       exit_code)
            .output;
    }
};

TEST_F(Gate, ASpeedUpPassesThoughASmallFunctionGrew) {
    take_baseline();
    EXPECT_THAT(compare("200", "1000", 0), ContainsRegex("small mean [^\n]*grew +not judged"));
}

TEST_F(Gate, AWatchedFunctionIsJudgedHoweverSmall) {
    take_baseline("[profile]\nwatch = [\"small\"]\n");
    EXPECT_THAT(compare("40", "1000", 1), ContainsRegex("small mean [^\n]*over 5%"));
}

TEST_F(Gate, FramesComeFirstInTheSummaryAndOnThePage) {
    take_baseline("[profile]\nframe = \"large\"\n");
    EXPECT_THAT(compare("20", "7000", 1), ContainsRegex("change\nframe "));
    EXPECT_THAT(folder_.read("page.html"), HasSubstr("<tr class=\"bad\"><td>frame "));
}

TEST_F(Gate, FewerOrSlowerFramesFailAgainstNewAndOldBaselines) {
    write(kGame, kGameProfile);
    profile({"--for", "2s"});
    Json baseline = report_;
    folder_.write("new.json", baseline.dump());
    for (const char* key : {"rate", "late", "unfinished"}) {
        baseline["frames"].erase(key);
    }
    folder_.write("old.json", baseline.dump());
    for (const char* file : {"new.json", "old.json"}) {
        SCOPED_TRACE(file);
        const auto gate = [&](const char* time, const char* define, int exit_code) {
            const ProcessResult result =
                profile({"--for", time, define, "--baseline", file, "--fail-over", "5%"}, exit_code);
            return result.output + result.errors;
        };
        EXPECT_THAT(gate("2s", "-DSAME", 0), HasSubstr("nothing grew or shrank"));
        EXPECT_THAT(gate("1s", "-DSAME", 0), HasSubstr("differ in length"));
        EXPECT_THAT(gate("2s", "-DHANG", 1), ContainsRegex("frame count +9[89] +2 .*frame count fell by 98"));
        EXPECT_THAT(gate("2s", "-DHANG=-1", 1), HasSubstr("frame count fell by 100"));
        EXPECT_THAT(gate("2s", "-DQUIT", 1), HasSubstr("frame count fell"));
        EXPECT_THAT(gate("1s", "-DSLOW", 1), HasSubstr("frame rate fell by 66"));
    }
}

TEST_F(Gate, AProgramThatNoLongerEndsFails) {
    write("\nint main(void) { __delay32(1000); while (HANG) {} return 0; }");
    profile({"-DHANG=0"});
    folder_.write("old.json", folder_.read("report.json"));
    EXPECT_THAT(profile({"-DHANG=1", "--for", "1s", "--baseline", "old.json", "--fail-over", "5%"}, 1).output,
                HasSubstr("main returned in the baseline"));
}

TEST_F(Gate, WhatGainedMostCyclesComesFirst) {
    take_baseline();
    // The small one grows tenfold, by 900 cycles in all; the large one by a tenth, and 3000.
    EXPECT_THAT(compare("200", "6600", 1), ContainsRegex("\nlarge mean [^\n]* \\+3000 .*\nsmall mean [^\n]* \\+900 "));
    EXPECT_THAT(folder_.read("page.html"), ContainsRegex("<td>large mean.*<td>small mean"));
}

TEST_F(Gate, AnnotatedSourceTellsALineThatNeverRanFromOneWithNoCode) {
    write(R"(
        volatile int flag;
        int main(void) {
            if (flag)
                flag = 2;
            /* Nothing. */
            return 0;
        })");
    EXPECT_THAT(profile({"--annotate", "-"}).output, ContainsRegex(" never +5 +flag = 2;\n +6 +/. Nothing"));
}

TEST_F(Gate, TheEstimateStandsBesideTheBinarysCount) {
    const std::string source = source_folder() / "tests/cycles/programs/crc_bitwise.c";
    const std::string binary = build_folder() / "tests/binaries/cycles/crc_bitwise.O1.elf";
    folder_.write("main.c", "unsigned bench(void); unsigned result; int main(void) { result = bench(); return 0; }");
    profile({"main.c", source, "-O1"});
    const std::string estimate = std::to_string(figure("crc8", "inclusive"));
    // tests/binaries/functions.tsv has the count.
    EXPECT_THAT(profile({"main.c", source, "-O1", "--binary", binary, "--estimate"}).output,
                ContainsRegex("\ncrc8 +1 +" + estimate + " +6642 "));
    EXPECT_THAT(profile({binary, "--estimate"}, 2).errors, HasSubstr("needs the sources"));
}

}  // namespace
}  // namespace boardless::test
