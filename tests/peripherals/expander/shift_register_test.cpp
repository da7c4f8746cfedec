#include "peripherals/expander/shift_register.hpp"

#include <gmock/gmock.h>

#include "tests/peripherals/core/part_bench.hpp"

namespace boardless::test {
namespace {

using testing::ElementsAre;

struct ShiftRegisterTest : testing::Test, PartBench {
    ShiftRegisterTest()
        : PartBench(shift_register_type(), {{"data", {"RB0"}},
                                            {"clock", {"RB1"}},
                                            {"latch", {"RB2"}},
                                            {"oe", {"RB3"}},
                                            {"clear", {"RB4"}},
                                            {"out", {"RB5"}},
                                            {"q", {"RD0", "RD1", "RD2", "RD3", "RD4", "RD5", "RD6", "RD7"}}}) {
        set({{"data", 0}, {"clock", 0}, {"latch", 0}, {"oe", 0}, {"clear", 1}});
        wait(kMicrosecond);
    }

    void pulse(const std::string& name, int level = 1) {
        set({{name, level}});
        wait(kMicrosecond);
        set({{name, 1 - level}});
    }

    SerialMaster master{*this, "clock", "data", "", kMicrosecond};
};

TEST_F(ShiftRegisterTest, ShowsAByteOnceItIsLatchedAndEnabled) {
    master.exchange(0xA3);
    EXPECT_EQ(get("q"), 0);
    EXPECT_EQ(get("out"), 1);
    pulse("latch");
    EXPECT_EQ(get("q"), 0xA3);
    pulse("clear", 0);
    EXPECT_EQ(get("q"), 0xA3);
    EXPECT_EQ(get("out"), 0);
    set({{"oe", 1}});
    EXPECT_TRUE(pin("q").floats());
    part->conclude(now);
    EXPECT_THAT(subjects(), testing::IsEmpty());
}

TEST_F(ShiftRegisterTest, DataThatMovesWithTheClockIsLateAndReported) {
    for (int bit = 0; bit < 8; ++bit) {
        set({{"data", 1}, {"clock", 1}});
        wait(kMicrosecond);
        set({{"clock", 0}});
        wait(kMicrosecond);
    }
    pulse("latch");
    EXPECT_EQ(get("q"), 0x7F);
    EXPECT_THAT(subjects(), ElementsAre("bus-timing part.tSU_DATA"));
}

TEST_F(ShiftRegisterTest, BytesThatAreNeverLatchedAreANote) {
    master.exchange(0x1234, 16);
    part->conclude(now);
    ASSERT_THAT(findings.codes(), ElementsAre("lost-data"));
    EXPECT_THAT(findings.entries[0].message, testing::HasSubstr("raise latch"));
}

}  // namespace
}  // namespace boardless::test
