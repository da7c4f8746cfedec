#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "peripherals/core/time.hpp"

namespace boardless {

/// Where one timer stands, and how it will go on if nothing is written and no pin moves.
struct TimerProgress {
    std::uint16_t count = 0;
    std::uint16_t period = 0;
    Cycle next_tick = kNever;  ///< When the count next steps; kNever unless it is counting Fcy.
    Cycle cycles_per_tick = 1;
};

/// The counting logic of a pair of timers, such as Timer2 and Timer3, without the bus, pins and interrupt flags.
/// `half` is 0 for the even timer and 1 for the odd one.
///
/// Every call first runs the timers up to and including `cycle`, which never goes backwards, and then acts. So a timer
/// that is started at cycle c with ratio N first steps at c + N. A flag rises one cycle after "on, and TMR equals a PR
/// that is not 0" becomes true, be it by a step or by a write; in gated mode, one cycle after the gate falls instead.
class TimerCore {
public:
    enum class Word { Count, Period, Control, Hold };  ///< TMRx, PRx, TxCON, and TMRxHLD of the odd timer.

    virtual ~TimerCore() = default;

    /// A chip reset: TxCON becomes 0, PRx 0xFFFF, flags are dropped and nothing is halted. The counts stay.
    virtual void reset(Cycle cycle) = 0;
    virtual std::uint16_t read(int half, Word word, Cycle cycle) = 0;
    virtual void write(int half, Word word, std::uint16_t value, Cycle cycle) = 0;
    /// The level of TxCK. It is kept up to date only while TCS or TGATE is set, and just before either is.
    virtual void set_pin(int half, bool level, Cycle cycle) = 0;
    /// Stops the timer's clock, for Idle, Sleep or PMD. A 32-bit timer stops if either half is halted.
    virtual void set_halted(int half, bool halted, Cycle cycle) = 0;

    /// Whether the flag has risen since the last call. That of a 32-bit timer is the odd one's.
    virtual bool take_flag(int half, Cycle cycle) = 0;
    /// The first cycle after `cycle` at which the flag rises if nothing is written and no pin moves, or kNever.
    /// An earlier cycle will do: the chip then finds no flag, and asks again.
    virtual Cycle next_flag(int half, Cycle cycle) = 0;
    /// For output compare, and for skipping polls of TMRx. Unlike read() it leaves TMRxHLD alone.
    virtual TimerProgress progress(int half, Cycle cycle) = 0;
};

/// Makes the core of the pair whose even timer has that number, or returns null to keep the built-in one.
/// It is called while the chip is elaborated, so it may make SystemC modules.
using TimerCoreFactory = std::function<std::unique_ptr<TimerCore>(int even_timer)>;

}  // namespace boardless
