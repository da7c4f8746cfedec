#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sim/support/files.hpp"
#include "sim/support/process.hpp"

namespace boardless::test {

/// A scratch folder in which a test writes files and runs the real program, as a user would.
class Workspace {
public:
    std::filesystem::path path(const std::string& name = "") const { return folder_.path() / name; }
    std::filesystem::path write(const std::string& name, std::string_view text) const;
    std::string read(const std::string& name) const { return read_file(path(name)); }
    ProcessResult boardless(std::vector<std::string> arguments) const;

private:
    TemporaryFolder folder_;
};

}  // namespace boardless::test
