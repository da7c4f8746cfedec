#include "sim/support/input_error.hpp"

#include "sim/support/diagnostic_text.hpp"

namespace boardless {

InputError::InputError(const SourcePlace& place, const std::string& message)
    : std::runtime_error(format_place(place) + ": error: " + message),
      message_start_(std::string_view(what()).size() - std::string_view(message.c_str()).size()) {}

}  // namespace boardless
