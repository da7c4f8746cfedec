#include "sim/tools/sound/microphone.hpp"

#include <cmath>
#include <utility>
#include "peripherals/core/speaker.hpp"

namespace boardless {

Microphone::Microphone(Board& board) {
    for (const auto& part : board.parts()) {
        if (Speaker* speaker = part->speaker()) {
            ++speakers_;
            subscriptions_.push_back(speaker->watch_sound([this](bool is_out, Time time) {
                advance_to(time);
                speakers_out_ += is_out ? 1 : -1;
            }));
        }
    }
}

void Microphone::advance_to(Time time) {
    constexpr double kLoudness = 12'000;
    constexpr double kHighPass = 0.003;  // About 20 Hz.
    while (sampled_until_ < time) {
        const Time end = start_of(sample_ + 1);
        const Time until = std::min(time, end);
        integral_ += speakers_out_ * to_seconds(until - sampled_until_);
        sampled_until_ = until;
        if (until == end) {
            const double level = std::exchange(integral_, 0) * kSampleRate / std::max(speakers_, 1);
            dc_offset_ += (level - dc_offset_) * kHighPass;
            samples_.push_back(static_cast<std::int16_t>(std::lround((level - dc_offset_) * kLoudness)));
            ++sample_;
        }
    }
}

std::vector<std::int16_t> Microphone::take(Time now) {
    advance_to(now);
    return std::exchange(samples_, {});
}

}  // namespace boardless
