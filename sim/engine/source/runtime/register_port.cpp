#include "sim/engine/source/runtime/register_port.hpp"

#include <fmt/core.h>

#include <cstring>

namespace boardless {

RegisterPort::RegisterPort(Image& image, Sequencer& sequencer, StackGuard& stack, DataSpace& space)
    : image_(image),
      sequencer_(sequencer),
      stack_(stack),
      space_(space),
      stack_limit_address_(image.device.find_register("SPLIM")->address) {
    for (std::uint16_t address = 0; address < kWorkingRegistersEnd; address += 2) {
        subscriptions_.push_back(space.watch(*this, address));
    }
    subscriptions_.push_back(space.watch(*this, stack_limit_address_));
}

std::optional<std::uint16_t> RegisterPort::own_value(std::uint16_t address) const {
    if (address < kStackPointerAddress) {
        return image_.memory[address] | image_.memory[address + 1] << 8U;
    }
    return address == stack_limit_address_   ? std::optional<std::uint16_t>(stack_.limit())
           : address == kStackPointerAddress ? std::optional(abi::top_of(sequencer_.context))
                                             : std::nullopt;
}

void RegisterPort::register_accessed(RegisterAccess& access) {
    const std::uint16_t old = own_value(access.address).value_or(0);
    const std::uint16_t word = access.is_write ? (old & ~access.mask) | (access.value & access.mask) : old;
    access.value = word;
    if (access.address == stack_limit_address_) {
        stack_.set_limit(word);
    } else if (access.address < kStackPointerAddress) {
        std::memcpy(&image_.memory[access.address], &word, sizeof word);
        sequencer_.warn(DiagnosticCode::UnmodelledRegister, "WREG", [&] {
            return fmt::format(
                "compiled C keeps nothing in WREG{}, so it only holds what is written; run the .elf to use it",
                access.address / 2);
        });
    }
}

}  // namespace boardless
