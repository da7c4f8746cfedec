#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace boardless {

/// A place in one of the user's files: a C source, a project file or a scenario.
struct SourcePlace {
    std::string file;  ///< Empty if there is none, as for the command line.
    int line = 0;      ///< 0 means the whole file.
    std::string function;
    /// Of the instruction, where a linked program has no line for it. `file` is then that program.
    std::optional<std::uint32_t> address;
    int column = 0;  ///< Only the compiler's messages have one.

    /// Without its folders.
    std::string file_name() const { return file.substr(file.rfind('/') + 1); }

    bool operator==(const SourcePlace&) const = default;
};

}  // namespace boardless
