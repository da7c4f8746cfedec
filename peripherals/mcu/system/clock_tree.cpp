#include "peripherals/mcu/system/clock_tree.hpp"

#include <fmt/core.h>

#include <array>
#include <numeric>

namespace boardless {
namespace {

constexpr std::uint64_t kFrcHertz = 7'370'000;
constexpr std::uint64_t kCrystalStartPeriods = 1024;
constexpr Time kPllLockTime = 1500 * kMicrosecond;
constexpr unsigned kReservedPostscaler = 2;

Frequency scaled(Frequency frequency, std::uint64_t multiplier, std::uint64_t divisor) {
    const Frequency product{frequency.numerator * multiplier, frequency.denominator * divisor};
    const std::uint64_t common = std::gcd(product.numerator, product.denominator);
    return {product.numerator / common, product.denominator / common};
}

struct Limit {
    bool applies;
    const char* quantity;
    Frequency frequency;
    double least_megahertz;
    double most_megahertz;
    const char* remedy;
};

}  // namespace

std::string ClockTree::why_dead() const {
    return primary_mode == PrimaryMode::Off
               ? "the primary oscillator is off; set POSCMD to XT, HS or EC in the configuration words"
               : "the board has no crystal; add `crystal` under [mcu] in the project file";
}

Frequency ClockTree::input() const {
    if (uses_primary()) {
        return {crystal_hertz};
    }
    if (source == ClockSource::Secondary || source == ClockSource::Lprc) {
        return {kWatchCrystalHertz};
    }
    return scaled({kFrcHertz}, 800 + 3 * tuning, 800);  // 0.375 % a step.
}

unsigned ClockTree::post_divisor() const {
    constexpr std::array<unsigned, 4> kDivisors{2, 4, 4, 8};
    return kDivisors.at(pll_postscaler);
}

Frequency ClockTree::fcy() const {
    constexpr std::array<std::uint64_t, 8> kFrcDivisors{1, 2, 4, 8, 16, 32, 64, 256};
    const Frequency half = scaled(input(), 1, 2);
    if (uses_pll()) {
        return scaled(half, pll_feedback + 2, std::uint64_t{pll_prescaler + 2} * post_divisor());
    }
    if (source == ClockSource::FrcDivided) {
        return scaled(half, 1, kFrcDivisors.at(frc_divider));
    }
    return scaled(half, 1, source == ClockSource::FrcBy16 ? 16 : 1);
}

Time ClockTree::crystal_start_time() const {
    const bool has_crystal =
        source == ClockSource::Secondary || (uses_primary() && primary_mode != PrimaryMode::ExternalClock);
    return has_crystal ? kCrystalStartPeriods * kSecond / input().numerator : 0;
}

Time ClockTree::lock_time() const {
    return uses_pll() ? kPllLockTime : 0;
}

std::string ClockTree::broken_limit() const {
    if (uses_pll() && pll_postscaler == kReservedPostscaler) {
        return "CLKDIVbits.PLLPOST = 2 is reserved, and is simulated as 1; use 0, 1 or 3";
    }
    const Frequency divided = scaled(input(), 1, pll_prescaler + 2);
    const std::array<Limit, 3> limits{{
        {uses_pll(), "the PLL's input", divided, 0.8, 8, "change CLKDIVbits.PLLPRE"},
        {uses_pll(), "the PLL's oscillator", scaled(divided, pll_feedback + 2, 1), 100, 200,
         "change PLLFBD or CLKDIVbits.PLLPRE, best before switching to the PLL"},
        {true, "Fcy", fcy(), 0, 40, "lower PLLFBD or raise CLKDIVbits.PLLPOST, best before switching to the PLL"},
    }};
    for (const Limit& limit : limits) {
        const double megahertz = limit.applies ? limit.frequency.hertz() / 1e6 : 0;
        if (limit.applies && (megahertz < limit.least_megahertz || megahertz > limit.most_megahertz)) {
            return fmt::format("{} runs at {:.6g} MHz, outside the data sheet's {:g} to {:g} MHz; {}", limit.quantity,
                               megahertz, limit.least_megahertz, limit.most_megahertz, limit.remedy);
        }
    }
    return {};
}

}  // namespace boardless
