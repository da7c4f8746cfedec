#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "peripherals/core/noise.hpp"
#include "peripherals/core/time.hpp"

namespace boardless {

class Timeline;

/// When a contact flips again after it has first moved, counted from that move: an even number of times, in rising
/// order, on whole microseconds, and none later than `span`. None if `span` is under 2 us.
std::vector<Time> bounce_times(Noise& noise, Time span);

/// The metal of one switch. It starts open.
class Contact {
public:
    using Watcher = std::function<void(bool closed, Time time)>;

    virtual ~Contact() = default;
    /// Goes to `closed` at `time`, then flips at `time` plus each of `bounces`. Forgets the bounces of an earlier move.
    virtual void move(bool closed, const std::vector<Time>& bounces, Time time) = 0;
};

using ContactMaker = std::function<std::unique_ptr<Contact>(Timeline&, Contact::Watcher)>;

/// The fast model.
std::unique_ptr<Contact> make_contact(Timeline& timeline, Contact::Watcher watcher);

}  // namespace boardless
