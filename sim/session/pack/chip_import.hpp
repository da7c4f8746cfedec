#pragma once

#include <filesystem>
#include <string>

#include "peripherals/device/device.hpp"
#include "sim/session/pack/vendor_files.hpp"

namespace boardless::pack {

/// A chip's two files in a pack.
struct ChipFiles {
    std::string name;  ///< As Microchip spells it, such as "PIC24FJ64GB002".
    std::filesystem::path header;
    std::filesystem::path script;
};

/// Makes the tables of a chip. Throws InputError.
Device import_chip(const ChipFiles& files);

/// The dsPIC33E, PIC24E and dsPIC33C, whose peripherals differ from those of the older families in the same ways.
inline bool is_newer_family(const Device& device) {
    return device.family.ends_with('E') || device.family.ends_with('C');
}

// The steps of import_chip(). Each adds what Microchip's files do not say.
void add_reset_values(Device& device);
void add_configuration(Device& device, const VendorHeader& header, const VendorScript& script);
void add_units(Device& device, const VendorHeader& header, const std::string& remapped_outputs);
/// Returns the chip whose data sheet the pins' functions are from. Empty if they are from none.
std::string add_pins(Device& device);

}  // namespace boardless::pack
