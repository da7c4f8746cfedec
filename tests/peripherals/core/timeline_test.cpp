#include "peripherals/core/timeline.hpp"

#include <gmock/gmock.h>

#include "peripherals/core/kernel.hpp"

namespace boardless {
namespace {

using testing::ElementsAre;
using testing::Pair;

struct TimelineTest : testing::Test {
    Kernel kernel;
    std::vector<std::pair<char, Time>> rung;
    Alarm a{kernel.timeline(), [this](Time due) { rung.emplace_back('a', due); }};
    Alarm b{kernel.timeline(), [this](Time due) { rung.emplace_back('b', due); }};
};

TEST_F(TimelineTest, RingsAlarmsInTimeOrderThroughTheEndOfTheRun) {
    a.set(300);
    b.set(100);
    kernel.run_until(299);
    EXPECT_THAT(rung, ElementsAre(Pair('b', 100)));
    kernel.run_until(300);
    EXPECT_THAT(rung, ElementsAre(Pair('b', 100), Pair('a', 300)));
    EXPECT_EQ(kernel.now(), 300U);
}

TEST_F(TimelineTest, BreaksTiesByTheOrderOfMaking) {
    b.set(50);
    a.set(50);
    kernel.run_until(60);
    EXPECT_THAT(rung, ElementsAre(Pair('a', 50), Pair('b', 50)));
}

TEST_F(TimelineTest, SettingAgainReplacesAndCancellingSilences) {
    a.set(10);
    a.set(500);
    b.set(20);
    b.cancel();
    EXPECT_EQ(kernel.timeline().next_due(), 500U);
    kernel.run_until(1000);
    EXPECT_THAT(rung, ElementsAre(Pair('a', 500)));
}

}  // namespace
}  // namespace boardless
