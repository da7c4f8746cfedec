#pragma once

#include <array>
#include <span>

#include "peripherals/core/strobes.hpp"
#include "peripherals/core/timing_checks.hpp"
#include "peripherals/display/ks0108_controller.hpp"

namespace boardless {

/// The pins of a KS0108 module: turns their changes into calls on the selected controllers, answers reads, and checks
/// the data sheet's timing. It sets no alarm, and allocates only to report a mistake.
class Ks0108Bus final : private PinListener, private LiveDriver, private StrobeTaker {
public:
    Ks0108Bus(const PartSetup& setup, Bench& bench, const Ks0108ControllerMaker& make_controller,
              const BusWatchers& watchers);

    static std::span<const TimingRule> rules();

    int chip_count() const { return static_cast<int>(chips_.size()); }
    Ks0108State state(int chip) const { return chips_.at(chip)->state(); }
    Time last_write() const { return last_write_; }
    std::vector<TimingMargin> margins() const { return checks_.margins(); }
    std::string why_blank() const;

private:
    void pins_changed(PortNet& net, LineMask changed, Time time) override;
    Time lines_read(PortNet& net, LineMask lines, Time time) override;

    // In ks0108_bursts.cpp.
    std::optional<StrobeTerms> strobe_terms(Time time) const override;
    void take_strobes(const HeldStrobes& strobes) override;
    Time routine_period() const;

    unsigned selected(BusState lines) const;
    void control_changed(BusState earlier, Time time);
    void reset_changed(BusState earlier, Time time);
    void enable_changed(BusState earlier, Time time);
    void watch_for_forgotten_enable(std::uint32_t edges, Time time);
    void begin_strobe(Time time);
    void end_strobe(Time time);
    void check_strobe(Time time);
    void write(unsigned chips, Time time);
    void finish_read(unsigned chips, Time time);
    void announce(unsigned chips, BusTransfer::Kind kind, std::uint8_t value, Time time) const;
    /// Puts the answer to a read on the data lines, or lets go of them.
    void update_output(Time time);

    // In ks0108_reports.cpp.
    void report_floating(std::uint32_t lines, Time time);
    void report_write_in_reset(Time time);
    void report_shared_read(Time time);
    void report_late_read(Time time);

    PinBus pins_;
    TimingChecks checks_;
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
    Time last_write_ = 0;
    bool checking_ = false;       // E is high, and rose from a driven low rather than from floating.
    bool answer_unread_ = false;  // The firmware has not looked at the bus since the last read began.
    unsigned answering_ = 0;      // The chips that drive the data lines.
    std::uint8_t answer_ = 0;
    bool has_had_write_ = false;
    std::uint64_t strobes_for_nobody_ = 0;
    std::uint64_t moves_without_enable_ = 0;
    std::uint64_t writes_in_a_row_ = 0;  // With no other use of the bus between them.

    LineRange data_lines_;

    std::array<std::uint8_t, 8> chips_by_select_{};
    std::vector<std::unique_ptr<Ks0108Controller>> chips_;
    Time busy_time_;
    Time read_hold_;
    bool listen_only_;
    std::string id_;
    std::string late_read_subject_;
    const BusWatchers& watchers_;
    FindingSink& findings_;
};

}  // namespace boardless
