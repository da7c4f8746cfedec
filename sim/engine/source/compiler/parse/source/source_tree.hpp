#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "sim/engine/source/compiler/parse/source/header_search.hpp"
#include "sim/engine/source/compiler/parse/source/rewrite.hpp"

namespace boardless::compiler {

/// The user's C files and headers, and the rewritten copies that clang reads in their place.
class SourceTree {
public:
    /// Copies go into `scratch`. What is read or searched is added to `inputs`.
    SourceTree(const BuildRequest& request, const Device& device, std::filesystem::path scratch,
               std::set<std::string>& inputs);

    /// Adds a file and all that it could include. Says whether clang now has something new to read.
    bool add(const std::filesystem::path& file);
    /// Lets `file` call `function` up to `line` with no declaration. Says whether that is new.
    bool allow_early_calls(const std::filesystem::path& file, const std::string& function, int line);

    std::vector<std::string> clang_flags() const;
    /// The names in #include lines that clang would not find as they are written, with the files that they mean.
    const std::map<std::string, std::filesystem::path>& respelled() const { return respelled_; }

private:
    struct File {
        std::filesystem::path copy;  ///< Empty if clang can read the file as it is.
        RewriteRules rules;
    };
    bool rewrite(const std::filesystem::path& path);

    SdkLayout sdk_;
    HeaderSearch search_;
    std::filesystem::path scratch_;
    std::set<std::string>& inputs_;
    std::map<std::filesystem::path, File> files_;
    std::map<std::string, std::filesystem::path> respelled_;
    int copy_count_ = 0;
    bool uses_field_macros_ = false;
};

}  // namespace boardless::compiler
