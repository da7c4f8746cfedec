#include "peripherals/core/subscription.hpp"

#include <gmock/gmock.h>

namespace boardless::test {
namespace {

TEST(Subscription, EndsWhenItIsDestroyed) {
    Watchers<int> watchers;
    std::vector<int> heard;
    {
        const Subscription subscription = watchers.add([&](int value) { heard.push_back(value); });
        EXPECT_FALSE(watchers.empty());
        watchers.notify(1);
    }
    EXPECT_TRUE(watchers.empty());
    watchers.notify(2);
    EXPECT_THAT(heard, testing::ElementsAre(1));
}

TEST(Subscription, MayOutliveWhatItWatches) {
    const auto captured = std::make_shared<int>();
    Subscription subscription;
    {
        Watchers<> watchers;
        subscription = watchers.add([captured] {});
    }
    EXPECT_EQ(captured.use_count(), 1);
}

TEST(Subscription, MayEndOrBeginWhileTheWatchersAreTold) {
    Watchers<> watchers;
    std::string heard;
    Subscriptions subscriptions;
    subscriptions.push_back(watchers.add([&] {
        subscriptions.clear();
        subscriptions.push_back(watchers.add([&] { heard += 'c'; }));
        heard += 'a';
    }));
    subscriptions.push_back(watchers.add([&] { heard += 'b'; }));
    watchers.notify();
    watchers.notify();
    EXPECT_EQ(heard, "acc");
}

}  // namespace
}  // namespace boardless::test
