#pragma once

#include <functional>

#include "peripherals/core/subscription.hpp"
#include "peripherals/core/time.hpp"

namespace boardless {

/// What the simulator may ask of a part that makes sound.
class Speaker {
public:
    virtual ~Speaker() = default;

    /// Of the tone that is sounding at `now`; 0 for silence.
    virtual double hertz(Time now) const = 0;
    /// `watcher` hears each move of the membrane.
    Subscription watch_sound(std::function<void(bool is_out, Time)> watcher) {
        return watchers_.add(std::move(watcher));
    }

protected:
    void announce(bool is_out, Time time) const { watchers_.notify(is_out, time); }

private:
    Watchers<bool, Time> watchers_;
};

}  // namespace boardless
