#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>
#include "peripherals/core/diagnostic_log.hpp"
#include "sim/engine/cpu_observer.hpp"
#include "sim/program/program.hpp"

namespace boardless {

using StopPointId = std::uint32_t;  ///< An index into Debuggee::stop_points().

/// A place in the code before which the CPU can stop. In a linked program it is an instruction, and its address is
/// twice its id.
struct StopPoint {
    IndexedPlace place;  ///< Its line is 0 if it is not in the user's sources.
    int inline_depth = 0;
    bool begins_line = false;       ///< A step may end here.
    bool takes_breakpoint = false;  ///< Not where a statement of several lines only comes back to its first.
    bool is_entry = false;          ///< The first of its function at which the parameters can be read.
};

struct StackFrame {
    SourcePlace place;
    std::optional<std::uint32_t> address;  ///< In a linked program.
    std::vector<Local> locals;             ///< Of two with one name, the inner comes last.
};

struct ListedInstruction {
    std::string text;
    std::vector<std::uint32_t> words;
    SourcePlace place;
};

class StopPointListener {
public:
    virtual ~StopPointListener() = default;
    /// It may call Cpu::pause(), which holds the CPU at that stop point.
    virtual void reached(StopPointId point, Cycle cycle) = 0;
};

/// A CPU as a debugger sees it. Needs Probes::Steps. Nothing here changes a cycle.
class Debuggee {
public:
    virtual ~Debuggee() = default;

    virtual const std::vector<StopPoint>& stop_points() const = 0;
    /// The listener hears of the armed stop points, and from the cycle of trace_from() of all. Passes of a loop that
    /// change nothing may be left out.
    virtual void listen(StopPointListener* listener) = 0;
    virtual void arm(const std::vector<StopPointId>& stop_points) = 0;
    virtual void trace_from(Cycle cycle) = 0;
    /// While these words of RAM, if any, keep their present values, an engine may pass a traced stop point in silence.
    virtual void pass_while_steady(std::span<const std::uint16_t> /*addresses*/) {}
    /// The last that it has passed so, since this was asked before.
    virtual std::optional<StopPointId> take_passed() { return std::nullopt; }

    /// The address of the running function's stack frame, which is higher in a call than in its caller.
    virtual std::uint16_t frame_address() const = 0;
    /// Cheap. Whenever a stop point is reached with the same number, its locals lie in the same places.
    virtual std::uint64_t locals_number() const = 0;
    /// Of the running task, innermost first.
    virtual std::vector<StackFrame> stack() = 0;
    /// The same for a task that is switched out.
    virtual std::vector<StackFrame> parked_stack(TaskId task) = 0;
    /// Nothing if there is no instruction at that address, or if the engine runs none.
    virtual std::optional<ListedInstruction> disassemble(std::uint32_t /*address*/) const { return std::nullopt; }
};

}  // namespace boardless
