#include "peripherals/mcu/system/plain_registers.hpp"

#include <utility>

#include "peripherals/device/peripheral_names.hpp"

namespace boardless {

PlainRegisters::PlainRegisters(const sc_core::sc_module_name& name, ChipContext& chip)
    : Peripheral(name, chip, "plain registers") {
    declare_if_present("PADCFG1");  // Its input levels make no difference here.
    for (Register& word : chip.registers.all()) {
        if (word.info == nullptr || word.owner != nullptr) {
            continue;
        }
        word.owner = this;
        if (word.info->address >= kCoreRegistersEnd) {
            word.writable = 0xFFFF;
            word.on_read = word.on_write = [this, &word, used = false](RegisterAccess& access) mutable {
                // Generated start-up code writes zeros to all that it does not use.
                const bool changes_nothing = access.is_write && ((access.value ^ word.value) & access.mask) == 0;
                if (!access.is_debug && !changes_nothing && !std::exchange(used, true)) {
                    unmodelled().report(peripheral_of(word.name()),
                                        word.name() + " and its other registers only keep what is written",
                                        access.time);
                }
                if (access.is_write) {
                    word.store(access);
                }
            };
        }
    }
}

Reason PlainRegisters::why_frozen(const Register& word, std::uint16_t mask) const {
    return word.info->address < kCoreRegistersEnd ? Peripheral::why_frozen(word, mask)
                                                  : peripheral_of(word.name()) + " is not modelled";
}

}  // namespace boardless
