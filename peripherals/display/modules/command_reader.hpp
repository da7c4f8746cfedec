#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "peripherals/core/display.hpp"
#include "peripherals/core/finding.hpp"

namespace boardless {

/// What a byte has led to in a display controller.
struct ByteEffect {
    enum class Kind : std::uint8_t {
        Usual,
        // These two take `busy_clear`, not `busy`.
        Clear,
        Home,
        // Commands have to wait after these two.
        Reset,
        Wake,
        Unknown,     ///< The controller has no such command.
        Unmodelled,  ///< See CommandSpec::unmodelled.
        Mistake,     ///< See ModuleController::last_mistake().
        Animate,     ///< The picture begins to move by itself.
    };

    Cell cell = kNoCell;  ///< That it has written.
    Kind kind = Kind::Usual;
    bool is_parameter = false;
    bool has_reply = false;  ///< On the serial bus.
};

/// One row of a data sheet's table of commands.
struct CommandSpec {
    /// What the command does on a module but not here. Settings of the supply, contrast and gamma do not count.
    struct Unmodelled {
        std::string_view feature;  ///< Such as "scrolling". Empty if there is none.
        /// Given the command's last byte, which is its last parameter if it has any.
        bool (*is_used)(unsigned byte) = [](unsigned /*byte*/) { return true; };
        Severity severity = Severity::Warning;  ///< A note is for what the usual glass does not show.
    };

    std::uint8_t first = 0;
    std::uint8_t last = 0;
    unsigned parameters = 0;
    std::string_view meaning;
    Unmodelled unmodelled;
};

// For Unmodelled::is_used.
template <unsigned kMask>
constexpr bool has_any_of(unsigned byte) {
    return (byte & kMask) != 0;
}
template <unsigned kMask, unsigned kValue>
constexpr bool has_field(unsigned byte) {
    return (byte & kMask) == kValue;
}

/// Gathers a command and the parameters that follow it.
class CommandReader {
public:
    bool wants_parameter() const { return spec_ != nullptr && count_ < spec_->parameters; }
    /// Whether the last byte has completed a known command.
    bool is_complete() const { return spec_ != nullptr && count_ == spec_->parameters; }

    /// The first row that matches counts.
    ByteEffect begin(std::span<const CommandSpec> table, std::uint8_t byte) {
        const auto found = std::ranges::find_if(
            table, [&](const CommandSpec& spec) { return byte >= spec.first && byte <= spec.last; });
        spec_ = found != table.end() ? &*found : nullptr;
        byte_ = byte;
        count_ = 0;
        return {.kind = spec_ != nullptr ? judge(byte) : ByteEffect::Kind::Unknown};
    }

    ByteEffect add_parameter(std::uint8_t byte) {
        parameters_[std::min<std::size_t>(count_++, parameters_.size() - 1)] = byte;
        return {.kind = judge(byte), .is_parameter = true};
    }

    /// For a controller that takes its parameters as commands.
    ByteEffect take(std::span<const CommandSpec> table, std::uint8_t byte) {
        return wants_parameter() ? add_parameter(byte) : begin(table, byte);
    }

    /// Null for a command that is not in the table.
    const CommandSpec* spec() const { return spec_; }
    std::uint8_t byte() const { return byte_; }
    /// The first byte of the command's range, and how far into that range it is.
    unsigned command() const { return spec_ != nullptr ? spec_->first : 0; }
    int operand() const { return byte_ - spec_->first; }
    unsigned parameter_count() const { return count_; }
    int parameter(std::size_t index = 0) const { return parameters_.at(index); }

private:
    ByteEffect::Kind judge(std::uint8_t byte) const {
        const bool is_unmodelled =
            !spec_->unmodelled.feature.empty() && is_complete() && spec_->unmodelled.is_used(byte);
        return is_unmodelled ? ByteEffect::Kind::Unmodelled : ByteEffect::Kind::Usual;
    }

    const CommandSpec* spec_ = nullptr;
    std::uint8_t byte_ = 0;
    unsigned count_ = 0;
    std::array<std::uint8_t, 8> parameters_{};
};

}  // namespace boardless
