#pragma once

#include <optional>
#include <vector>

#include "peripherals/device/device.hpp"
#include "peripherals/registers/register_access.hpp"

namespace boardless {

/// Tells a periodic timer interrupt from a one-shot. An interval is regular if the firmware left the timer running and
/// its interrupt enabled throughout, or else if it is about as long as the one before.
class TimerRhythm {
public:
    /// Nothing if `vector` is not a timer's.
    static std::optional<TimerRhythm> of(const Device& device, const VectorInfo& vector);

    /// Those whose writes register_written() needs.
    std::vector<std::uint16_t> registers() const;
    void register_written(const RegisterAccess& access);
    void interval_started() { was_disarmed_ = false; }
    void interval_ended(Time length);

    /// The mean of the regular intervals, or 0 if most are not regular.
    Time period() const { return regular_ > 0 && 2 * regular_ >= intervals_ ? regular_time_ / regular_ : 0; }

private:
    struct Bit {
        std::uint16_t address = 0;
        std::uint16_t mask = 0;

        /// The value that `access` gives it, if any.
        std::optional<bool> written_by(const RegisterAccess& access) const;
    };
    static Bit find_bit(const RegisterInfo* info, std::string_view field);

    Bit enable_;
    Bit on_;
    // A 32-bit pair raises the upper timer's interrupt, and the lower timer's register controls it.
    Bit pair_on_;
    Bit pair_mode_;
    bool is_paired_ = false;

    bool was_disarmed_ = false;
    Time last_length_ = 0;
    std::uint64_t intervals_ = 0;
    std::uint64_t regular_ = 0;
    Time regular_time_ = 0;
};

}  // namespace boardless
