#pragma once

#include <span>
#include <vector>

#include "peripherals/core/part.hpp"
#include "peripherals/registers/unmodelled.hpp"

namespace boardless {

/// The byte registers of a part, behind I2C or SPI. As in a unit of the chip, the part takes the registers and fields
/// that it needs as members, gives them handlers, and declares what it leaves out.
class RegisterBank {
public:
    /// `table` must outlive it.
    RegisterBank(const Part& part, std::span<const RegisterInfo> table);

    /// Throws std::logic_error if the table lacks it.
    Register& named(std::string_view name);
    /// Null for an address that has no register.
    Register* find(unsigned address) {
        return address < words_.size() && words_[address].info != nullptr ? &words_[address] : nullptr;
    }
    /// Once, after the handlers have been set.
    void declare_unmodelled(std::optional<Field> enable, const std::vector<Unmodelled>& features);

    /// Registers without a reset value keep what they hold.
    void reset();
    // An address that has no register gives a note, and reads 0.
    void write(unsigned address, std::uint8_t byte, Time time) {
        serve({.is_write = true, .value = byte, .time = time}, address);
    }
    std::uint8_t read(unsigned address, Time time) { return serve({.time = time}, address); }

private:
    std::uint8_t serve(RegisterAccess access, unsigned address);

    const Part& part_;
    std::vector<Register> words_;  // By address.
    UnmodelledFeatures unmodelled_;
};

}  // namespace boardless
