#pragma once

#include <string>

#include "sim/support/input_error.hpp"

namespace llvm {
class DIFile;
class Value;
}  // namespace llvm

namespace boardless::compiler {

std::string path_of(const llvm::DIFile* file);
/// Where an instruction, function or global stands in the source. It has no file if that is not known.
SourcePlace place_of(const llvm::Value& value);
/// The C name of a function or global, without what the linker added to tell statics apart.
std::string source_name_of(const llvm::Value& value);

InputError error_at(const llvm::Value& value, const std::string& message);

}  // namespace boardless::compiler
