#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "sim/tools/profile/frame_log.hpp"

namespace boardless {
namespace {

TEST(Distribution, GivesNearestRankPercentiles) {
    Distribution values;
    for (Cycle value = 200; value > 0; --value) {
        values.add(100 * value);
    }
    EXPECT_EQ(values.percentile(50), 10'000U);
    EXPECT_EQ(values.percentile(99), 19'800U);
    EXPECT_EQ(values.mean(), 10'050U);
    EXPECT_EQ(values.count_above(19'000), 10U);
    EXPECT_TRUE(values.is_exact());
}

TEST(Distribution, StaysSmallAndCloseWithManyDifferentValues) {
    std::mt19937 random(1);
    std::vector<Cycle> all(100'000);
    Distribution values;
    for (Cycle& value : all) {
        value = 10'000 + random() % 600'000;
        values.add(value);
    }
    std::ranges::sort(all);
    EXPECT_FALSE(values.is_exact());
    EXPECT_LE(values.bins().size(), Distribution::kMaxBins);
    EXPECT_GE(values.percentile(99), all[98'999]);
    EXPECT_LE(values.percentile(99), all[98'999] + all[98'999] / 1000);
    EXPECT_EQ(values.percentile(100), all.back());
}

TEST(Distribution, KeepsARareSlowCaseApartInItsHistogram) {
    Distribution values;
    for (Cycle jitter = 0; jitter < 10; ++jitter) {
        values.add(400 + jitter);
        values.add(900 + jitter);
    }
    values.add(2600);
    std::vector<Cycle> bands;
    for (const auto& band : values.histogram(3)) {
        bands.insert(bands.end(), {band.min, band.max, band.count});
    }
    EXPECT_EQ(bands, (std::vector<Cycle>{400, 409, 10, 900, 909, 10, 2600, 2600, 1}));
}

TEST(FrameLog, KeepsTheOneSlowFrameOfALongRun) {
    FrameLog log(true);
    std::vector<CallTree::Tally> tallies(1);
    log.cross_boundary(nullptr, {tallies});
    for (std::uint64_t number = 1; number <= 50'000; ++number) {
        const Frame frame{.number = number, .computing = number == 777 ? 900U : 100U};
        tallies[0] = {tallies[0].busy_self + frame.cost(), number};
        log.cross_boundary(&frame, {tallies});
    }
    FrameProfile frames;
    log.fill(frames, {0}, {});

    EXPECT_EQ(frames.timeline_stride, 8U);
    // One for each stride, and the three of the five worst that share a stride with another.
    ASSERT_EQ(frames.timeline.size(), 6250U + 3);
    EXPECT_EQ(frames.timeline[776 / 8 + 3].frame.number, 777U);
    ASSERT_EQ(frames.worst.size(), FrameLog::kWorstFrames);
    EXPECT_EQ(frames.worst[0].frame.number, 777U);
    EXPECT_EQ(frames.worst[0].functions.at(0).self, 900U);
    EXPECT_EQ(frames.worst[1].frame.number, 1U);
}

TEST(FrameLog, ALongRunKeepsItsLateFrameAndItsRareCalls) {
    FrameLog log(true);
    std::vector<CallTree::Tally> tallies(2);
    log.cross_boundary(nullptr, {tallies});
    for (std::uint64_t number = 1; number <= 50'000; ++number) {
        // None of the three costs as much as its neighbours.
        const bool is_rare = number == 20'002 || number == 30'002 || number == 40'002;
        const Frame frame{.number = number,
                          .computing = is_rare ? 50U : 100U,
                          .interval = number == 20'002 ? 5000U : 1000U,
                          .budget = 1000};
        tallies[number == 30'002 ? 1 : 0].busy_self += frame.cost();
        log.call_returned(0, number == 40'002 ? 21 : 20);
        log.cross_boundary(&frame, {tallies});
    }
    FrameProfile frames;
    log.fill(frames, {0, 1}, {});

    EXPECT_EQ(frames.worst.at(0).frame.number, 20'002U);
    for (const std::uint64_t number : {20'002, 30'002, 40'002}) {
        EXPECT_EQ(std::ranges::count(frames.timeline, number, [](const auto& each) { return each.frame.number; }), 1);
    }
}

/// One cycle a microsecond.
class DisplayWaitTest : public testing::Test {
protected:
    void status(Cycle cycle, Cycle ready) {
        wait_.transferred({cycle * kMicrosecond, 1, BusTransfer::Kind::StatusRead, 0, ready * kMicrosecond});
    }
    void data(Cycle cycle) { wait_.transferred({cycle * kMicrosecond, 1, BusTransfer::Kind::Data}); }

    Clock clock_{Frequency{1'000'000}};
    DisplayWait wait_{clock_};
};

TEST_F(DisplayWaitTest, CountsPollingUntilTheControllerIsReady) {
    status(10, 25);
    status(20, 25);
    status(30, 25);
    data(40);
    EXPECT_EQ(wait_.total(), 15U);
}

TEST_F(DisplayWaitTest, LeavesOutAnInterruptAndItsDelays) {
    status(10, 500);
    wait_.interrupt_entered(12);
    wait_.delayed(90);
    wait_.interrupt_left(112);
    status(120, 500);
    EXPECT_EQ(wait_.total(), 10U);
}

TEST_F(DisplayWaitTest, CountsDelaysOnlyWithinABurst) {
    wait_.delayed(5);
    data(10);
    wait_.delayed(30);
    data(50);
    wait_.delayed(16'000);
    data(16'060);
    EXPECT_EQ(wait_.total(), 30U);
}

TEST_F(DisplayWaitTest, CountsThePollThatLeadsIntoABurstButNotAnOlderOne) {
    wait_.polled(40, 1000);
    wait_.polled(16, 5020);
    wait_.polled(16, 5040);
    data(5045);
    wait_.polled(16, 9000);
    data(9500);
    EXPECT_EQ(wait_.total(), 32U);
}

}  // namespace
}  // namespace boardless
