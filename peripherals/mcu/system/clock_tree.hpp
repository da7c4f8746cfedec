#pragma once

#include <cstdint>
#include <string>

#include "peripherals/mcu/clock.hpp"

namespace boardless {

/// The values of FNOSC, NOSC and COSC.
enum class ClockSource { Frc, FrcPll, Primary, PrimaryPll, Secondary, Lprc, FrcBy16, FrcDivided };
/// The values of POSCMD.
enum class PrimaryMode { ExternalClock, Xt, Hs, Off };

inline constexpr std::uint64_t kWatchCrystalHertz = 32'768;

/// The arithmetic of the oscillators and the PLL, for one setting. Follows DS70286C, section 9.
struct ClockTree {
    ClockSource source = ClockSource::Frc;
    PrimaryMode primary_mode = PrimaryMode::Off;
    std::uint64_t crystal_hertz = 0;
    int tuning = 0;
    unsigned frc_divider = 0;  ///< This and the following are as in CLKDIV and PLLFBD.
    unsigned pll_prescaler = 0;
    unsigned pll_feedback = 0;
    unsigned pll_postscaler = 0;

    bool uses_pll() const { return source == ClockSource::FrcPll || source == ClockSource::PrimaryPll; }
    bool uses_primary() const { return source == ClockSource::Primary || source == ClockSource::PrimaryPll; }
    /// False if the source needs a crystal that is missing or switched off.
    bool can_run() const { return !uses_primary() || (crystal_hertz != 0 && primary_mode != PrimaryMode::Off); }
    std::string why_dead() const;

    Frequency fcy() const;
    Time crystal_start_time() const;
    Time lock_time() const;
    /// The first limit of the data sheet that this setting breaks, with the remedy; empty if none.
    std::string broken_limit() const;

private:
    Frequency input() const;
    unsigned post_divisor() const;
};

}  // namespace boardless
