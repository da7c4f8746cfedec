#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/mplab/mplab_project.hpp"

namespace boardless::mplab {

/// Adds a project's settings, as written on its author's machine, to a build request. Both MPLAB formats use it.
class Importer {
public:
    /// Relative paths start at `folder`.
    Importer(MplabProject& project, std::filesystem::path folder) : project_(project), folder_(std::move(folder)) {}

    /// Any file of the project: a source, a header, an archive or something that plays no part.
    void add_file(std::string_view written);
    /// Lists have ';' between their items.
    void add_include_folders(std::string_view list);
    void add_macros(std::string_view list);
    /// A command line for the compiler or the linker.
    void add_options(std::string_view options);
    void set_level(std::string_view level);
    void set_heap(std::string_view bytes);
    void note(const std::string& text);

    /// Call last: where an include folder was lost, the folders of the project's headers stand in for it.
    void finish();

    std::optional<std::filesystem::path> locate(std::string_view written) const;

private:
    void add_include_folder(std::string_view written);
    void add_macro(const std::string& macro);

    MplabProject& project_;
    std::filesystem::path folder_;
    std::vector<std::filesystem::path> header_folders_;
    bool has_lost_include_folder_ = false;
};

std::string_view trimmed(std::string_view text);

/// `file` is nbproject/configurations.xml.
MplabProject read_mplab_x(const std::filesystem::path& file, const std::optional<std::string>& configuration);
MplabProject read_mplab_8(const std::filesystem::path& file);

}  // namespace boardless::mplab
