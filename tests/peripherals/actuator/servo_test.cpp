#include "peripherals/actuator/servo.hpp"

#include <gmock/gmock.h>

#include "tests/peripherals/core/part_bench.hpp"

namespace boardless::test {
namespace {

struct ServoTest : testing::Test, PartBench {
    ServoTest() : PartBench(servo_type(), {{"in", {"RD0"}}}) {}

    double angle_after(Time pulse) {
        set({{"in", 1}});
        wait(pulse);
        set({{"in", 0}});
        wait(20 * kMillisecond);
        return part->readouts(now).front().value;
    }
};

TEST_F(ServoTest, FollowsThePulseUpToItsStops) {
    EXPECT_EQ(angle_after(kMillisecond), 0);
    EXPECT_EQ(angle_after(1250 * kMicrosecond), 45);
    EXPECT_EQ(angle_after(2400 * kMicrosecond), 180);
    part->conclude(now);
    EXPECT_THAT(subjects(), testing::IsEmpty());
}

TEST_F(ServoTest, SaysWhyItHasNotMoved) {
    EXPECT_EQ(angle_after(12 * kMillisecond), 90);
    part->conclude(now);
    ASSERT_EQ(findings.entries.size(), 1);
    EXPECT_THAT(findings.entries[0].message, testing::HasSubstr("its pulses last 12 ms"));
}

}  // namespace
}  // namespace boardless::test
