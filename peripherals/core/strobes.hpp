#pragma once

#include <optional>
#include <span>

#include "peripherals/core/pin.hpp"

namespace boardless {

/// The terms on which a part takes writes on a parallel bus without seeing each edge: the data is latched as the
/// strobe falls, no other pin moves, and no interval is shorter than this. They then break no limit, and come no
/// closer to one than earlier writes have.
struct StrobeTerms {
    LineRange strobe;
    LineRange data;   ///< Eight lines.
    Time hold = 0;    ///< From a fall to new data.
    Time low = 0;     ///< From a fall to a rise.
    Time high = 0;    ///< From a rise to a fall.
    Time setup = 0;   ///< From new data to a fall.
    Time period = 0;  ///< From a fall to the next.
};

/// What has happened on those terms. The lines already have their new levels.
struct HeldStrobes {
    std::span<const std::uint8_t> bytes;  ///< The data at each fall.
    Time fell = 0;                        ///< The last time, which may be that of the offer.
    std::optional<Time> rose;
    std::optional<Time> data_moved;
};

/// A part that may call PortNet::offer() as its strobe falls.
class StrobeTaker {
public:
    virtual ~StrobeTaker() = default;

    /// Nothing unless the strobe has fallen at `time`, and more such writes would be routine.
    virtual std::optional<StrobeTerms> strobe_terms(Time time) const = 0;
    virtual void take_strobes(const HeldStrobes& strobes) = 0;
};

}  // namespace boardless
