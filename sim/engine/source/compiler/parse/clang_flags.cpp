#include "sim/engine/source/compiler/parse/clang_flags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "sim/engine/source/compiler/parse/source/sdk_layout.hpp"
#include "sim/program/optimisation_level.hpp"

namespace boardless::compiler {
namespace {

/// Those that XC16 gives as well, and that point at a likely mistake. Clang would make some of them errors.
constexpr std::array kWarnings{
    "#pragma-messages",
    "#warnings",
    "division-by-zero",
    "excess-initializers",
    "implicit-function-declaration",
    "incompatible-pointer-types",
    "int-conversion",
    "integer-overflow",
    "macro-redefined",
    "return-mismatch",
    "return-stack-address",
    "shift-count-overflow",
};

/// What `xc16-gcc -Wall` adds. They are shown as notes.
constexpr std::array<std::string_view, 16> kSuspicions{
    "-Warray-bounds", "-Wchar-subscripts", "-Wcomment",      "-Wconstant-conversion", "-Wformat", "-Wimplicit-int",
    "-Wparentheses",  "-Wpointer-sign",    "-Wreturn-type",  "-Wstring-compare",      "-Wswitch", "-Wuninitialized",
    "-Wunsequenced",  "-Wunused-function", "-Wunused-value", "-Wunused-variable",
};

void add_predefined_macros(std::vector<std::string>& command, const BuildRequest& request, const Device& device) {
    command.insert(command.end(), {fmt::format("-D__{}__", device.name), fmt::format("-D__{}__", device.family),
                                   fmt::format("-D__OPTIMIZATION_LEVEL__={}", std::min(request.level, 2)),
                                   request.level > 0 ? "-D__OPTIMIZE__" : "-D__NO_INLINE__",
                                   fmt::format("-D__BL_DMA_START={:#x}U", device.memory.dma_start)});
    if (request.level == kSizeLevel) {
        command.emplace_back("-D__OPTIMIZE_SIZE__");
    }
    if (device.find_register("DSRPAG") != nullptr) {
        command.emplace_back("-D__HAS_EDS__");
    }
    if (device.memory.find_region(ProgramRegion::Kind::Eeprom) != nullptr) {
        command.emplace_back("-D__HAS_EEDATA__");
    }
    if (device.find_unit("pmp") != nullptr) {
        command.emplace_back(device.find_register("PMCON1") != nullptr ? "-D__HAS_PMP_ENHANCED__" : "-D__HAS_PMP__");
    }
    if (device.core.has_dsp) {
        command.emplace_back("-D__HAS_DSP__");
    }
    if (device.find_register("DMA0CON") != nullptr) {
        command.emplace_back("-D__HAS_DMA__");
    }
}

}  // namespace

bool is_suspicion(std::string_view flag) {
    return !flag.empty() &&
           std::ranges::none_of(kWarnings, [&](std::string_view warning) { return flag.starts_with(warning); });
}

std::vector<std::string> clang_command(const BuildRequest& request, const Device& device) {
    const SdkLayout sdk;
    std::vector<std::string> command{"clang-19",
                                     "--config=" + sdk.flags.string(),
                                     "-Xclang",
                                     request.wide_double ? "-mdouble=64" : "-mdouble=32",
                                     "-isystem",
                                     sdk.chip_headers.string(),
                                     "-fdebug-compilation-dir=/",
                                     "-fno-caret-diagnostics",
                                     "-ferror-limit=1000",
                                     "-Wno-everything"};
    for (const char* warning : kWarnings) {
        command.insert(command.end(), {fmt::format("-W{}", warning), fmt::format("-Wno-error={}", warning)});
    }
    for (const std::string_view suspicion : kSuspicions) {
        command.insert(command.end(), {std::string(suspicion), fmt::format("-Wno-error={}", suspicion.substr(2))});
    }
    // These come with the groups above, but XC16 has no such warning.
    for (const char* other :
         {"incompatible-pointer-types-discards-qualifiers", "format-security", "format-zero-length",
          "parentheses-equality", "unused-const-variable", "unneeded-internal-declaration", "self-assign"}) {
        command.push_back(fmt::format("-Wno-{}", other));
    }
    add_predefined_macros(command, request, device);
    for (const std::string& define : request.defines) {
        command.insert(command.end(), {"-D", define});
    }
    for (const std::filesystem::path& folder : request.include_folders) {
        command.insert(command.end(), {"-I", folder.string()});
    }
    return command;
}

}  // namespace boardless::compiler
