#pragma once

#include <algorithm>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "peripherals/device/device.hpp"
#include "peripherals/registers/register.hpp"

namespace boardless {

/// The register space of a device, as one table indexed by address.
class RegisterFile {
public:
    explicit RegisterFile(const Device& device);

    /// Any address beyond the registers is a gap.
    Register& at(std::uint16_t address) { return words_[std::min<std::size_t>(address / 2, gap_)]; }
    std::span<Register> all() { return words_; }
    /// Throws std::logic_error if the device's table lacks it.
    Register& named(std::string_view name);
    /// The field of that name in whichever register has it.
    std::optional<Field> find_field(std::string_view name);

    /// Stands for a register that this chip lacks: it has no address and no fields.
    Register& make_absent();

    /// Registers without a reset value keep what they hold, or start at 0.
    void reset(bool is_power_on);

private:
    const Device& device_;
    std::size_t gap_;
    std::vector<Register> words_;
    std::deque<Register> absent_;
};

}  // namespace boardless
