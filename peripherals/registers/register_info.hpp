#pragma once

// A row of a data sheet's table of registers. All is inline, because the compiler reads chips but links no model.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace boardless {

struct RegisterField {
    std::string name;
    int lsb = 0;
    int width = 1;

    std::uint16_t mask() const { return static_cast<std::uint16_t>(((1U << width) - 1) << lsb); }
};

/// What a register is to the unit that owns it, for those who reason about code without running it.
enum class RegisterRole : std::uint8_t {
    Other,
    Core,          ///< The CPU's own state.
    CorePriority,  ///< The CPU's, and it holds interrupts off.
    InterruptFlags,
    InterruptEnables,
    Pins,  ///< A port's levels or its latch.
    TimerControl,
    TimerCount,
};

constexpr bool masks_interrupts(RegisterRole role) {
    return role == RegisterRole::CorePriority || role == RegisterRole::InterruptEnables;
}

/// Whether writing it may start a peripheral or enable an interrupt.
constexpr bool configures(RegisterRole role) {
    return role == RegisterRole::Other || role == RegisterRole::InterruptEnables || role == RegisterRole::TimerControl;
}

struct RegisterInfo {
    std::string name;
    std::uint16_t address = 0;
    std::optional<std::uint16_t> reset;  ///< Absent where the data sheet leaves it undefined.
    std::vector<RegisterField> fields;   ///< Fields that overlap are second names.
    RegisterRole role = RegisterRole::Other;
    int unit = 0;  ///< The number of the timer, or of the bank of interrupts, that its role is in.

    /// `field` may list the names that families give it, as in "LPOSCEN|SOSCEN". So may the other lookups by name.
    const RegisterField* find_field(std::string_view field) const {
        const std::size_t end = field.find('|');
        if (const auto found = std::ranges::find(fields, field.substr(0, end), &RegisterField::name);
            found != fields.end()) {
            return &*found;
        }
        return end == std::string_view::npos ? nullptr : find_field(field.substr(end + 1));
    }
};

}  // namespace boardless
