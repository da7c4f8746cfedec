#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <array>
#include "peripherals/core/picture.hpp"
#include "peripherals/core/subscription.hpp"
#include "peripherals/core/time.hpp"

namespace boardless {

/// Numbers a place in a display's RAM, such as a byte of eight dots, a pixel or a character.
using Cell = int;
inline constexpr Cell kNoCell = -1;
inline constexpr Cell kEveryCell = -2;

/// One decoded transfer on a display's bus.
struct BusTransfer {
    enum class Kind { Command, Data, StatusRead, DataRead };
    Time time = 0;
    unsigned chips = 1;  ///< One bit for each controller that took part.
    Kind kind = Kind::Command;
    std::uint16_t value = 0;
    Time busy_until = 0;  ///< When those controllers are ready again; not later than `time` if they are now.

    bool is_write() const { return kind == Kind::Command || kind == Kind::Data; }
};

/// What the simulator may ask of a part that shows a picture.
class Display {
public:
    enum class Technology { MonochromeLcd, ColorTft, LedMatrix, CharacterLcd, MonochromeOled };

    virtual ~Display() = default;
    virtual Technology technology() const = 0;
    virtual Picture picture() const = 0;
    /// With what the display animates by itself, such as a blinking cursor. Tests compare picture().
    virtual Picture picture_at(Time /*now*/) const { return picture(); }
    /// For a character display: its rows as the eye sees them, in UTF-8 and padded with spaces.
    virtual std::vector<std::string> text() const { return {}; }
    /// When the display last took a command or data, or was reset. The picture changes at no other time.
    virtual Time last_write() const = 0;
    /// The controller's registers as text, one `name: value` a line.
    virtual std::string describe_state() const = 0;
    /// Says what a transfer means, such as "page 3"; empty if there is nothing to add to its value.
    virtual std::string explain(const BusTransfer& transfer) const = 0;
    /// Why it shows nothing although the firmware has tried to draw, and what to change. Otherwise empty.
    virtual std::string why_blank() const = 0;

    /// The place that a dot of the picture shows now.
    virtual Cell cell_at(int x, int y) const = 0;
    /// For a watcher of the bus: the places that its transfer has written, one for each controller.
    using Cells = std::array<Cell, 3>;
    virtual Cells cells_written(const BusTransfer& transfer) const = 0;

    Subscription watch_bus(std::function<void(const BusTransfer&)> watcher) {
        return watchers_.add(std::move(watcher));
    }

    /// The reason for a display that is on but has had no data.
    static constexpr const char* kOnlyNoise = "its RAM still holds what it woke up with: no data has reached it";

protected:
    bool is_bus_watched() const { return !watchers_.empty(); }
    void announce(const BusTransfer& transfer) const { watchers_.notify(transfer); }

private:
    Watchers<const BusTransfer&> watchers_;
};

}  // namespace boardless
