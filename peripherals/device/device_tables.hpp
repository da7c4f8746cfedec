#pragma once

#include <string_view>

#include "peripherals/device/device.hpp"

namespace boardless {

/// The text of a chip's tab-separated tables.
struct DeviceTables {
    std::string_view registers;
    std::string_view vectors;
    std::string_view config;
    std::string_view pins;
};

void read_tables(const DeviceTables& tables, Device& device);

}  // namespace boardless
