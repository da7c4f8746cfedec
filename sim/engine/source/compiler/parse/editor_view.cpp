#include "sim/engine/source/compiler/parse/editor_view.hpp"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

#include "sim/engine/source/compiler/parse/clang_flags.hpp"
#include "sim/engine/source/compiler/parse/source/sdk_layout.hpp"
#include "sim/engine/source/sdk/generator/chip_header.hpp"
#include "sim/support/files.hpp"

namespace boardless::compiler {
namespace {

/// Those of the SDK's file that are about the language. The rest, from `-c` on, are about the output.
std::vector<std::string> language_flags(const SdkLayout& sdk) {
    constexpr llvm::StringLiteral kOwnFolder = "<CFGDIR>";
    llvm::BumpPtrAllocator allocator;
    llvm::StringSaver saver(allocator);
    llvm::SmallVector<const char*> words;
    llvm::cl::tokenizeConfigFile(read_file(sdk.flags), saver, words);
    std::vector<std::string> flags;
    for (llvm::StringRef word : words) {
        if (word == "-c") {
            break;
        }
        flags.push_back(word.consume_front(kOwnFolder) ? sdk.root.string() + word.str() : word.str());
    }
    return flags;
}

/// An #include that is written for Windows finds a header of its own spelling, which leads on to the real one.
void write_aliases(const Unit& unit, const std::filesystem::path& headers) {
    for (const auto& [name, meant] : unit.respelled_includes) {
        const std::filesystem::path file = meant;
        const std::filesystem::path alias = (headers / name).lexically_normal();
        const std::filesystem::path real = SdkLayout().is_generated(meant) ? headers / file.filename() : file;
        if (alias.string().starts_with(headers.string() + '/') && alias != real) {
            std::filesystem::create_directories(alias.parent_path());
            write_file(alias, fmt::format("#include \"{}\"\n", real.string()));
        }
    }
}

}  // namespace

std::vector<std::string> prepare_editor_view(const BuildRequest& request, const Device& device,
                                             const FrontEnd& front_end, const std::filesystem::path& headers) {
    const SdkLayout sdk;
    write_chip_headers(headers, device);
    for (const Unit& unit : front_end.compile(request)) {
        write_aliases(unit, headers);
    }
    std::vector<std::string> flags = language_flags(sdk);
    const std::vector<std::string> command = clang_command(request, device);
    for (const std::string& flag : llvm::drop_begin(command, 2)) {
        if (flag == sdk.chip_headers) {
            flags.pop_back();
        } else if (!flag.starts_with("-f")) {
            flags.push_back(flag);
        }
    }
    // An editor offers no name such as _T1IF from a system header. XC16's attributes mean nothing to clang, or
    // something else.
    flags.insert(flags.end(),
                 {"-I", headers.string(), "-D__attribute__(...)=", "-D__attribute(...)=", "-ferror-limit=0"});
    return flags;
}

}  // namespace boardless::compiler
