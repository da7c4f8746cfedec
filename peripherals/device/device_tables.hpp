#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "peripherals/device/device.hpp"

namespace boardless {

inline constexpr std::array kTableNames{"chip", "memory", "units", "registers", "vectors", "config", "pins"};

/// The text of a chip's tab-separated tables, in the order of kTableNames.
using DeviceTables = std::array<std::string, kTableNames.size()>;
using DeviceTableViews = std::array<std::string_view, kTableNames.size()>;

using TableRow = std::vector<std::string>;

/// "-" is the empty list.
TableRow split_list(std::string_view text, char separator);
/// The rows after the comments and the heading.
std::vector<TableRow> rows_of(std::string_view table);

/// The chips that share the tables of which this is the first.
std::vector<std::string> names_in(std::string_view chip_table);
/// The row of cores.tsv with that name.
CoreInfo read_core(std::string_view name);
void assign_register_roles(Device& device);
Device read_device(const std::string& name, const DeviceTableViews& tables);
DeviceTables write_device(const Device& device);

/// Lets find_device() find a chip that is not built in. It takes the place of an earlier one of that name.
const Device& add_device(const DeviceTables& tables);

}  // namespace boardless
