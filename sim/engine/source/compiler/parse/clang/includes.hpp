#pragma once

#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "sim/engine/source/compiler/parse/clang/reporter.hpp"
#include "sim/engine/source/compiler/parse/source/source_files.hpp"
#include "sim/engine/source/compiler/parse/unit.hpp"

namespace boardless::compiler {

/// Clang's only way to the disk, so that the cache knows all that a unit depends on.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> make_file_system(SourceFiles& files, Reporter& reporter);

/// Includes what SourceFiles::find_header() finds where Clang's own search fails.
std::unique_ptr<clang::PPCallbacks> make_include_finder(clang::Preprocessor& preprocessor, SourceFiles& files,
                                                        Reporter& reporter, Unit& unit);

}  // namespace boardless::compiler
