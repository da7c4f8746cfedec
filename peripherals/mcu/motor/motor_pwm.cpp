#include "peripherals/mcu/motor/motor_pwm.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace boardless {
namespace {

constexpr int kMostPairs = 4;
constexpr unsigned kFaultEnables = 0x000F;

bool has_bit_set(unsigned word, std::size_t bit) {
    return (word >> bit & 1U) != 0;
}

}  // namespace

MotorPwm::MotorPwm(const sc_core::sc_module_name& name, int unit, PinMux& pins, InterruptController& interrupts)
    : Peripheral(name, pins.chip(), "motor PWM #", unit),
      interrupt_(interrupts.connect("PWM#IF", *this)),
      fault_interrupt_(interrupts.connect("FLTA#IF", *this)),
      fault_input_(pins, numbered("FLTA#"), [this](bool /*level*/, Cycle cycle) {
          take_fault_level(cycle);
          update(cycle);
      }) {
    declare_power("PWM#MD", control_.field("PTSIDL"));
    std::vector<Register*> settings{&control_,       &count_,    &period_,     &special_event_,
                                    &pin_modes_,     &options_,  &dead_times_, &dead_time_choices_,
                                    &fault_control_, &overrides_};
    for (int number = 1; number <= kMostPairs && has_register(fmt::format("P#DC{}", number)); ++number) {
        add_pair(pins, number);
        settings.push_back(pairs_.back().duty);
    }
    for (Register* word : settings) {
        word->on_write = [this, word](RegisterAccess& access) { write(*word, access); };
    }
    count_.on_read = [this](RegisterAccess& access) {
        access.value = (count_.value & counts_down_.mask()) | count(access.cycle);
        access.steady_until = is_running_ ? access.cycle + ratio() - phase(access.cycle) % ratio() : kNever;
    };
    control_.on_read = [this](RegisterAccess& access) {
        access.steady_until = mode() == Mode::SingleEvent ? next_step_.due() : kNever;
    };
    interrupt_.add_cause(next_step_);
    fault_interrupt_.on_clear([this](Cycle cycle) { update(cycle); });
}

void MotorPwm::add_pair(PinMux& pins, int number) {
    Pair& pair = pairs_.emplace_back(Pair{.duty = &declare(fmt::format("P#DC{}", number))});
    for (const Side side : {kLow, kHigh}) {
        Output& output =
            outputs_.emplace_back(pins, fmt::format("PWM{}{}{}", unit(), side == kHigh ? 'H' : 'L', number),
                                  chip().config_field(side == kHigh ? "HPOL" : "LPOL") != 0);
        output.pin.refresh_before_read([this](Cycle /*cycle*/, Time /*time*/) { return next_step_.due(); });
        pair.outputs.at(side) = &output;
    }
}

void MotorPwm::on_special_event(std::function<bool()> is_wanted, std::function<void(Cycle)> client) {
    wants_events_ = std::move(is_wanted);
    event_client_ = std::move(client);
}

void MotorPwm::reset(Cycle cycle) {
    is_running_ = fault_is_asserted_ = is_faulted_ = false;
    phase_ = periods_ = events_ = 0;
    fault_input_.enable(false, chip().events.reached());
    for (Output& output : outputs_) {
        output.level.reset();
        output.active_from = kNever;
    }
    if (chip().config_field("PWMPIN") == 0) {
        pin_modes_.value |= pin_modes_.writable & 0x00FFU;
    }
    load_buffers(true);
    latched_overrides_ = overrides_.value;
    update(cycle);
}

void MotorPwm::halt_changed(Cycle cycle) {
    phase_ = phase(cycle);
    phase_at_ = cycle;
    is_running_ = on_ && !is_halted();
    update(cycle);
}

void MotorPwm::settle(Cycle /*cycle*/, Time /*time*/) {
    next_step_.set(next_step_.due());  // Urgent, since a listener or the ADC may join before then.
}

unsigned MotorPwm::count(Cycle cycle) const {
    const auto counted = static_cast<unsigned>(std::min<Cycle>(phase(cycle) / ratio(), latched_period_));
    return counts_down_ ? latched_period_ - counted : counted;
}

void MotorPwm::write(Register& word, const RegisterAccess& access) {
    const Cycle cycle = access.cycle;
    count_.value = (count_.value & counts_down_.mask()) | count(cycle);
    phase_ = phase(cycle);
    phase_at_ = cycle;
    word.store(access);
    if (!is_running_ || (updates_at_once_ && &word != &period_)) {
        load_buffers(!is_running_);
    }
    if (&word == &control_ || &word == &count_) {
        // Either write clears the prescaler and the postscaler.
        counts_down_.set(counts_down_ && mode() >= Mode::UpDown ? 1 : 0);
        const unsigned counted = std::min<unsigned>(count_.value & ~counts_down_.mask(), latched_period_);
        phase_ = (counts_down_ ? latched_period_ - counted : counted) * ratio();
        periods_ = 0;
        is_running_ = on_ && !is_halted();
    } else if (&word == &special_event_) {
        events_ = 0;
    } else if (&word == &fault_control_) {
        fault_input_.enable((word.value & kFaultEnables) != 0, access.time);
        take_fault_level(cycle);
        if (const Reason unrouted = fault_input_.signal().why_unrouted(); unrouted && fault_is_asserted_) {
            report(Severity::Note, DiagnosticCode::UnroutedSignal, access.time,
                   [&] { return title() + " sees a fault, because " + *unrouted; });
        }
    }
    if (!overrides_wait_ || !is_running_) {
        latched_overrides_ = overrides_.value;
    }
    update(cycle);
}

// A fault pin that floats has its pull-up on the real board.
void MotorPwm::take_fault_level(Cycle cycle) {
    const PinSignal& pin = fault_input_.signal();
    fault_is_asserted_ =
        (fault_control_.value & kFaultEnables) != 0 && !fault_input_.level() && !(pin.pin() && pin.floats());
    if (fault_is_asserted_) {
        is_faulted_ = true;
        fault_interrupt_.raise(cycle);
    }
}

void MotorPwm::end_fault_if_over() {
    is_faulted_ &= fault_is_asserted_ || (!fault_is_brief_ && fault_interrupt_.is_set());
}

void MotorPwm::load_buffers(bool with_period) {
    if (holds_updates_ && !updates_at_once_) {
        return;
    }
    latched_period_ = with_period ? period_.value : latched_period_;
    for (Pair& pair : pairs_) {
        pair.latched_duty = pair.duty->value;
    }
}

void MotorPwm::step(Cycle cycle) {
    if (is_running_ && phase(cycle) >= sweep_cycles()) {
        end_sweep(cycle);
    }
    if (is_running_ && phase(cycle) == special_event_phase() && ++events_ > event_postscaler_.get()) {
        events_ = 0;
        if (wants_events_()) {
            event_client_(cycle);
        }
    }
    update(cycle);
}

void MotorPwm::end_sweep(Cycle cycle) {
    phase_ = 0;
    phase_at_ = cycle;
    counts_down_.set(mode() >= Mode::UpDown && !counts_down_ ? 1 : 0);
    latched_overrides_ = overrides_.value;
    end_fault_if_over();
    if (counts_down_ && mode() != Mode::DoubleUpdate) {
        return;
    }
    load_buffers(!counts_down_);
    if (mode() == Mode::SingleEvent) {
        on_.set(0);
        is_running_ = false;
    }
    if (mode() == Mode::SingleEvent || mode() == Mode::DoubleUpdate || ++periods_ > postscaler_.get()) {
        periods_ = 0;
        interrupt_.raise(cycle);
    }
}

Cycle MotorPwm::edge_phase(const Pair& pair) const {
    const Cycle width = std::min(pair.latched_duty * ratio() / 2, sweep_cycles());
    return counts_down_ ? sweep_cycles() - width : width;
}

Cycle MotorPwm::special_event_phase() const {
    const unsigned at = event_count_.get();
    if (at > latched_period_ || (mode() >= Mode::UpDown && event_is_down_.get() != counts_down_.get())) {
        return kNever;
    }
    return (counts_down_ ? latched_period_ - at : at) * ratio();
}

// Unit A has the low byte of PxDTCON1 and unit B the high one: six bits of count, and two of prescaler.
Cycle MotorPwm::dead_cycles(std::size_t pair, Side side) const {
    const unsigned setting = dead_times_.value >> (has_bit_set(dead_time_choices_.value, 2 * pair + side) ? 8U : 0U);
    return Cycle{setting & 0x3FU} << (setting >> 6U & 3U);
}

Cycle MotorPwm::update_pair(std::size_t index, Cycle cycle) {
    const Pair& pair = pairs_[index];
    const bool is_complementary = !has_bit_set(pin_modes_.value, 8 + index);
    const Cycle edge = edge_phase(pair);
    const bool is_before_edge = phase(cycle) < edge;
    const bool is_on = is_before_edge != static_cast<bool>(counts_down_);
    const auto is_wanted = [&](Side side) {
        if (!has_bit_set(latched_overrides_, 8 + 2 * index + side)) {
            return has_bit_set(latched_overrides_, 2 * index + side);
        }
        return on_ && is_on != (is_complementary && side == kLow);
    };
    const auto is_forced = [&](Side side) { return has_bit_set(fault_control_.value, 8 + 2 * index + side); };
    // The high side has its way where both sides of a complementary pair are asked for.
    const auto only_one = [&](auto asks, Side side) {
        return asks(side) && !(is_complementary && side == kLow && asks(kHigh));
    };

    Cycle next = is_running_ && is_before_edge ? cycle + edge - phase(cycle) : kNever;
    for (const Side side : {kLow, kHigh}) {
        Output& output = *pair.outputs.at(side);
        output.active_from =
            only_one(is_wanted, side)
                ? std::min(output.active_from, cycle + (is_complementary ? dead_cycles(index, side) : 0))
                : kNever;
        next = output.active_from > cycle ? std::min(next, output.active_from) : next;
        const bool is_active = is_faulted_ && has_bit_set(fault_control_.value, index) ? only_one(is_forced, side)
                                                                                       : output.active_from <= cycle;
        const std::optional<bool> level = has_bit_set(pin_modes_.value, std::size_t{4} * side + index)
                                              ? std::optional(is_active == output.is_active_high)
                                              : std::nullopt;
        if (std::exchange(output.level, level) != level) {
            level ? output.pin.drive(*level, chip().time_in(cycle)) : output.pin.release(chip().time_in(cycle));
        }
    }
    return next;
}

void MotorPwm::update(Cycle cycle) {
    if (!on_) {
        end_fault_if_over();
    }
    Cycle next = kNever;
    for (std::size_t index = 0; index < pairs_.size(); ++index) {
        next = std::min(next, update_pair(index, cycle));
    }
    if (is_running_) {
        const Cycle now = phase(cycle);
        const Cycle event = special_event_phase();
        next = std::min(next, cycle + std::max(std::min(event > now ? event : kNever, sweep_cycles()), now + 1) - now);
    }
    const bool is_watched = std::ranges::any_of(
        outputs_, [](const Output& output) { return output.level.has_value() && output.pin.has_listener(); });
    next_step_.set(is_halted() ? kNever : next, is_watched || interrupt_.is_awaited() || wants_events_());
}

Reason MotorPwm::why_stopped() const {
    return why_unpowered() ? why_unpowered() : on_ && is_halted() ? "Idle or Sleep stops " + title() : why_off(on_);
}

Reason MotorPwm::why_no_interrupt(int irq) const {
    if (irq != fault_interrupt_.irq()) {
        return why_stopped();
    }
    return (fault_control_.value & kFaultEnables) == 0
               ? "no pair of outputs follows the fault pin; set a FAEN bit of " + fault_control_.name()
               : fault_input_.signal().why_no_edge();
}

Reason MotorPwm::why_frozen(const Register& word, std::uint16_t mask) const {
    const bool moves = &word == &count_ || (&word == &control_ && on_.is_in(mask) && mode() == Mode::SingleEvent);
    return moves ? why_stopped() : Peripheral::why_frozen(word, mask);
}

}  // namespace boardless
