#pragma once

#include "sim/engine/debuggee.hpp"
#include "sim/engine/source/runtime/image.hpp"
#include "sim/engine/source/runtime/sequencer.hpp"

namespace boardless {

/// The stop points of compiled code come first, and then one for each instruction of the routines in assembly.
class SourceDebuggee final : public Debuggee, private StopPointListener {
public:
    SourceDebuggee(Image& image, Sequencer& sequencer)
        : image_(image), sequencer_(sequencer), stop_points_(image.manifest.stop_points) {
        image.state.last_passed = abi::kNonePassed;
    }

    /// Compiled code has come to a stop point that is armed or traced.
    void reach(StopPointId point);

    const std::vector<StopPoint>& stop_points() const override { return stop_points_; }
    void listen(StopPointListener* listener) override;
    void arm(const std::vector<StopPointId>& stop_points) override;
    void trace_from(Cycle cycle) override;
    void pass_while_steady(std::span<const std::uint16_t> addresses) override;
    std::optional<StopPointId> take_passed() override;
    std::uint16_t frame_address() const override { return abi::base_of(sequencer_.where()); }
    std::uint64_t locals_number() const override;
    std::vector<StackFrame> stack() override { return stack_from(sequencer_.where()); }
    std::vector<StackFrame> parked_stack(TaskId task) override { return stack_from(sequencer_.where(task)); }

private:
    /// Hears the interpreter, whose stop points are the words of flash.
    void reached(StopPointId word, Cycle cycle) override;
    std::vector<StackFrame> stack_from(abi::Context context) const;
    /// Null if it has none.
    abi::LocalCell* cells_at(abi::Context context) const;
    std::vector<Local> locals_at(const Site& site, abi::Context context) const;

    Image& image_;
    Sequencer& sequencer_;
    std::vector<StopPoint> stop_points_;
    std::vector<StopPointId> words_;  ///< Of the stop points in assembly.
    StopPointListener* listener_ = nullptr;
};

}  // namespace boardless
