#include "sim/tools/scenario/settling.hpp"

#include <algorithm>

namespace boardless {
namespace {

/// How long a busy bus must leave the picture unchanged. It is long, since a slow redraw rewrites equal dots too.
constexpr Time kSteadyPicture = 500 * kMillisecond;

}  // namespace

Settling::Settling(const Display& display, Time start, Time quiet) : display_(display), start_(start), quiet_(quiet) {}

std::optional<Time> Settling::look(Time now) {
    const Time quiet_at = std::max(start_, std::min(display_.last_write(), now)) + quiet_;
    if (now >= quiet_at) {
        return std::nullopt;
    }
    if (Picture picture = display_.picture(); picture != picture_) {
        picture_ = std::move(picture);
        picture_since_ = now;
    } else if (now - picture_since_ >= std::max(kSteadyPicture, quiet_)) {
        return std::nullopt;
    }
    // Whole milliseconds keep the times of a recording round.
    const Time grain = quiet_ >= kMillisecond ? kMillisecond : kMicrosecond;
    return start_ + (quiet_at - start_ + grain - 1) / grain * grain;
}

}  // namespace boardless
