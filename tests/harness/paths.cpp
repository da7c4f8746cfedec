#include "tests/harness/paths.hpp"

namespace boardless::test {

std::filesystem::path source_folder() {
    return BOARDLESS_SOURCE_DIR;
}

std::filesystem::path build_folder() {
    return BOARDLESS_BINARY_DIR;
}

}  // namespace boardless::test
