#pragma once

#include <array>
#include <functional>

#include "peripherals/core/port_net.hpp"
#include "peripherals/mcu/base/peripheral.hpp"

namespace boardless {

/// One port: TRIS, PORT, LAT, ODC and ANSEL, and the peripherals' claims on its pins. Follows DS70286C, section 11.
class Port : public Peripheral {
public:
    /// Brings a peripheral's pins up to a cycle, and returns the next cycle at which they may move.
    using Refresh = std::function<Cycle(Cycle, Time)>;

    Port(const sc_core::sc_module_name& name, ChipContext& chip, char letter);

    PortNet& net() const { return net_; }
    /// What the chip's digital inputs see.
    LineMask inputs() const { return net_.levels() & digital_; }
    /// For a converter.
    double volts(int line) const {
        net_.facts(line).is_converted = true;
        return net_.volts(line);
    }
    bool is_analog(LineMask line) const { return ((converter_analog_ | analog_selects_.value) & line) != 0; }
    bool is_output(LineMask lines) const { return (direction_.value & lines) == 0; }
    bool is_open_drain(LineMask lines) const { return (open_drain() & lines) != 0; }
    /// The lines that a converter's PCFG bits keep analog.
    void set_analog(LineMask lines);
    /// `handler` is called when ANSEL has changed.
    void on_analog_change(std::function<void(Time)> handler) { on_analog_change_ = std::move(handler); }
    /// Takes a line from the firmware and its peripherals. `reason` names the owner, and gives the remedy.
    /// An empty one gives the line back.
    void reserve(int line, std::string reason);
    void pull_down(LineMask lines, Time time) { net_.pull_down(driver_, lines, time); }
    void pull_up(LineMask lines, Time time);

    /// A peripheral takes a line from TRIS and LAT. `refresh`, unless empty, is called before the firmware reads it.
    void claim(int line, const std::string& signal, bool is_output, bool level, const Refresh& refresh, Time time);
    /// Those who have claimed `lines` now drive the `outputs` among them. None is reserved.
    void change_claims(LineMask lines, LineMask outputs, LineMask levels, Time time);
    bool is_reserved(LineMask lines) const { return (reserved_ & lines) != 0; }
    void release(LineMask lines, Time time);
    /// Moves claimed outputs alone, at a time that may lie before a write to the port that is being handled.
    void move(LineMask lines, LineMask levels, Time time);
    /// Moves claimed outputs without telling listeners; see PortNet::drive_silently().
    void move_silently(LineMask lines, LineMask levels) {
        claimed_levels_ = (claimed_levels_ & ~lines) | (levels & lines);
        net_.drive_silently(driver_, lines, levels);
    }

    Reason why_frozen(const Register& word, std::uint16_t mask) const override;
    /// See Chip::use_of().
    std::string use_of(int line) const;
    /// Why the chip will see no edge on that line.
    Reason why_input_blocked(int line) const;
    /// The same, or that nothing is there to move it.
    Reason why_no_edge(int line) const;

private:
    void reset(Cycle cycle) override;
    LineMask open_drain() const { return open_drain_ != nullptr ? open_drain_->value : 0; }
    /// Puts `lines` on the net as the registers and the claims have them.
    void drive(LineMask lines, Time time);
    void remember_lines(const RegisterAccess& write);
    void drive_after(const RegisterAccess& write);
    void read_pins(RegisterAccess& access);
    /// A read in the cycle after a write finds the pins as they were.
    BOARDLESS_RARE void lag_behind_write(RegisterAccess& access);
    /// `copied` are the bits that the write has changed already, by copying the pins.
    void write_latch(const RegisterAccess& access, LineMask copied = 0);
    void write_other_lines(LineMask changed, const RegisterAccess& access);
    void write_pins(const RegisterAccess& access);
    Cycle refresh(LineMask lines, const RegisterAccess& access);
    // In port_reports.cpp.
    BOARDLESS_RARE void check_write_to_taken(LineMask lines, const RegisterAccess& access);
    BOARDLESS_RARE void report_changed_neighbour(LineMask lines, Time time);
    void report_early_read(LineMask lines, Time time);
    /// A warning if a part is wired to the line, and else a note.
    void report_line(DiagnosticCode code, int line, Time time, const std::function<std::string()>& describe) const;
    void check_answer_read(LineMask analog, Time time);
    void check_bit_read(const RegisterAccess& access);
    std::string analog_remedy(int line) const;

    Register& direction_;
    Register& pins_;
    Register& latch_;
    Register* open_drain_ = nullptr;
    Register& analog_selects_;
    LineMask present_;
    LineMask digital_;
    LineMask converter_analog_ = 0;
    LineMask reserved_ = 0;
    LineMask claimed_ = 0;
    LineMask claimed_outputs_ = 0;
    LineMask claimed_levels_ = 0;
    unsigned plain_outputs_ = 0;  // The lines that follow the latch both ways.
    PortNet& net_;
    PortNet::DriverId driver_;
    Cycle read_lag_;  // From a write to the first read that sees it.
    struct {
        BusState lines;
        unsigned driven = 0;
        Cycle seen_until = 0;
    } before_write_;
    struct UnsettledRead {
        LineMask lines = 0;
        Cycle cycle = 0;
    } unsettled_read_;
    LineMask unpolled_ = 0;
    std::array<const Refresh*, PortNet::kLines> refreshes_{};
    std::array<const std::string*, PortNet::kLines> signals_{};
    std::array<std::uint8_t, PortNet::kLines> writes_while_taken_{};
    std::function<void(Time)> on_analog_change_;
};

/// One pin of the chip.
struct PortPin {
    Port* port = nullptr;
    int line = 0;

    LineMask mask() const { return static_cast<LineMask>(1U << line); }
    const std::string& name() const { return port->net().line_name(line); }
    bool level() const { return (port->inputs() & mask()) != 0; }
    bool has_listener() const { return port->net().has_listener(mask()); }
    Reason why_no_edge() const { return port->why_no_edge(line); }
    bool operator==(const PortPin&) const = default;
};

}  // namespace boardless
