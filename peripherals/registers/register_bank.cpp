#include "peripherals/registers/register_bank.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace boardless {

RegisterBank::RegisterBank(const Part& part, std::span<const RegisterInfo> table)
    : part_(part), unmodelled_(part.bench().findings, part.id()) {
    for (const RegisterInfo& info : table) {
        words_.resize(std::max<std::size_t>(words_.size(), info.address + 1));
        words_[info.address].describe(info);
    }
    reset();
}

Register& RegisterBank::named(std::string_view name) {
    const auto found =
        std::ranges::find_if(words_, [&](const Register& word) { return word.info != nullptr && word.name() == name; });
    if (found == words_.end()) {
        throw std::logic_error(fmt::format("{} has no register {}", part_.id(), name));
    }
    return *found;
}

void RegisterBank::declare_unmodelled(std::optional<Field> enable, const std::vector<Unmodelled>& features) {
    unmodelled_.declare(enable, features);
    unmodelled_.watch();
}

void RegisterBank::reset() {
    for (Register& word : words_) {
        if (word.info != nullptr) {
            word.value = word.info->reset.value_or(word.value);
        }
    }
}

std::uint8_t RegisterBank::serve(RegisterAccess access, unsigned address) {
    if (Register* word = find(address)) {
        access.address = static_cast<std::uint16_t>(address);
        word->serve(access);
        return static_cast<std::uint8_t>(access.value);
    }
    const auto describe = [&] {
        return fmt::format("{}: the {} has no register 0x{:02X}; is the driver meant for another chip?", part_.id(),
                           part_.type(), address);
    };
    part_.bench().findings.report({DiagnosticCode::LostData, part_.id(), access.time, describe, Severity::Note});
    return 0;
}

}  // namespace boardless
