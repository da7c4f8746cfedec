#include "sim/tools/profile/estimate_check.hpp"
#include "tests/harness/paths.hpp"
#include "tests/sim/tools/profile/profiled_program.hpp"

namespace boardless::test {
namespace {

using testing::HasSubstr;

/// A second of a program that does nothing but draw. In `draw`, a third of the time goes to a library routine.
Profile drawing(Cycle cycles_a_call, const std::string& routine) {
    constexpr Cycle kCycles = 1'200'000;
    const std::uint64_t calls = kCycles / cycles_a_call;
    Profile profile{.cycles = kCycles};
    profile.functions = {
        {.name = "draw", .calls = calls, .inclusive = kCycles, .mean = cycles_a_call},
        {.name = routine, .kind = FunctionProfile::Kind::Library, .calls = 7 * calls, .inclusive = kCycles / 3},
        {.name = "main", .calls = 1, .unfinished = 1, .inclusive = kCycles, .mean = kCycles}};
    profile.edges = {{2, 0, calls, kCycles}, {0, 1, 7 * calls, kCycles / 3}};
    profile.paths = {{2, 0, 0, kCycles}, {0, 1, 0, kCycles}, {1, 2, 0, kCycles / 3}};
    return profile;
}

TEST(EstimateCheck, ABusyRunIsComparedForEqualWorkAndNotEqualTime) {
    const EstimateCheck check = check_estimate(drawing(3000, "floorf"), drawing(4000, "__divsf3"));
    EXPECT_THAT(check.entries, testing::ElementsAre(testing::FieldsAre("[run]", 1, 900'000, 1'200'000),
                                                    testing::FieldsAre("draw", 300, 3000, 4000)));
    EXPECT_THAT(check.unmatched, testing::ElementsAre("__divsf3"));
}

TEST(EstimateCheck, ALoopThatCallsNothingIsNotCompared) {
    Profile profile{.cycles = 1'200'000};
    profile.functions = {{.name = "main", .calls = 1, .unfinished = 1, .self = 1'200'000, .inclusive = 1'200'000}};
    profile.paths = {{0, 0, 0, 1'200'000}};
    const EstimateCheck check = check_estimate(profile, profile);
    EXPECT_FALSE(check.compares_run);
    EXPECT_THAT(check.entries, testing::IsEmpty()) << "equal time would read as no error";
}

using Estimate = ProfiledProgram;

TEST_F(Estimate, ABinaryOfOlderSourcesIsNoticedWhateverItsDate) {
    const std::string source = read_file(source_folder() / "tests/cycles/programs/crc_bitwise.c");
    folder_.write("main.c", "unsigned bench(void); unsigned result; int main(void) { result = bench(); return 0; }");
    const auto errors_with = [&](const std::string& code) {
        folder_.write("crc_bitwise.c", code);
        folder_.write("app.elf", read_file(build_folder() / "tests/binaries/cycles/crc_bitwise.O1.elf"));
        return profile({"main.c", "crc_bitwise.c", "-O1", "--binary", "app.elf", "--estimate"}).errors;
    };
    EXPECT_THAT(errors_with(source), testing::Not(HasSubstr("stale")));
    EXPECT_THAT(errors_with("int a;\nint b;\nint c;\n" + source), HasSubstr("the binary is stale"));
}

}  // namespace
}  // namespace boardless::test
