#include "peripherals/display/modules/display_module.hpp"

#include <fmt/core.h>
#include "peripherals/display/modules/module_bus.hpp"

namespace boardless {

class DisplayModule::ResetLine final : private PinListener {
public:
    explicit ResetLine(DisplayModule& module)
        : module_(module),
          pin_(module.reset.pin()),
          rule_(reset_rule(module.spec_)),
          checks(module, module.setup_, {&rule_, 1}) {
        pin_.net->listen(*this, pin_.mask());
        pins_changed(*pin_.net, pin_.mask(), 0);
        module.bench().wiring.watch_supply([this](Time time) { pins_changed(*pin_.net, pin_.mask(), time); });
    }

    bool floats() const { return pin_.floats(); }

private:
    void pins_changed(PortNet& /*net*/, LineMask /*changed*/, Time time) override {
        const bool is_low = !pin_.level() && !pin_.floats();
        if (!module_.bench().wiring.is_powered()) {
            was_high_ = false;
            fell_ = kLongAgo;
            return;
        }
        // An output starts low if its direction is set before its level; that is not meant as a pulse.
        if (is_low && !module_.in_reset_) {
            fell_ = was_high_ ? time : kLongAgo;
        } else if (!is_low && module_.in_reset_) {
            checks.check(0, time - fell_, time);
        }
        was_high_ = pin_.level() && !pin_.floats();
        module_.set_reset(is_low, time);
    }

    DisplayModule& module_;
    Pin pin_;
    TimingRule rule_;
    bool was_high_ = false;
    Time fell_ = kLongAgo;

public:
    TimingChecks checks;
};

DisplayModule::DisplayModule(const sc_core::sc_module_name& name, const Bench& bench, PartSetup setup,
                             const ModuleSpec* spec)
    : Part(name, bench, setup), spec_(*spec), setup_(std::move(setup)), noise_(bench.seed, id()) {
    if (spec_.busy != 0) {
        usual_work_ = setup_.duration("busy");
        slow_work_ = setup_.duration("busy_clear");
    }
    lose_power(0);
}

DisplayModule::~DisplayModule() = default;

void DisplayModule::end_of_elaboration() {
    bus_ = make_module_bus(*this);
    if (reset.is_wired()) {
        reset_line_ = std::make_unique<ResetLine>(*this);
    }
}

void DisplayModule::lose_power(Time time) {
    controller_ = spec_.make_controller(setup_, noise_);
    has_had_byte_ = false;
    last_effect_ = {};
    last_write_ = busy_since_ = time;
    busy_until_ = time + (spec_.busy == 0 || bench().listen_only ? 0 : setup_.duration("busy_at_start"));
    if (bus_) {
        bus_->restart();
    }
}

void DisplayModule::set_reset(bool held, Time time) {
    if (held && !in_reset_) {
        controller_->reset();
        bus_->restart();
        last_write_ = time;
    }
    in_reset_ = held;
}

std::vector<TimingMargin> DisplayModule::timing_margins() const {
    std::vector<TimingMargin> margins = bus_->checks.margins();
    if (reset_line_) {
        margins.push_back(reset_line_->checks.margins().front());
    }
    return margins;
}

void DisplayModule::write(bool is_data, std::uint8_t byte, Time time) {
    if (in_reset_) [[unlikely]] {
        bench().findings.report({.code = DiagnosticCode::LcdBusy, .subject = id(), .time = time, .describe = [this] {
                                     return fmt::format(
                                         "{}: a byte was ignored because reset ({}) is low; raise it first", id(),
                                         reset.pin().name());
                                 }});
        return;
    }
    if (reset_line_ && reset_line_->floats()) [[unlikely]] {
        report_floating_pin(bench().findings, id(), "reset", reset.pin(), time);
    }
    if (time < busy_until_) [[unlikely]] {
        report_busy(time);
    }
    last_effect_ = controller_->write(is_data, byte);
    if (last_effect_.fate != ModuleController::Effect::Fate::Taken) [[unlikely]] {
        report_ignored(byte, time);
    }
    has_had_byte_ = true;
    last_write_ = busy_since_ = time;
    busy_until_ = time + (last_effect_.is_slow ? slow_work_ : usual_work_);
    announce({time, 1, is_data ? BusTransfer::Kind::Data : BusTransfer::Kind::Command, byte, busy_until_});
}

void DisplayModule::finish_read(bool is_data, std::uint8_t byte, Time time) {
    if (is_data) {
        controller_->finish_data_read();
    }
    announce({time, 1, is_data ? BusTransfer::Kind::DataRead : BusTransfer::Kind::StatusRead, byte, busy_until_});
}

void DisplayModule::report_busy(Time time) const {
    const Time measured = time - busy_since_;
    const Time required = busy_until_ - busy_since_;
    const bool may_pass = !has_had_byte_ || (!last_effect_.is_slow && measured >= spec_.busy_in_practice);
    const char* work = !has_had_byte_ ? "starting up" : last_effect_.is_slow ? "clearing" : "at work on the last byte";
    const auto describe = [&] {
        const auto microseconds = [](Time duration) { return static_cast<double>(duration) / kMicrosecond; };
        return fmt::format(
            "{}: a write came while the controller was busy: it had been {} for {:.5g} us, and its data sheet asks for "
            "{:.5g} us; {}",
            id(), work, microseconds(measured), microseconds(required),
            may_pass ? "most modules keep up, but wait longer if the picture breaks"
                     : "wait longer, or slow the bus down");
    };
    bench().findings.report({.code = DiagnosticCode::LcdBusy,
                             .subject = id() + "." + work + (may_pass ? "?" : ""),
                             .time = time,
                             .describe = std::cref(describe),
                             .severity = may_pass ? Severity::Note : Severity::Warning,
                             .measured = measured,
                             .required = required});
}

// Drivers that serve several controllers send commands which some of them lack.
void DisplayModule::report_ignored(std::uint8_t command, Time time) const {
    const bool is_unknown = last_effect_.fate == ModuleController::Effect::Fate::Unknown;
    const auto describe = [&] {
        return is_unknown
                   ? fmt::format(
                         "{}: the {} has no command 0x{:02X}, and ignores it; is the driver meant for another "
                         "controller?",
                         id(), type(), command)
                   : fmt::format("{}: command 0x{:02X} ({}) is not modelled, so the picture differs from the module's",
                                 id(), command, last_effect_.meaning);
    };
    bench().findings.report({.code = is_unknown ? DiagnosticCode::LostData : DiagnosticCode::UnmodelledRegister,
                             .subject = id(),
                             .time = time,
                             .describe = std::cref(describe),
                             .severity = Severity::Note});
}

std::string DisplayModule::explain(const BusTransfer& transfer) const {
    return transfer.is_write() ? std::string(last_effect_.meaning) : "";
}

std::string DisplayModule::why_blank() const {
    if (in_reset_) {
        return fmt::format("its reset line ({}) is low; raise it", reset.pin().name());
    }
    return has_had_byte_ ? controller_->why_blank() : bus_->why_no_write();
}

}  // namespace boardless
