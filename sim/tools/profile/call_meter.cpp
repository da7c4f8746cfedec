#include "sim/tools/profile/call_meter.hpp"

#include <algorithm>

#include "sim/support/input_error.hpp"
#include "sim/support/names.hpp"

namespace boardless {

std::vector<FunctionId> functions_named(const Program& program, const PlacedName& name) {
    std::vector<FunctionId> functions = program.find_functions(name.name);
    if (functions.empty()) {
        const std::string message =
            "the firmware has no function '" + name.name +
            (program.missing_symbols.empty()
                 ? "', or nothing refers to it" + suggest_name(name.name, program.function_names())
                 : "': " + program.missing_symbols);
        throw InputError(name.place, message);
    }
    const auto is_library = [&](FunctionId function) { return program.functions[function].is_library; };
    if (!std::ranges::all_of(functions, is_library)) {
        std::erase_if(functions, is_library);  // One of its static helpers has the same name.
    }
    return functions;
}

CallMeter::CallMeter(Cpu& cpu) : cpu_(cpu), index_of_(cpu.program().functions.size()) {
    subscriptions_.push_back(cpu_.add_observer(*this));
}

std::size_t CallMeter::watch(const PlacedName& name) {
    for (std::size_t index = 0; index < stats_.size(); ++index) {
        if (stats_[index].name == name.name) {
            return index;
        }
    }
    for (const FunctionId function : functions_named(cpu_.program(), name)) {
        index_of_[function] = stats_.size();
        subscriptions_.push_back(cpu_.watch_function(*this, function));
    }
    stats_.push_back({.name = name.name});
    tallies_.emplace_back();
    return stats_.size() - 1;
}

Cycle CallMeter::busy_cycles(std::size_t index, Cycle now) const {
    return tallies_[index].busy + (innermost() == index && now > charged_until_ ? now - charged_until_ : 0);
}

void CallMeter::charge_until(Cycle cycle) {
    if (innermost() != kInterrupt && cycle > charged_until_) {
        tallies_[innermost()].busy += cycle - charged_until_;
    }
    charged_until_ = cycle;
}

CallMeter::OpenCall CallMeter::close_innermost() {
    const OpenCall call = open_.back();
    open_.pop_back();
    if (call.index == kInterrupt) {
        --level_;
    } else {
        tallies_[call.index].open_level = call.outer_level;
    }
    return call;
}

void CallMeter::function_entered(FunctionId function, Cycle cycle) {
    charge_until(cycle);
    Tally& tally = tallies_[index_of_[function]];
    open_.push_back({index_of_[function], cycle - interrupted_, tally.open_level});
    tally.open_level = level_;
}

void CallMeter::function_left(FunctionId function, Cycle cycle) {
    const std::size_t index = index_of_[function];
    if (tallies_[index].open_level != level_) {
        return;  // It was entered before it was watched.
    }
    charge_until(cycle);
    OpenCall call = close_innermost();
    while (call.index != index) {
        call = close_innermost();
    }
    CallStats& stats = stats_[index];
    stats.last = cycle - interrupted_ - call.start;
    stats.durations.add(stats.last);
}

void CallMeter::interrupt_entered(int /*irq*/, Cycle cycle) {
    charge_until(cycle);
    open_.push_back({kInterrupt, cycle - interrupted_, level_++});
}

void CallMeter::interrupt_left(int /*irq*/, Cycle cycle) {
    charge_until(cycle);
    while (!open_.empty()) {
        if (const OpenCall call = close_innermost(); call.index == kInterrupt) {
            interrupted_ = cycle - call.start;
            return;
        }
    }
}

void CallMeter::waited(WaitKind kind, Cycle cycles, Cycle end) {
    if (kind == WaitKind::Halted || kind == WaitKind::Event) {
        charge_until(end - cycles);
        charged_until_ = end;
    }
}

void CallMeter::restarted(Cycle cycle) {
    charge_until(cycle);
    while (!open_.empty()) {
        close_innermost();
    }
}

}  // namespace boardless
