#pragma once

#include "peripherals/core/part_setup.hpp"
#include "sim/session/project/toml_value.hpp"

namespace boardless {

/// The type of part that has the tables `reset` and `controls`.
inline constexpr std::string_view kRegisterTableType = "registers";

/// Checks those tables, and adds them to the settings as register_table_type() takes them. Throws InputError.
void read_register_tables(const TomlValue& part, PartSetup& setup);

}  // namespace boardless
