#pragma once

#include <cstdint>
#include <vector>
#include "sim/session/board/board.hpp"

namespace boardless {

/// Turns the moves of a board's buzzers into samples of sound.
class Microphone {
public:
    static constexpr unsigned kSampleRate = 44'100;

    explicit Microphone(Board& board);
    Microphone(const Microphone&) = delete;
    Microphone& operator=(const Microphone&) = delete;

    bool hears_any() const { return speakers_ != 0; }
    /// The samples from the last call up to `now`.
    std::vector<std::int16_t> take(Time now);

private:
    void advance_to(Time time);
    static Time start_of(std::uint64_t sample) { return static_cast<Time>(Wide{sample} * kSecond / kSampleRate); }

    int speakers_ = 0;
    int speakers_out_ = 0;
    Time sampled_until_ = 0;
    std::uint64_t sample_ = 0;
    double integral_ = 0;   // The level's integral over the present sample: a box filter against aliasing.
    double dc_offset_ = 0;  // The level's running mean, which a high-pass filter takes away.
    std::vector<std::int16_t> samples_;
    Subscriptions subscriptions_;
};

}  // namespace boardless
