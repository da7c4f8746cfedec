#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "peripherals/core/picture.hpp"
#include "peripherals/core/time.hpp"

namespace boardless {

/// One decoded transfer on a display's bus.
struct BusTransfer {
    enum class Kind { Command, Data, StatusRead, DataRead };
    Time time = 0;
    unsigned chips = 1;  ///< One bit for each controller that took part.
    Kind kind = Kind::Command;
    std::uint16_t value = 0;
    Time busy_until = 0;  ///< When those controllers are ready again; not later than `time` if they are now.
};

using BusWatchers = std::vector<std::function<void(const BusTransfer&)>>;

/// The closest that the firmware has come to one timing limit.
struct TimingMargin {
    std::string rule;  ///< The data sheet's symbol, such as "tWH".
    Time required = 0;
    Time shortest = kNever;  ///< kNever if the rule has not applied yet.
};

class Display {
public:
    enum class Technology { MonochromeLcd, ColorTft, LedMatrix };

    virtual ~Display() = default;
    virtual Technology technology() const = 0;
    virtual Picture picture() const = 0;
    /// When the display last took a command or data, or was reset. The picture changes at no other time.
    virtual Time last_write() const = 0;
    /// The controller's registers as text, one `name: value` a line.
    virtual std::string describe_state() const = 0;
    /// Says what a transfer means, such as "page 3"; empty if there is nothing to add to its value.
    virtual std::string explain(const BusTransfer& transfer) const = 0;
    /// Why it shows nothing although the firmware has tried to draw, and what to change. Otherwise empty.
    virtual std::string why_blank() const = 0;

    void watch_bus(std::function<void(const BusTransfer&)> watcher) { watchers_.push_back(std::move(watcher)); }

protected:
    const BusWatchers& bus_watchers() const { return watchers_; }
    void announce(const BusTransfer& transfer) const {
        for (const auto& watcher : watchers_) {
            watcher(transfer);
        }
    }

private:
    BusWatchers watchers_;
};

/// Something that a person moves: a switch (0 or 1), an axis, or a touch coordinate.
struct Control {
    std::string name;
    double minimum = 0;
    double maximum = 1;
    double value = 0;

    /// Whether a value closes a switch.
    static bool is_on(double value) { return value >= 0.5; }
};

/// What the simulator may ask of anything wired to the MCU.
class Part {
public:
    Part(std::string id, std::string type) : id_(std::move(id)), type_(std::move(type)) {}
    virtual ~Part() = default;

    const std::string& id() const { return id_; }
    const std::string& type() const { return type_; }

    virtual Display* display() { return nullptr; }
    virtual std::vector<Control> controls() const { return {}; }
    std::optional<Control> find_control(std::string_view name) const {
        const std::vector<Control> all = controls();
        const auto found = std::ranges::find(all, name, &Control::name);
        return found == all.end() ? std::nullopt : std::optional(*found);
    }
    /// `name` is one of controls(), and `value` is within its range.
    virtual void set_control(std::string_view /*name*/, double /*value*/, Time /*time*/) {}
    /// For a lamp: how long it has been lit in all, up to `now`. Its growth gives the brightness under PWM.
    virtual Time time_lit(Time /*now*/) const { return 0; }
    virtual std::vector<TimingMargin> timing_margins() const { return {}; }

private:
    std::string id_;
    std::string type_;
};

}  // namespace boardless
