#pragma once

#include <string>
#include <vector>
#include "sim/session/project/project.hpp"

namespace boardless {

/// Writes compile_commands.json and what else an editor needs into the project's folder. A file of the user's is left
/// as it is. Gives a line about each file. Throws InputError.
std::vector<std::string> set_up_editor(const Project& project);

}  // namespace boardless
