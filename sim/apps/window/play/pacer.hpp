#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "peripherals/core/time.hpp"
#include "sim/apps/window/input.hpp"

namespace boardless::gui {

/// Keeps simulated time in step with the wall clock, one tick of the window at a time.
class Pacer {
public:
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::microseconds kTick{16'667};

    /// The wall clock, which tests replace.
    struct Wall {
        std::function<Clock::time_point()> now = Clock::now;
        std::function<void(Clock::time_point)> sleep_until;
    };
    /// Runs towards a time, and returns the time it has reached. Stopping short ends the tick's work.
    using Advance = std::function<Time(Time end)>;

    Pacer();
    explicit Pacer(Wall wall);

    /// Sleeps out the rest of the last tick, then advances from `now` as far as is due. Gives up after one tick of
    /// work and forgives most of the backlog, so that a slow simulation neither blocks the window nor rushes later.
    void tick(Time now, const Advance& advance);
    /// A tick in which simulated time stands still.
    void idle();

    /// Takes Slower, Faster and NormalSpeed, and ignores the other requests.
    void change_speed(Request request);
    /// Such as "2×", or "0.31× of 2×" if the simulation cannot keep up.
    std::string describe_speed() const;

private:
    double speed() const;
    void start_afresh();
    Clock::duration wait_for_tick();
    void measure(Time advanced, Clock::duration elapsed);

    Wall wall_;
    Clock::time_point tick_start_;
    int doublings_ = 0;  // The speed as a power of two.
    double owed_ = 0;    // Simulated picoseconds.
    Time sample_advanced_ = 0;
    Clock::duration sample_elapsed_{};
    double achieved_ = 1;  // The share of the wanted speed.
};

}  // namespace boardless::gui
