#pragma once

#include "sim/engine/source/runtime/sequencer.hpp"

namespace boardless {

/// Watches the firmware's stack: its limit, and its peak with Probes::Lines or from restart_peak() on.
class StackGuard {
public:
    StackGuard(Image& image, Sequencer& sequencer)
        : image_(image), sequencer_(sequencer), keeps_peak_(!image.counters.empty()) {}

    /// At each start of the program.
    void reset();
    std::uint16_t limit() const { return limit_; }
    void set_limit(std::uint16_t limit);

    /// The top has passed abi::State::stack_mark. Returns only if the frame lies within RAM.
    void grow(std::uint64_t top);
    StackPeak peak() const;
    void restart_peak();

private:
    void overflow(std::uint64_t top);
    void set_mark();
    void set_peak(std::uint64_t top);

    Image& image_;
    Sequencer& sequencer_;
    bool keeps_peak_;
    std::uint16_t limit_ = 0;
    std::uint64_t peak_ = 0;
    std::vector<SiteId> peak_sites_;
    bool in_trap_ = false;
    std::vector<std::uint8_t> lent_bytes_;
};

}  // namespace boardless
