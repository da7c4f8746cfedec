#pragma once

#include <array>
#include <vector>

#include <optional>
#include "peripherals/mcu/chip.hpp"
#include "sim/engine/register_initiator.hpp"
#include "sim/engine/source/runtime/sequencer.hpp"
#include "sim/engine/source/runtime/stack_guard.hpp"

namespace boardless {

/// Compiled code's accesses to registers.
class RegisterPort {
public:
    RegisterPort(const Device& device, Sequencer& sequencer, StackGuard& stack, Chip& chip);

    [[gnu::always_inline]] std::uint16_t read(std::uint16_t address, std::uint16_t mask) {
        sequencer_.checkpoint_if_due();
        RegisterAccess& access = recent_reads_[reads_++ % recent_reads_.size()];
        access.address = address;
        access.mask = mask;
        transport(access);
        return access.value;
    }

    [[gnu::always_inline]] void write(std::uint16_t address, std::uint16_t mask, std::uint16_t value) {
        sequencer_.checkpoint_if_due();
        write_at_once(address, mask, value);
        sequencer_.checkpoint_if_due();
    }

    /// With no interrupt before or after, for an unlock sequence. Alarms must have rung.
    [[gnu::always_inline]] void write_at_once(std::uint16_t address, std::uint16_t mask, std::uint16_t value) {
        RegisterAccess access{.is_write = true, .address = address, .mask = mask, .value = value};
        transport(access);
    }

    static constexpr std::size_t kRememberedReads = 16;
    /// Age 0 is the last.
    const RegisterAccess& recent_read(std::size_t age) const {
        return recent_reads_[(reads_ - 1 - age) % kRememberedReads];
    }

    /// Nothing unless the CPU keeps that register itself.
    std::optional<std::uint16_t> own_value(std::uint16_t address) const;

    /// Changes nothing.
    std::uint16_t peek(std::uint16_t address) {
        RegisterAccess access{.address = address, .cycle = sequencer_.cycle};
        bus_.peek(access);
        return access.value;
    }

    bool is_watched(std::uint16_t address) const { return needs_more_[address / 2] != 0; }
    Subscription watch(CpuObserver& observer, std::uint16_t address);

private:
    [[gnu::always_inline]] void transport(RegisterAccess& access) {
        access.cycle = sequencer_.cycle;
        access.time = sequencer_.time();
        bus_.transport(access);
        if (needs_more_[access.address / 2] != 0) [[unlikely]] {
            follow_up(access);
        }
    }
    void follow_up(RegisterAccess& access);

    Sequencer& sequencer_;
    StackGuard& stack_;
    RegisterInitiator bus_;
    std::uint16_t stack_pointer_address_;
    std::uint16_t stack_limit_address_;
    // By address / 2.
    std::vector<std::uint8_t> needs_more_;
    std::vector<ObserverList> watchers_;
    std::array<RegisterAccess, kRememberedReads> recent_reads_;
    std::size_t reads_ = 0;
};

}  // namespace boardless
