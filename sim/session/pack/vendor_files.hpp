#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "peripherals/device/device.hpp"

namespace boardless::pack {

/// What Microchip's pCHIP.h says.
struct VendorHeader {
    struct Macro {
        std::string name;
        std::uint16_t mask = 0;
    };
    struct ConfigWord {
        std::string name;
        std::vector<std::vector<Macro>> fields;  ///< The macros of each field.
    };

    std::vector<RegisterInfo> registers;  ///< Without their addresses.
    std::vector<ConfigWord> config;
    std::string remapped_outputs;  ///< Its `_RPOUT_` macros, as "U1TX=3 SDO1=7". Older headers have none.
};

/// What Microchip's pCHIP.gld says.
struct VendorScript {
    struct Region {
        std::uint32_t start = 0;
        std::uint32_t end = 0;
    };

    std::map<std::string, Region> regions;
    std::map<std::string, std::uint32_t> symbols;
    std::vector<std::string> handlers;  ///< C names, in the order of the vector table.
};

// These throw InputError, with the line that cannot be read.
VendorHeader read_vendor_header(const std::filesystem::path& file);
VendorScript read_vendor_script(const std::filesystem::path& file);

}  // namespace boardless::pack
