#pragma once

#include <filesystem>

namespace boardless::test {

std::filesystem::path source_folder();
std::filesystem::path build_folder();

}  // namespace boardless::test
