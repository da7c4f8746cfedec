#include "sim/support/input_error.hpp"

#include "sim/support/files.hpp"

namespace boardless {
namespace {

std::string heading_of(const std::filesystem::path& file, int line) {
    return display_path(file) + (line > 0 ? ":" + std::to_string(line) : "") + ": error: ";
}

}  // namespace

InputError::InputError(const std::string& message) : InputError("boardless", 0, message) {}

InputError::InputError(const std::filesystem::path& file, int line, const std::string& message)
    : std::runtime_error(heading_of(file, line) + message), message_start_(heading_of(file, line).size()) {}

}  // namespace boardless
