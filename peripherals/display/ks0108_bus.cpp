#include "peripherals/display/ks0108_bus.hpp"

#include <algorithm>
#include <bit>

#include "peripherals/core/wiring.hpp"
#include "peripherals/display/ks0108_signals.hpp"

namespace boardless {

using namespace ks0108;

namespace {

/// A burst costs about as much as two writes, and the commands that set an address come in twos.
constexpr unsigned kWritesBeforeBurst = 3;

constexpr std::array<TimingRule, 10> kRules{{
    {"tC", 1000 * kNanosecond, "from one fall of E to the next took", "leave more time between strobes"},
    {"tWH", 450 * kNanosecond, "E was high for", "wait longer before lowering E"},
    {"tWL", 450 * kNanosecond, "E was low for", "wait longer before raising E again"},
    {"tASU", 140 * kNanosecond, "before E rose, RS, R/W and chip select were steady for",
     "set them first, wait, then raise E"},
    {"tAH", 10 * kNanosecond, "after E fell, RS, R/W and chip select were held for", "lower E in a write of its own"},
    {"tDSU", 200 * kNanosecond, "before E fell, the data was steady for", "put the data on the bus earlier"},
    {"tDHW", 10 * kNanosecond, "after E fell, the data was held for", "lower E in a write of its own"},
    {"tD", 320 * kNanosecond, "the bus was read before it was valid: E had been high for",
     "wait longer between raising E and reading"},
    {"tRS", 1000 * kNanosecond, "reset was low for", "hold it low for longer"},
    {"busy", 8 * kMicrosecond, "a write came while the controller was busy: it had been at work for",
     "poll the busy flag (status bit 7) or wait before each write", "lcd-busy"},
}};

std::vector<Pin> wire_pins(const PartSetup& setup, Bench& bench) {
    std::vector<Pin> pins;
    for (const std::string& line : setup.pins.at("data")) {
        pins.push_back(bench.wiring.wire(line));
    }
    for (const char* name : {"rs", "rw", "e", "cs1", "cs2"}) {
        pins.push_back(bench.pin(setup, name));
    }
    pins.push_back(bench.pin(setup, "reset", "VDD"));
    if (setup.has_pin("cs3")) {
        pins.push_back(bench.pin(setup, "cs3"));
    }
    return pins;
}

bool is_in_reset(BusState lines) {
    return (lines.driven_low() & kReset) != 0;
}

int lowest(unsigned chips) {
    return std::countr_zero(chips);
}

}  // namespace

std::span<const TimingRule> Ks0108Bus::rules() {
    return kRules;
}

Ks0108Bus::Ks0108Bus(const PartSetup& setup, Bench& bench, const Ks0108ControllerMaker& make_controller,
                     const BusWatchers& watchers)
    : pins_(wire_pins(setup, bench), setup.id),
      checks_(setup, kRules, bench.findings),
      now_(pins_.state()),
      busy_time_(setup.duration("busy")),
      read_hold_(setup.duration("tDHR")),
      listen_only_(bench.listen_only),
      id_(setup.id),
      late_read_subject_(id_ + ".tDHR"),
      watchers_(watchers),
      findings_(bench.findings) {
    const std::string& select = setup.text("select");
    const int count = setup.has_pin(select == "coded" ? "cs2" : "cs3") ? 3 : 2;
    for (unsigned levels = 0; levels < chips_by_select_.size(); ++levels) {
        const unsigned chips = select == "coded" ? 1U << levels : select == "low" ? ~levels : levels;
        chips_by_select_[levels] = chips & ((1U << count) - 1);
    }
    for (int chip = 0; chip < count; ++chip) {
        chips_.push_back(
            make_controller({ks0108_power_on_state(bench.seed, id_, chip), busy_time_, setup.flag("drop_when_busy")}));
        if (is_in_reset(now_)) {
            chips_.back()->set_reset(true, 0);
        }
    }
    pins_.listen(*this);
    pins_.add_live_driver(*this, kData);
}

unsigned Ks0108Bus::selected(BusState lines) const {
    return chips_by_select_[(lines.levels() & (kCs1 | kCs2)) / kCs1 | (lines.levels() & kCs3) / (kCs3 / 4)];
}

void Ks0108Bus::pins_changed(PortNet& /*net*/, LineMask /*changed*/, Time time) {
    const BusState earlier = now_;
    if (time != instant_) {
        instant_ = time;
        before_ = earlier;
        data_before_since_ = data_since_;
    }
    now_ = pins_.state();
    const std::uint32_t changed = now_.changed_from(earlier);
    if ((changed & kData) != 0) {
        data_since_ = time;
        checks_.check(kDataHold, time - data_latched_, time);
    }
    if ((now_.floating() & kE) != 0) [[unlikely]] {
        watch_for_forgotten_enable(changed & ~(now_.floating() | earlier.floating()), time);
    }
    if ((changed & ~kData) == 0) {
        return;
    }
    if ((changed & kControl) != 0) {
        control_changed(earlier, time);
    }
    if ((changed & kE) != 0) {
        enable_changed(earlier, time);
    }
    if ((changed & kReset) != 0) [[unlikely]] {
        reset_changed(earlier, time);
    }
    update_output(time);
}

void Ks0108Bus::control_changed(BusState earlier, Time time) {
    control_since_ = time;
    writes_in_a_row_ = 0;
    // Lines that are let go, as when the MCU is reset, have not been moved by the driver.
    if ((now_.floating() & ~earlier.floating() & kControl) != 0) {
        return;
    }
    checks_.check(kHold, time - control_latched_, time);
    if (checking_ && (now_.driven_high() & kE) != 0 && (selected(earlier) | selected(now_)) != 0) {
        checks_.fail(kSetup, "RS, R/W or chip select changed while E was high, which is a setup time of", time);
    }
}

void Ks0108Bus::reset_changed(BusState earlier, Time time) {
    const bool held = is_in_reset(now_);
    if (held == is_in_reset(earlier)) {
        return;
    }
    if (held) {
        // An output starts low if its direction is set before its level; that is not meant as a pulse.
        reset_fell_ = (earlier.floating() & kReset) != 0 ? kLongAgo : time;
        last_write_ = time;
    } else if ((now_.floating() & kReset) == 0) {
        checks_.check(kResetPulse, time - reset_fell_, time);
    }
    for (const auto& chip : chips_) {
        chip->set_reset(held, time);
    }
}

void Ks0108Bus::enable_changed(BusState earlier, Time time) {
    if (((now_.floating() | earlier.floating()) & kE) != 0) [[unlikely]] {
        checking_ = false;
        answer_unread_ = false;
        rose_ = fell_ = kLongAgo;
        moves_without_enable_ = 0;
    } else if ((now_.levels() & kE) != 0) {
        begin_strobe(time);
    } else {
        end_strobe(time);
    }
}

// With E left as an input there is never a strobe to find fault with, and the panel just stays blank.
void Ks0108Bus::watch_for_forgotten_enable(std::uint32_t edges, Time time) {
    constexpr unsigned kMoreThanSettingUp = 32;
    if (edges != 0 && (now_.floating() & kControl) == 0 && selected(now_) != 0 &&
        ++moves_without_enable_ == kMoreThanSettingUp) {
        report_floating(kE, time);
    }
}

void Ks0108Bus::begin_strobe(Time time) {
    answer_unread_ = false;
    // Drivers give their lines their first levels, in any order, while they hold the module in reset.
    checking_ = !is_in_reset(before_);
    rose_ = checking_ ? time : kLongAgo;
    if (checking_ && selected(now_) != 0) {
        checks_.check(kLow, time - fell_, time);
        checks_.check(kSetup, time - control_since_, time);
    }
}

// A line that moves together with E counts with its old level, and with a hold time of zero.
void Ks0108Bus::end_strobe(Time time) {
    const unsigned chips = selected(before_);
    if (checking_) {
        check_strobe(time);
        fell_ = time;
        checking_ = false;
    }
    if (chips == 0) {
        ++strobes_for_nobody_;
    } else if ((before_.levels() & kRw) != 0) {
        finish_read(chips, time);
    } else {
        write(chips, time);
    }
}

void Ks0108Bus::check_strobe(Time time) {
    const bool writing = (before_.levels() & kRw) == 0;
    const bool any_selected = selected(before_) != 0;
    const std::uint32_t sampled = any_selected ? kControl | kReset | (writing ? kData : 0) : kSelects;
    if ((before_.floating() & sampled) != 0) [[unlikely]] {
        report_floating(before_.floating() & sampled, time);
    }
    if (!any_selected) {
        return;
    }
    checks_.check(kHigh, time - rose_, time);
    checks_.check(kCycle, time - fell_, time);
    control_latched_ = time;
    if (control_since_ == time) {
        checks_.check(kHold, 0, time);
    }
    if (writing) {
        checks_.check(kDataSetup, time - data_before_since_, time);
        data_latched_ = time;
        if (data_since_ == time) {
            checks_.check(kDataHold, 0, time);
        }
    }
}

void Ks0108Bus::write(unsigned chips, Time time) {
    const bool is_data = (before_.levels() & kRs) != 0;
    const auto byte = static_cast<std::uint8_t>(before_.levels());
    if (is_in_reset(before_) && (before_.floating() & (kData | kControl)) == 0 &&
        (is_data || Ks0108Command(byte).kind != Ks0108Command::Kind::Undefined)) [[unlikely]] {
        report_write_in_reset(time);
    }
    Time busy_until = 0;
    for (unsigned rest = chips; rest != 0; rest &= rest - 1) {
        Ks0108Controller& chip = *chips_[lowest(rest)];
        busy_until = std::max(busy_until, chip.busy_until());
        chip.write(is_data, byte, time);
    }
    if (busy_until != 0) {
        checks_.check(kBusy, time + busy_time_ - busy_until, time);
    }
    last_write_ = time;
    has_had_write_ = true;
    announce(chips, is_data ? BusTransfer::Kind::Data : BusTransfer::Kind::Command, byte, time);
    if (++writes_in_a_row_ >= kWritesBeforeBurst) {
        pins_.pins()[std::countr_zero(kE)].net->offer(*this);
    }
}

void Ks0108Bus::finish_read(unsigned chips, Time time) {
    const bool is_data = (before_.levels() & kRs) != 0;
    for (unsigned rest = chips; is_data && rest != 0; rest &= rest - 1) {
        chips_[lowest(rest)]->finish_data_read(time);
    }
    announce(chips, is_data ? BusTransfer::Kind::DataRead : BusTransfer::Kind::StatusRead,
             listen_only_ ? static_cast<std::uint8_t>(before_.levels()) : answer_, time);
}

void Ks0108Bus::announce(unsigned chips, BusTransfer::Kind kind, std::uint8_t value, Time time) const {
    for (const auto& watcher : watchers_) {
        Time busy_until = 0;
        for (unsigned rest = chips; rest != 0; rest &= rest - 1) {
            busy_until = std::max(busy_until, chips_[lowest(rest)]->busy_until());
        }
        watcher({time, chips, kind, value, busy_until});
    }
}

void Ks0108Bus::update_output(Time time) {
    const bool reading = (now_.driven_high() & (kE | kRw)) == (kE | kRw);
    const unsigned chips = reading ? selected(now_) : 0;
    if ((chips | answering_) == 0) {
        return;
    }
    if (chips != answering_ && chips != 0 && checking_) {
        answer_unread_ = true;
        if ((chips & (chips - 1)) != 0) [[unlikely]] {
            report_shared_read(time);
        }
    }
    answering_ = chips;
    if (chips != 0) {
        answer_ = kData;  // Where chips disagree the line reads low, like any line in conflict.
        for (unsigned rest = chips; rest != 0; rest &= rest - 1) {
            answer_ &= chips_[lowest(rest)]->read((now_.levels() & kRs) != 0, time);
        }
    }
    if (!listen_only_) {
        pins_.drive(chips != 0 ? kData : 0, answer_, time);
    }
}

Time Ks0108Bus::lines_read(PortNet& /*net*/, LineMask /*lines*/, Time time) {
    if (answering_ == 0) {
        // A read of the port that follows no unanswered strobe is after something else, such as a switch.
        if (!answer_unread_ || (now_.floating() & kData) == 0) {
            return kNever;
        }
        answer_unread_ = false;
        if (time - fell_ > read_hold_ && fell_ != kLongAgo) {
            report_late_read(time);
        }
        return time;
    }
    answer_unread_ = false;
    checks_.check(kReadDelay, time - rose_, time);
    Time steady_until = time - rose_ < checks_.required(kReadDelay) ? time : kNever;
    if ((now_.levels() & kRs) == 0 && (answer_ & kKs0108Busy) != 0) {
        update_output(time);
        for (unsigned rest = answering_; (answer_ & kKs0108Busy) != 0 && rest != 0; rest &= rest - 1) {
            steady_until = std::min(steady_until, chips_[lowest(rest)]->busy_until());
        }
    }
    return steady_until;
}

}  // namespace boardless
