// Runs the compiler, which is a program of its own so that a cached run never loads LLVM.

#include "sim/engine/source/module/compiled_module.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "sim/engine/source/module/compile_progress.hpp"
#include "sim/engine/source/module/encoding.hpp"
#include "sim/support/cache/module_cache.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/installation.hpp"
#include "sim/support/process.hpp"

namespace boardless {
namespace {

namespace fs = std::filesystem;

std::string identity_of(const fs::path& program) {
    std::error_code ignored;
    return fmt::format("{} {} {}", program.string(), fs::file_size(program, ignored),
                       fs::last_write_time(program, ignored).time_since_epoch().count());
}

fs::path compiler_path() {
    return libexec_folder() / "boardless-cc";
}

/// The command's first argument is its work folder. Gives what it prints.
std::string run_compiler(const std::string& request_bytes, const std::vector<std::string>& command) {
    write_file(fs::path(command.at(1)) / kRequestFile, request_bytes);
    ProcessResult result = run_process(command);
    result.errors.erase(result.errors.find_last_not_of('\n') + 1);
    if (result.exit_code == kExitBadInput) {
        throw InputError::verbatim(result.errors);
    }
    if (result.exit_code != kExitFine) {
        throw InputError(
            fmt::format("the firmware compiler stopped with status {}\n{}", result.exit_code, result.errors));
    }
    return result.output;
}

/// Each line starts with an absolute path, since a cached module may be used from any folder.
std::string with_display_paths(const std::string& warnings) {
    std::string text;
    std::istringstream lines(warnings);
    for (std::string line; std::getline(lines, line);) {
        const std::size_t path_end = std::min(line.find(':'), line.size());
        text += display_path(line.substr(0, path_end)) + line.substr(path_end) + '\n';
    }
    return text;
}

}  // namespace

CompiledModule compile_module(const BuildRequest& request) {
    const fs::path compiler = compiler_path();
    const std::string request_bytes = encode(request);
    const ModuleCache cache = ModuleCache::of_user();
    const auto compile = [&](const fs::path& work, const fs::path& library) {
        const CompileProgress progress(request);
        run_compiler(request_bytes, {compiler, work, cache.folder(), identity_of(compiler)});
        fs::rename(work / kLibraryFile, library);
        const std::string manifest = read_file(work / kManifestFile);
        return ModuleCache::Built{decode<Manifest>(manifest).program.inputs, manifest};
    };
    const ModuleCache::Module cached = cache.find_or_build(identity_of(compiler) + request_bytes, compile);
    CompiledModule module{decode<Manifest>(cached.description), cached.library};
    module.manifest.program.warnings = with_display_paths(module.manifest.program.warnings);
    // Expressions ask how wide a double is, even where no variable is one.
    module.manifest.program.types.push_back({TypeInfo::Kind::Float, "double", request.wide_double ? 8 : 4});
    module.manifest.program.add_registers(*find_device(request.device));
    return module;
}

std::vector<std::string> editor_flags(const BuildRequest& request, const fs::path& headers) {
    const TemporaryFolder work;
    std::istringstream words(run_compiler(encode(request), {compiler_path(), work.path(), headers}));
    std::vector<std::string> flags;
    for (std::string word; std::getline(words, word, '\0');) {
        flags.push_back(word);
    }
    return flags;
}

}  // namespace boardless
