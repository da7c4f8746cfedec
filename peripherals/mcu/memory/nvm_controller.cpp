#include "peripherals/mcu/memory/nvm_controller.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

namespace boardless {
namespace {

using Operation = NvmController::Operation;
using enum Operation::Action;
using Memory = ProgramRegion::Kind;

// The times are 168,517, 11,064 and 355 periods of the FRC.
constexpr std::array kPageOperations{
    Operation{0x42, Erase, Memory::Flash, 512, 22'865 * kMicrosecond},
    Operation{0x01, Write, Memory::Flash, 64, 1'501 * kMicrosecond},
    Operation{0x03, Write, Memory::Flash, 1, 48 * kMicrosecond},
    Operation{0x00, Write, Memory::Config, 1, 48 * kMicrosecond},
};

constexpr Time kRowTime = 2 * kMillisecond;
constexpr std::array kRowOperations{
    Operation{0x41, Erase, Memory::Flash, 32, kRowTime},  Operation{0x01, Write, Memory::Flash, 32, kRowTime},
    Operation{0x44, Erase, Memory::Eeprom, 1, kRowTime},  Operation{0x04, Write, Memory::Eeprom, 1, kRowTime},
    Operation{0x45, Erase, Memory::Eeprom, 16, kRowTime}, Operation{0x05, Write, Memory::Eeprom, 16, kRowTime},
    Operation{0x0A, Write, Memory::Eeprom, 16, kRowTime}, Operation{0x46, Erase, Memory::Eeprom, 2048, kRowTime},
    Operation{0x08, Write, Memory::Config, 1, kRowTime},
};

constexpr std::array kDoubleWordOperations{
    Operation{0x03, Erase, Memory::Flash, 1024, 20 * kMillisecond},
    Operation{0x02, Write, Memory::Flash, 128, 1'500 * kMicrosecond},
    Operation{0x01, Write, Memory::Flash, 2, 47 * kMicrosecond},
};

std::vector<Operation> operations_of(const UnitInfo& unit) {
    const std::string& variant = unit.text("variant");
    if (variant == "double-words") {
        std::vector<Operation> operations(kDoubleWordOperations.begin(), kDoubleWordOperations.end());
        operations.front().words = unit.integer("page_words", 1024);
        return operations;
    }
    const auto known = variant == "rows"    ? std::span<const Operation>(kRowOperations)
                       : variant == "pages" ? std::span<const Operation>(kPageOperations)
                                            : std::span<const Operation>();
    return {known.begin(), known.end()};
}

constexpr unsigned kOperationBits = 0x7F;

}  // namespace

NvmController::NvmController(const sc_core::sc_module_name& name, const UnitInfo& unit, ChipContext& chip,
                             InterruptController& interrupts, Supervisor& supervisor)
    : Peripheral(name, chip, "the NVM controller"),
      operations_(operations_of(unit)),
      interrupt_(interrupts.connect_if_present("NVMIF", *this)),
      supervisor_(supervisor) {
    control_.on_write = [this](RegisterAccess& access) { write_control(access); };
    key_.on_write = [this](RegisterAccess& access) { write_key(access); };
    if (unit.text("variant") == "double-words") {
        return;  // Its latches have an address of their own.
    }
    chip.program_memory.watch_latch([this](std::uint32_t address) {
        address_.value = static_cast<std::uint16_t>(address);
        upper_address_.value = static_cast<std::uint16_t>(address >> 16U);
    });
}

void NvmController::reset(Cycle /*cycle*/) {
    failed_.set(operation_ != nullptr ? 1 : 0);
    operation_ = nullptr;
    ends_.cancel();
    has_first_key_ = was_refused_ = false;
    chip().keys_accepted_at = kNever;
}

void NvmController::write_key(const RegisterAccess& access) {
    const unsigned key = access.value & access.mask & 0xFFU;
    chip().keys_accepted_at = has_first_key_ && key == 0xAA ? access.cycle : kNever;
    has_first_key_ = key == 0x55;
}

void NvmController::write_control(const RegisterAccess& access) {
    if (operation_ != nullptr) {
        if (writing_.is_in(access.value & access.mask) && chip().is_unlocked(access.cycle)) {
            report(Severity::Warning, DiagnosticCode::LostData, access.time, [&] {
                return "this write does not start, because the last is still under way; wait until " +
                       writing_.label() + " is clear";
            });
        }
        return;
    }
    control_.store(access);
    if (writing_.is_in(access.value & access.mask)) {
        was_refused_ = !enabled_ || !chip().is_unlocked(access.cycle);
        if (was_refused_) {
            failed_.set(1);
            report(Severity::Warning, DiagnosticCode::LostData, access.time, [&] { return *why_no_interrupt(0); });
        } else {
            begin(access);
        }
    }
    chip().keys_accepted_at = kNever;
}

void NvmController::begin(const RegisterAccess& access) {
    const unsigned code = control_.value & kOperationBits;
    const auto operation = std::ranges::find(operations_, code, &Operation::code);
    if (operation == operations_.end()) {
        unmodelled().report(fmt::format("NVMCON's operation 0x{:02X}", code), "nothing is erased or written",
                            access.time);
        return;
    }
    target_ = std::uint32_t{upper_address_.value} << 16U | address_.value;
    if (const ProgramRegion* whole = chip().device.memory.find_region(operation->memory);
        whole != nullptr && 2 * operation->words >= whole->end - whole->start) {
        target_ = whole->start;
    }
    operation_ = &*operation;
    writing_.set(1);
    ends_.set(access.time + operation->duration);
    if (operation->memory != Memory::Eeprom) {
        supervisor_.stall(chip().clock.first_cycle_from(ends_.due()));
    }
}

void NvmController::finish(Time time) {
    const Cycle cycle = chip().events.advance_to(time);
    const Operation& operation = *std::exchange(operation_, nullptr);
    if (const ProgramRegion* region = chip().device.memory.region_at(target_);
        region != nullptr && region->kind == operation.memory) {
        ProgramMemory& memory = chip().program_memory;
        operation.action == Erase ? memory.erase(target_, operation.words) : memory.program(target_, operation.words);
    }
    writing_.set(0);
    interrupt_.raise(cycle);
}

Reason NvmController::why_no_interrupt(int /*irq*/) const {
    if (operation_ != nullptr) {
        return std::nullopt;
    }
    return was_refused_ ? "the write was refused; set " + enabled_.label() + ", then use __builtin_write_NVM()"
                        : "nothing is being erased or written";
}

Reason NvmController::why_frozen(const Register& word, std::uint16_t mask) const {
    return &word == &control_ && writing_.is_in(mask) ? why_no_interrupt(0) : Peripheral::why_frozen(word, mask);
}

}  // namespace boardless
