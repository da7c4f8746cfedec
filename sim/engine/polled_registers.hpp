#pragma once

#include <string>
#include <vector>

#include "peripherals/device/device.hpp"
#include "peripherals/registers/register_access.hpp"

namespace boardless {

/// A loop whose registers may move this soon is not worth examining for `stuck`.
inline constexpr Cycle kShortWait = 64;

/// A loop that polls only these bits waits for an event, and any other for a peripheral.
class TimerFlags {
public:
    explicit TimerFlags(const Device& device);
    bool are_in(const RegisterAccess& read) const { return (read.mask & masks_[read.address / 2]) != 0; }

private:
    std::vector<std::uint16_t> masks_;
};

/// Such as "IFS0bits.T1IF" or "PORTD".
std::string name_bits(const Device& device, const RegisterAccess& read);
/// Appends `text` unless it is there.
void add_once(std::vector<std::string>& texts, std::string text);

// `subjects` is what a loop reads, such as "IFS0bits.T1IF and 'done'".
std::string describe_polling(const std::string& subjects);
std::string describe_silent_writer(const std::string& handler, const std::string& subject);

}  // namespace boardless
