#pragma once

#include <array>
#include <vector>

#include "peripherals/bus/timing_checks.hpp"

namespace boardless {

/// The ports of a part that make up its parallel bus. R/W is low, and reset high, where they are not wired.
struct ParallelPorts {
    const PinPorts& data;  ///< Eight. Those that are not wired read high.
    const PinPort& rs;
    const PinPort& rw;
    const PinPort& e;
    std::vector<const PinPort*> selects;  ///< Up to three.
    const PinPort* reset = nullptr;
    /// For each level of the selects, one bit for each controller that takes part.
    std::array<std::uint8_t, 8> chips_by_select{1};
    Time read_hold = 0;  ///< tDHR: how long an answer stays valid after E falls.
};

/// The lines as they were just before E fell.
struct ParallelStrobe {
    unsigned chips = 0;
    bool is_data = false;  ///< RS.
    std::uint8_t byte = 0;
    std::uint8_t floating = 0;  ///< The data lines that nothing drove.
    bool control_floats = false;
    bool in_reset = false;
    Time time = 0;
};

/// What stands behind a ParallelTarget.
class ParallelController {
public:
    struct Answer {
        std::uint8_t byte = 0;
        std::uint8_t lines = 0xFF;   ///< Those that it drives.
        Time steady_until = kNever;  ///< When the same read would give something else, as a busy flag does.
    };

    virtual ~ParallelController() = default;

    virtual void write(const ParallelStrobe& strobe) = 0;
    /// While E is high for a read. It may be asked several times, and changes nothing.
    virtual Answer read(unsigned chips, bool is_data, Time time) = 0;
    /// The strobe's byte is the last answer.
    virtual void finish_read(const ParallelStrobe& strobe) = 0;
    virtual void set_reset(bool /*held*/, Time /*time*/) {}
    /// The data lines that may float during this write.
    virtual std::uint8_t ignored_lines(const ParallelStrobe& /*strobe*/) const { return 0; }
};

/// The target's end of a 6800-style bus: edges in, bytes and timing checks out. A write is latched as E falls, and a
/// read is answered while E is high. It sets no alarm, and allocates only to report a mistake.
class ParallelTarget final : private PinListener, private LiveDriver {
public:
    /// A part's table of rules starts with these.
    enum Interval { kCycle, kHigh, kLow, kSetup, kHold, kDataSetup, kDataHold, kReadDelay, kResetPulse, kIntervals };

    /// The intervals' limits under the names that the part's data sheet gives them, in that order.
    using Limits = std::array<TimingLimit, kIntervals>;
    static std::vector<TimingRule> rules(const Limits& limits, bool has_selects);

    /// Joins the nets, so it is made in end_of_elaboration().
    ParallelTarget(const Part& part, const ParallelPorts& ports, TimingChecks& checks, ParallelController& controller);

    /// Why no write has reached the controller although the firmware has tried; otherwise empty.
    std::string why_no_write() const;

private:
    // The pins as bits of a BusState. They are in the order of the usual wiring, which one shift can then read.
    static constexpr std::uint32_t kData = 0xFF;
    static constexpr std::uint32_t kRs = 1U << 8;
    static constexpr std::uint32_t kRw = 1U << 9;
    static constexpr std::uint32_t kE = 1U << 10;
    static constexpr std::uint32_t kCs1 = 1U << 11;
    static constexpr std::uint32_t kCs2 = 1U << 12;
    static constexpr std::uint32_t kReset = 1U << 13;
    static constexpr std::uint32_t kCs3 = 1U << 14;
    static constexpr std::uint32_t kSelects = kCs1 | kCs2 | kCs3;
    static constexpr std::uint32_t kControl = kRs | kRw | kSelects;

    static bool is_in_reset(BusState lines) { return (lines.driven_low() & kReset) != 0; }

    /// As at power-on: lets go of the data lines, and takes the others as they are.
    void restart(Time time);
    void pins_changed(PortNet& net, LineMask changed, Time time) override;
    Time lines_read(PortNet& net, LineMask lines, Time time) override;
    bool has_answered() const override { return has_answered_; }

    unsigned selected(BusState lines) const;
    void control_changed(BusState earlier, Time time);
    void reset_changed(BusState earlier, Time time);
    void enable_changed(BusState earlier, Time time);
    void watch_for_forgotten_enable(std::uint32_t edges, Time time);
    void begin_strobe(Time time);
    void end_strobe(Time time);
    void check_strobe(const ParallelStrobe& strobe, bool writing);
    /// Puts the answer to a read on the data lines, or lets go of them.
    void update_output(Time time);

    // In parallel_reports.cpp.
    void report_floating(std::uint32_t lines, Time time) const;
    void report_shared_read(Time time) const;
    void report_late_read(Time time) const;

    const Wiring& wiring_;
    PinBus pins_;
    TimingChecks& checks_;
    ParallelController& controller_;
    BusState now_;
    Time control_since_ = kLongAgo;
    Time data_since_ = kLongAgo;

    // How things stood before the present instant, however many calls its changes arrive in.
    Time instant_ = kNever;
    BusState before_;
    Time data_before_since_ = kLongAgo;

    Time rose_ = kLongAgo;
    Time fell_ = kLongAgo;
    Time control_latched_ = kLongAgo;
    Time data_latched_ = kLongAgo;
    Time reset_fell_ = kLongAgo;
    bool checking_ = false;       // E is high, and rose from a driven low rather than from floating.
    bool answer_unread_ = false;  // The firmware has not looked at the bus since the last read began.
    unsigned answering_ = 0;      // The chips that drive the data lines.
    ParallelController::Answer answer_;
    bool has_answered_ = false;
    bool has_had_write_ = false;
    std::uint64_t strobes_for_nobody_ = 0;
    std::uint64_t moves_without_enable_ = 0;

    std::array<std::uint8_t, 8> chips_by_select_;
    std::uint32_t wired_data_ = 0;
    bool has_selects_;
    Time read_hold_;
    const Part& part_;
};

}  // namespace boardless
