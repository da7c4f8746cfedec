#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "peripherals/core/source_place.hpp"

namespace boardless::compiler {

struct Message {
    enum class Severity { Note, Warning, Error };
    Severity severity = Severity::Warning;
    SourcePlace place;
    std::string text;
    std::string flag;  ///< Clang's name for a warning, such as "-Wint-conversion".
    SourcePlace included_from;
    std::vector<Message> notes;

    bool is_error() const { return severity == Severity::Error; }
    /// The first 'name' in the text.
    std::string quoted_name() const;
};

using Messages = std::vector<Message>;

inline Message warning_at(SourcePlace place, std::string text) {
    return {.place = std::move(place), .text = std::move(text)};
}

/// The line as the user wrote it, which is not always what clang read. Empty if there is none.
std::string source_line(const SourcePlace& place);

/// Reads what clang prints with -fno-caret-diagnostics.
Messages read_clang_messages(std::string_view output);

/// One line each, and no message twice. Paths are absolute, as the text is cached with the module.
std::string print_warnings(const Messages& messages);
/// The errors, each with its line of source and its notes.
std::string print_errors(const Messages& messages);

}  // namespace boardless::compiler
