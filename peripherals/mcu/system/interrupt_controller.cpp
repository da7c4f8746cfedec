#include "peripherals/mcu/system/interrupt_controller.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <bit>
#include <stdexcept>

namespace boardless {
namespace {

constexpr int kLinesPerPriorityWord = 4;
constexpr int kFirstVectorNumber = 8;
constexpr unsigned kHoldCountMask = 0x3FFF;

}  // namespace

void InterruptLine::set_channel(int number, std::function<void(Cycle)> channel, Cycle cycle) {
    std::erase_if(channels_, [&](const Channel& known) { return known.first == number; });
    if (!channel) {
        return;
    }
    channels_.emplace(std::ranges::upper_bound(channels_, number, {}, &Channel::first), number, std::move(channel));
    if (on_clear_) {
        on_clear_(cycle);
    }
    controller_.chip().events.make_urgent();
}

void InterruptLine::raise(Cycle cycle) {
    for (const auto& [number, channel] : channels_) {
        channel(cycle);
    }
    if (!flag_) {
        flag_.set(1);
        requesting_since_ = cycle;
        if (enable_) {
            controller_.update(cycle);
        }
    }
}

void InterruptLine::add_cause(const Event& event) {
    if (flag_.is_present()) {
        controller_.banks_[irq_ / kInterruptsPerBank].flags_with_causes |= flag_.mask();
        causes_.push_back(&event);
    }
}

InterruptController::InterruptController(const sc_core::sc_module_name& name, ChipContext& chip)
    : Peripheral(name, chip, "the interrupt controller") {
    for (const VectorInfo& vector : chip.device.vectors) {
        if (vector.irq >= 0) {
            declare_line(vector);
        } else if (vector.flag_register == control1_.name()) {
            traps_.push_back({vector.irq, vector.trap_level, control1_.field(vector.flag.name)});
            trap_flags_ |= vector.flag.mask();
        }
    }
    declare_core_registers();
    for (unsigned set = chip.device.core.alternate_register_sets; set > 0; --set) {
        const std::string setting = "CTXT" + std::to_string(set);
        if (chip.device.find_setting(setting) != nullptr && chip.config_field(setting) < kTopPriority) {
            handlers_set_.at(chip.config_field(setting) + 1) = set;
        }
    }
    unmodelled().declare({}, {{"the software trap", {control2_.field_if_present("SWTRAP")}, "no handler runs"}});
    // The CPU reads these enables, and names these causes to raise_trap().
    control1_.pass_over({"OVATE", "OVBTE", "COVTE", "OVAERR", "OVBERR", "COVAERR", "COVBERR", "SFTACERR", "DIV0ERR"});
    last_taken_.pass_over({"CPUIRQ", "IRQCPU", "IRQTOCPU", "IRQtoCPU"});
    unmodelled().declare({}, {{"the number of a request that is still waiting",
                               {last_taken_.field_if_present("VHOLD"), last_taken_.field_if_present("TMODE")},
                               "INTTREG shows the interrupt that was taken last"}});
    if (chip.config_choice("AIVTDIS") == "OFF") {
        alternate_table_ = no_bit_;
    } else if (chip.device.memory.alternate_vectors == 0) {
        unmodelled().declare({}, {{"the vector table of a boot segment",
                                   {alternate_table_},
                                   "a linked program's handlers come from the first table",
                                   nullptr,
                                   Severity::Note}});
    }
}

void InterruptController::declare_line(const VectorInfo& vector) {
    const std::size_t bank = vector.irq / kInterruptsPerBank;
    while (banks_.size() <= bank) {
        const std::size_t index = banks_.size();
        const Bank& added = banks_.emplace_back(Bank{&declare_if_present("IFS" + std::to_string(index)),
                                                     &declare_if_present("IEC" + std::to_string(index))});
        added.flags->on_read = [this, index](RegisterAccess& access) { read_flags(index, access); };
        added.flags->on_write = [this, index](RegisterAccess& access) { write_flags(index, access); };
        added.enables->on_write = [this, index](RegisterAccess& access) { write_enables(index, access); };
    }
    Register& priorities = declare("IPC" + std::to_string(vector.irq / kLinesPerPriorityWord)).take_all();
    priorities.on_write = [this, &priorities, first = vector.irq / kLinesPerPriorityWord * kLinesPerPriorityWord](
                              RegisterAccess& access) { write_priorities(priorities, first, access); };

    lines_.resize(banks_.size() * kInterruptsPerBank);
    lines_[vector.irq] = std::make_unique<InterruptLine>(*this, vector.irq, Field(*banks_[bank].flags, vector.flag),
                                                         Field(*banks_[bank].enables, vector.enable),
                                                         Field(priorities, vector.priority));
}

void InterruptController::declare_core_registers() {
    for (Register* word : {&status_, &core_control_}) {
        word->on_write = [this, word](RegisterAccess& access) {
            const int previous = level();
            RegisterAccess allowed = access;
            if (word == &status_ && nesting_disabled_) {
                allowed.mask &= ~level_.mask();
            }
            word->store(allowed);
            level_changed(previous, access.cycle);
        };
    }
    control1_.on_write = [this](RegisterAccess& access) { write_traps(access); };
    control2_.on_write = [this](RegisterAccess& access) {
        if (all_enabled_.is_in(control2_.store(access))) {
            level_changed(kTopPriority, access.cycle);
        }
    };
    control2_.on_read = [this](RegisterAccess& access) { read_hold(access, false); };
    hold_count_.on_read = [this](RegisterAccess& access) { read_hold(access, true); };
    hold_count_.on_write = [this](RegisterAccess& access) {
        if (access.cycle < hold_end_) {
            hold_count_.value = static_cast<std::uint16_t>(hold_end_ - access.cycle);
            hold_count_.store(access);
            hold(hold_count_.value, access.cycle);
        }
    };
}

InterruptLine& InterruptController::connect_if_present(std::string_view flag, const Peripheral& source) {
    const std::vector<std::string> names = source.spellings(flag);
    for (const VectorInfo& vector : chip().device.vectors) {
        if (vector.irq >= 0 && std::ranges::find(names, vector.flag.name) != names.end()) {
            lines_[vector.irq]->source_ = &source;
            return *lines_[vector.irq];
        }
    }
    return absent_line_;
}

InterruptLine& InterruptController::connect(std::string_view flag, const Peripheral& source) {
    InterruptLine& line = connect_if_present(flag, source);
    if (&line == &absent_line_) {
        throw std::logic_error(chip().device.name + " has no interrupt flag " + source.spellings(flag).front());
    }
    return line;
}

void InterruptController::reset(Cycle cycle) {
    poll_ = {};
    enabled_banks_ = 0;
    interrupted_set_ = {};
    hold_end_ = cycle;
    update(cycle);
}

// On the chip the instruction that runs as the flag rises can still see it. Whether that is the loop's read is a matter
// of one cycle, which the manuals do not settle. Firmware that depends on it is out there, so the read is let see it.
void InterruptController::poll_enabled_flag(const InterruptLine& line, RegisterAccess& access) {
    constexpr Cycle kLongestPass = 24;
    const bool is_next_pass =
        poll_.line == &line && poll_.level == level() && access.cycle - poll_.last_read <= kLongestPass;
    if (is_next_pass && poll_.was_taken) {
        access.value |= access.mask;
        access.steady_until = access.cycle;
        report(Severity::Warning, DiagnosticCode::Race, access.time, [&] {
            return fmt::format(
                "this loop waits on {}, which the interrupt's handler clears. It ends only if its read falls in the "
                "one cycle before the handler, as is assumed here; clear {}, or wait on a variable that the handler "
                "sets",
                line.flag_.label(), line.enable_.label());
        });
        poll_ = {};
    } else if (static_cast<int>(line.priority_.get()) > level()) {
        poll_ = {&line, level(), access.cycle, is_next_pass || (poll_.line == &line && poll_.is_tight)};
    }
}

void InterruptController::read_flags(std::size_t bank, RegisterAccess& access) {
    if (!access.is_debug && !access.is_one_bit()) {
        banks_[bank].last_read = access.cycle;
    }
    if ((access.mask & banks_[bank].enables->value & ~access.value) != 0 && access.is_one_bit() && !access.is_debug) {
        for_lines(bank, access.mask, [&](const InterruptLine& line) { poll_enabled_flag(line, access); });
    }
    for_lines(bank, banks_[bank].flags_with_causes & access.mask & ~access.value, [&](const InterruptLine& line) {
        for (const Event* cause : line.causes_) {
            access.steady_until = std::min(access.steady_until, cause->due());
        }
    });
}

void InterruptController::write_flags(std::size_t bank, RegisterAccess& access) {
    const std::uint16_t changed = banks_[bank].flags->store(access);
    if (const std::uint16_t wiped = changed & ~access.value & banks_[bank].enables->value;
        wiped != 0 && !access.is_one_bit()) {
        check_wiped_requests(bank, wiped, access);
    }
    for_lines(bank, changed, [&](InterruptLine& line) {
        line.requesting_since_ = access.cycle;
        line.times_taken_ = 0;
        if (!line.is_set() && line.on_clear_) {
            line.on_clear_(access.cycle);
        }
    });
    if ((changed & banks_[bank].enables->value) != 0) {
        update(access.cycle);
    }
}

void InterruptController::write_enables(std::size_t bank, RegisterAccess& access) {
    const std::uint16_t changed = banks_[bank].enables->store(access);
    enabled_banks_ = (enabled_banks_ & ~(1U << bank)) | (banks_[bank].enables->value != 0 ? 1U << bank : 0);
    for_lines(bank, changed, [&](InterruptLine& line) {
        line.requesting_since_ = access.cycle;
        line.times_taken_ = 0;
    });
    if ((changed & access.value) != 0) {
        chip().events.make_urgent();
    }
    update(access.cycle);
}

void InterruptController::write_priorities(Register& word, int first_irq, RegisterAccess& access) {
    const std::uint16_t changed = word.store(access);
    for (int irq = first_irq; irq < first_irq + kLinesPerPriorityWord; ++irq) {
        if (lines_[irq] && lines_[irq]->priority_.is_in(changed)) {
            lines_[irq]->requesting_since_ = access.cycle;
        }
    }
    update(access.cycle);
}

void InterruptController::write_traps(RegisterAccess& access) {
    const std::uint16_t changed = control1_.store(access);
    for (TrapLine& trap : traps_) {
        if (trap.flag.is_in(changed)) {
            trap.requesting_since = access.cycle;
        }
    }
    update(access.cycle);
}

void InterruptController::raise_trap(Trap trap, Cycle cycle, std::string_view cause) {
    for (TrapLine& line : traps_) {
        if (line.irq == vector_of(trap, chip().device).irq) {
            line.flag.set(1);
            line.requesting_since = cycle;
        }
    }
    if (const RegisterField* flag = control1_.info->find_field(cause)) {
        control1_.value |= flag->mask();
    }
    update(cycle);
}

void InterruptController::hold(unsigned count, Cycle cycle) {
    hold_end_ = cycle + (count & kHoldCountMask);
    update(cycle);
}

void InterruptController::read_hold(RegisterAccess& access, bool as_count) const {
    const bool holding = access.cycle < hold_end_;
    if (as_count) {
        access.value = holding ? static_cast<std::uint16_t>(hold_end_ - access.cycle) : 0;
    } else if (holding) {
        access.value |= holding_.mask();
    }
    if (holding) {
        access.steady_until = as_count ? access.cycle + 1 : hold_end_;
    }
}

void InterruptController::set_level(int level, Cycle cycle) {
    const int previous = this->level();
    level_.set(level);
    trap_level_bit_.set(level >> 3);
    poll_.last_read = poll_.was_taken ? cycle : poll_.last_read;
    level_changed(previous, cycle);
}

void InterruptController::return_to(int level, Cycle cycle) {
    register_set_.set(interrupted_set_[level]);
    set_level(level, cycle);
}

void InterruptController::select_register_set(unsigned set) {
    if (set <= chip().device.core.alternate_register_sets) {
        register_set_.set(set);
        selected_register_set_.set(set);
    }
}

void InterruptController::level_changed(int previous, Cycle cycle) {
    for (int priority = level() + 1; priority <= previous; ++priority) {
        above_level_since_[priority] = cycle;
    }
    update(cycle);
}

void InterruptController::update(Cycle cycle) {
    Request best{0, 0, 0};
    for (unsigned rest = enabled_banks_; rest != 0; rest &= rest - 1) {
        const std::size_t bank = std::countr_zero(rest);
        for_lines(bank, banks_[bank].flags->value & banks_[bank].enables->value, [&](const InterruptLine& line) {
            if (const int priority = static_cast<int>(line.priority_.get()); priority > best.level) {
                best = {line.irq_, priority, line.requesting_since_};
            }
        });
    }
    would_wake_ = best.level > 0;
    if (all_enabled_.is_present() && !all_enabled_) {
        best = {0, 0, 0};
    }
    if ((control1_.value & trap_flags_) != 0) {
        for (const TrapLine& trap : traps_) {
            if (trap.flag && trap.level > best.level) {
                best = {trap.irq, trap.level, trap.requesting_since};
            }
        }
    }
    const bool allowed = best.level > level();
    best.since = std::max({best.since, above_level_since_[best.level], best.level < kTopPriority ? hold_end_ : 0});
    const bool held = allowed && best.level < kTopPriority && cycle < hold_end_;
    hold_ends_.set(held ? hold_end_ : kNever);
    request_ = allowed && !held ? std::optional(best) : std::nullopt;
    would_wake_ |= best.level > 0;
    on_change_(cycle);
}

std::optional<InterruptEntry> InterruptController::take(Cycle cycle) {
    if (!request_) {
        return std::nullopt;
    }
    const Request request = *request_;
    const InterruptEntry entry{request.irq, static_cast<bool>(alternate_table_), level(), request.since,
                               request.irq >= 0 ? lines_[request.irq]->times_taken_++ : 0};
    last_vector_.set(request.irq >= 0 ? request.irq : request.irq + kFirstVectorNumber);
    last_level_.set(request.level);
    interrupted_set_[entry.previous_level] = register_set_.get();
    if (handlers_set_[request.level] != 0) {
        register_set_.set(handlers_set_[request.level]);
    }
    poll_.was_taken |= poll_.is_tight && poll_.line->irq_ == request.irq;
    set_level(nesting_disabled_ ? std::max(request.level, kTopPriority) : request.level, cycle);
    return entry;
}

}  // namespace boardless
