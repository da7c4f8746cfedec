#pragma once

#include <string>

namespace boardless::compiler {

/// Lines end in LF alone, UTF-16 becomes UTF-8, and a byte order mark and a final Ctrl-Z are dropped. Other bytes stay.
std::string normalise_source(std::string bytes);

}  // namespace boardless::compiler
