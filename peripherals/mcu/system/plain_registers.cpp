#include "peripherals/mcu/system/plain_registers.hpp"

#include <array>
#include <utility>

namespace boardless {
namespace {

constexpr std::uint16_t kCoreRegistersEnd = 0x60;

std::string peripheral_of(const Register& word) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 13> kByPrefix{{
        {"DMA", "DMA"},
        {"DSADR", "DMA"},
        {"C1", "CAN1"},
        {"C2", "CAN2"},
        {"IC", "input capture"},
        {"DCI", "the DCI"},
        {"TSCON", "the DCI"},
        {"RSCON", "the DCI"},
        {"RXBUF", "the DCI"},
        {"TXBUF", "the DCI"},
        {"NVM", "flash writing"},
        {"BSRAM", "CodeGuard"},
        {"SSRAM", "CodeGuard"},
    }};
    for (const auto& [prefix, peripheral] : kByPrefix) {
        if (word.name().starts_with(prefix)) {
            return std::string(peripheral);
        }
    }
    return word.name();
}

}  // namespace

PlainRegisters::PlainRegisters(const sc_core::sc_module_name& name, ChipContext& chip)
    : Peripheral(name, chip, "plain registers") {
    for (Register& word : chip.registers.all()) {
        if (word.info == nullptr || word.owner != nullptr) {
            continue;
        }
        word.owner = this;
        if (word.info->address < kCoreRegistersEnd) {
            continue;
        }
        word.writable = 0xFFFF;
        word.on_read = word.on_write = [this, &word, used = false](RegisterAccess& access) mutable {
            if (!std::exchange(used, true)) {
                report_unmodelled(peripheral_of(word),
                                  word.name() + " and its other registers only keep what is written", access.time);
            }
            if (access.is_write) {
                word.store(access);
            }
        };
    }
}

Reason PlainRegisters::why_frozen(const Register& word, std::uint16_t mask) const {
    return word.info->address < kCoreRegistersEnd ? Peripheral::why_frozen(word, mask)
                                                  : peripheral_of(word) + " is not modelled";
}

}  // namespace boardless
