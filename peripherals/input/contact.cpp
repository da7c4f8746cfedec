#include "peripherals/input/contact.hpp"

#include <algorithm>

#include "peripherals/core/timeline.hpp"

namespace boardless {
namespace {

class FastContact final : public Contact {
public:
    FastContact(Timeline& timeline, Watcher watcher)
        : watcher_(std::move(watcher)), alarm_(timeline, [this](Time due) { flip(due); }) {}

    void move(bool closed, const std::vector<Time>& bounces, Time time) override {
        bounces_ = bounces;
        next_bounce_ = 0;
        moved_ = time;
        closed_ = !closed;
        flip(time);
    }

private:
    void flip(Time time) {
        closed_ = !closed_;
        alarm_.set(next_bounce_ < bounces_.size() ? moved_ + bounces_[next_bounce_++] : kNever);
        watcher_(closed_, time);
    }

    Watcher watcher_;
    Alarm alarm_;
    std::vector<Time> bounces_;
    std::size_t next_bounce_ = 0;
    Time moved_ = 0;
    bool closed_ = false;
};

}  // namespace

std::vector<Time> bounce_times(Noise& noise, Time span) {
    constexpr std::uint64_t kFewestRebounds = 2;
    constexpr std::uint64_t kMostRebounds = 5;
    const std::uint64_t microseconds = span / kMicrosecond;
    const std::uint64_t rebounds = kFewestRebounds + noise.next() % (kMostRebounds - kFewestRebounds + 1);
    const std::uint64_t flips = 2 * std::min(rebounds, microseconds / 2);
    // One flip in each equal share of the span, so that the bounce always lasts for most of it.
    std::vector<Time> times;
    for (std::uint64_t flip = 0; flip < flips; ++flip) {
        const std::uint64_t share = microseconds / flips;
        times.push_back((flip * share + 1 + noise.next() % share) * kMicrosecond);
    }
    return times;
}

std::unique_ptr<Contact> make_contact(Timeline& timeline, Contact::Watcher watcher) {
    return std::make_unique<FastContact>(timeline, std::move(watcher));
}

}  // namespace boardless
