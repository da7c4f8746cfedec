#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "sim/program/linked/code_map.hpp"

namespace boardless {

/// Words of program memory by address.
using FlashImage = std::map<std::uint32_t, std::uint32_t>;

/// A parameter or an automatic variable.
struct LinkedLocal {
    enum class Home { Nowhere, InRegister, BehindRegister };
    std::string name;
    TypeId type = 0;
    CodeMap::ScopeId scope = CodeMap::kNoScope;
    std::uint32_t start = 0;  ///< Of the code that can see it.
    std::uint32_t end = UINT32_MAX;
    Home home = Home::Nowhere;
    unsigned w = 0;
    int offset = 0;
};

/// What an .elf or .hex holds.
struct LinkedFile {
    FlashImage words;
    std::uint32_t ram_end = 0;  ///< Of its variables; 0 if the file does not say.
    /// Its device is as the file names it, or empty.
    Program program;
    CodeMap code;
    std::vector<LinkedLocal> locals;
};

/// Whether its name ends in .elf or .hex.
bool is_linked_file(const std::filesystem::path& path);
/// Sources are looked for from `source_folder`, and from the folders above the file. Throws InputError.
LinkedFile read_linked_file(const std::filesystem::path& path, const std::filesystem::path& source_folder);
/// Empty if the file names none. Throws InputError.
std::string device_named_in(const std::filesystem::path& path);

// These take a file's contents; `path` is for messages.
LinkedFile read_hex(std::string_view text, const std::filesystem::path& path);
LinkedFile read_elf(std::string bytes, const std::filesystem::path& path, const std::filesystem::path& source_folder);

}  // namespace boardless
