#include "sim/support/input_error.hpp"

#include "sim/support/files.hpp"

namespace boardless {

InputError::InputError(const std::string& message) : std::runtime_error("boardless: error: " + message) {}

InputError::InputError(const std::filesystem::path& file, int line, const std::string& message)
    : std::runtime_error(display_path(file) + (line > 0 ? ":" + std::to_string(line) : "") + ": error: " + message) {}

}  // namespace boardless
