#include "sim/engine/source/runtime/register_port.hpp"

namespace boardless {

RegisterPort::RegisterPort(const Device& device, Sequencer& sequencer, StackGuard& stack, Chip& chip)
    : sequencer_(sequencer),
      stack_(stack),
      bus_("cpu_registers", chip.bus()),
      stack_pointer_address_(device.find_register("WREG15")->address),
      stack_limit_address_(device.find_register("SPLIM")->address),
      needs_more_(device.memory.ram_start / 2),
      watchers_(device.memory.ram_start / 2) {
    needs_more_[stack_pointer_address_ / 2] = 1;
    needs_more_[stack_limit_address_ / 2] = 1;
}

Subscription RegisterPort::watch(CpuObserver& observer, std::uint16_t address) {
    needs_more_.at(address / 2) = 1;
    return watchers_[address / 2].add(&observer);
}

std::optional<std::uint16_t> RegisterPort::own_value(std::uint16_t address) const {
    return address == stack_limit_address_     ? std::optional<std::uint16_t>(stack_.limit())
           : address == stack_pointer_address_ ? std::optional(abi::top_of(sequencer_.place))
                                               : std::nullopt;
}

void RegisterPort::follow_up(RegisterAccess& access) {
    if (access.address == stack_limit_address_ && access.is_write) {
        stack_.set_limit((stack_.limit() & ~access.mask) | (access.value & access.mask));
    } else if (!access.is_write) {
        access.value = own_value(access.address).value_or(access.value);
    }
    sequencer_.empty_call_log();
    watchers_[access.address / 2].tell(&CpuObserver::register_accessed, access);
    sequencer_.pause_if_requested();
}

}  // namespace boardless
