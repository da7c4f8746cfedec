#include "tests/harness/workspace.hpp"

#include "tests/harness/paths.hpp"

namespace boardless::test {

std::filesystem::path Workspace::write(const std::string& name, std::string_view text) const {
    write_file(path(name), text);
    return path(name);
}

ProcessResult Workspace::boardless(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), (build_folder() / "bin/boardless").string());
    return run_process(arguments, folder_.path());
}

}  // namespace boardless::test
