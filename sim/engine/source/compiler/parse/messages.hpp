#pragma once

#include <string>
#include <vector>

#include "peripherals/core/source_place.hpp"

namespace boardless::compiler {

struct Message {
    enum class Severity { Note, Warning, Error };
    Severity severity = Severity::Warning;
    SourcePlace place;
    std::string text;
    std::vector<Message> notes;
    bool is_about_program = false;  ///< It is given at the first place only.

    bool is_error() const { return severity == Severity::Error; }
};

using Messages = std::vector<Message>;

inline Message warning_at(SourcePlace place, std::string text) {
    return {.place = std::move(place), .text = std::move(text)};
}

/// One line each, and no message twice. Paths are absolute, as the text is cached with the module.
std::string print_warnings(const Messages& messages);
/// The errors, each with its line of source and its notes.
std::string print_errors(const Messages& messages);

}  // namespace boardless::compiler
