#include <gmock/gmock.h>

#include "sim/support/input_error.hpp"
#include "sim/support/names.hpp"
#include "sim/support/quantities.hpp"
#include "tests/harness/workspace.hpp"

namespace boardless::test {
namespace {

TEST(Quantities, AreReadExactly) {
    EXPECT_EQ(parse_duration("1.5s"), 1'500'000'000'000U);
    EXPECT_EQ(parse_duration(" 50 MS "), 50'000'000'000U);
    EXPECT_EQ(parse_duration(".001ns"), 1U);
    EXPECT_EQ(parse_frequency("7.37 MHz"), 7'370'000U);
    EXPECT_EQ(parse_frequency("32.768kHz"), 32'768U);
}

TEST(Quantities, NeedANumberAndAUnit) {
    for (const char* text : {"", "50", "ms", "-1s", "1.2.3s", "1e3s", "5 min", "99999999999999999999s"}) {
        EXPECT_EQ(parse_duration(text), std::nullopt) << text;
    }
}

TEST(Quantities, AreWrittenShortAndExact) {
    EXPECT_EQ(format_duration(1'050 * kMillisecond), "1.05s");
    EXPECT_EQ(format_duration(200 * kMillisecond), "200ms");
    EXPECT_EQ(format_duration(7), "0.007ns");
}

TEST(Names, TheNearestIgnoresLetterCase) {
    EXPECT_EQ(nearest_name("KS108", {"joystick", "ks0108", "st7735"}), "ks0108");
}

TEST(Names, OnlyALikelyOneIsSuggested) {
    EXPECT_EQ(suggest_name("rnu", {"run", "test"}), "; did you mean 'run'? The choices are run, test");
    EXPECT_EQ(suggest_name("uart.c", {"run", "test"}), "; the choices are run, test");
    EXPECT_EQ(suggest_name("LcdDraw", std::vector<std::string>(100, "row")), "; none has a name like it");
}

TEST(InputErrors, GiveTheirMessageWithoutThePlace) {
    const InputError error("error: a.toml", 3, "it is wrong");
    EXPECT_STREQ(error.what(), "error: a.toml:3: error: it is wrong");
    EXPECT_EQ(error.message(), "it is wrong");
    EXPECT_STREQ(InputError("it is wrong").what(), "boardless: error: it is wrong");
}

TEST(Files, AnUnfinishedWriteLeavesTheOldFileAndNothingElse) {
    const Workspace workspace;
    AtomicFile(workspace.write("a.txt", "old")).stream() << "new";
    EXPECT_EQ(workspace.read("a.txt"), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(workspace.path()), {}), 1);
}

TEST(Files, WhatCannotBeReadIsAnInputError) {
    const Workspace workspace;
    EXPECT_THROW(read_file(workspace.path("missing")), InputError);
    EXPECT_THROW(read_file(workspace.path()), InputError);
    EXPECT_THROW(read_file(workspace.write("large", std::string(2048, 'x')), 1024), InputError);
}

TEST(Processes, GetTheirArgumentsAsTheyAre) {
    EXPECT_EQ(run_process({"printf", "%s", "a b; $HOME"}).output, "a b; $HOME");
    EXPECT_EQ(run_process({"sh", "-c", "exit 3"}).exit_code, 3);
}

}  // namespace
}  // namespace boardless::test
