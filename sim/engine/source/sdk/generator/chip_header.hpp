#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "peripherals/device/device.hpp"

namespace boardless {

/// The texts of a chip's xc.h and of the headers that the legacy library includes, by file name.
using ChipHeaders = std::map<std::string, std::string>;

ChipHeaders chip_headers_of(const Device& device);
/// The value of a macro such as _T1CON_TON_MASK. The front end asks for these one by one, in place of field_macros.h.
std::optional<std::string> find_field_macro(const Device& device, std::string_view name);

/// For a plain Clang: the same headers, and field_macros.h.
void write_chip_headers(const std::filesystem::path& folder, const Device& device);

}  // namespace boardless
