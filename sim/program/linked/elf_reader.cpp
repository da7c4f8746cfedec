// From an ELF file's sections and symbols to words, sizes and functions. Its DWARF adds the rest.

#include <fmt/core.h>

#include <algorithm>

#include "sim/program/linked/dwarf_reader.hpp"
#include "sim/support/files.hpp"

namespace boardless {
namespace {

using Section = ElfFile::Section;
using Symbol = ElfFile::Symbol;

/// No chip has flash above this; configuration words do lie there.
constexpr std::uint32_t kHighestCode = 0x100000;
/// No chip has RAM from here up. Variables there are outside it, behind the enhanced parallel port.
constexpr std::uint32_t kExternalDataStart = 0x20000;

void load_sections(const ElfFile& elf, LinkedFile& file) {
    std::uint32_t code_end = 0;
    for (const Section& section : elf.sections()) {
        for (std::size_t at = 0; at < section.bytes.size(); ++at) {
            if (at % 4 != 3) {
                std::uint32_t& word = file.words[(section.flash_address & ~1U) + at / 4 * 2];
                word |= static_cast<std::uint8_t>(section.bytes[at]) << at % 4 * 8;
            }
        }
        const auto size = static_cast<int>(std::min(section.size, kHighestCode));
        if (section.kind == Section::Kind::Code && section.address < kHighestCode) {
            code_end = std::max(code_end, section.address + size);
        } else if (section.kind == Section::Kind::Constants) {
            file.program.constant_bytes = std::min<int>(file.program.constant_bytes + size, kHighestCode);
        } else if (section.kind == Section::Kind::Variables && size > 0 && section.name != ".stack" &&
                   section.address < kExternalDataStart) {
            file.program.static_ram_bytes = std::min<int>(file.program.static_ram_bytes + size, kHighestCode);
            file.ram_end = std::max(file.ram_end, section.address + size);
        }
    }
    file.code.set_code_end(code_end);
}

/// The symbol of a function that other files call often lacks STT_FUNC, so any global symbol in code counts.
bool starts_function(const Symbol& symbol) {
    return symbol.section != nullptr && symbol.section->kind == Section::Kind::Code &&
           symbol.section->holds(symbol.value) && symbol.name.size() > 1 && symbol.name.starts_with('_') &&
           (symbol.is_function || !symbol.is_local);
}

/// The code that the DWARF does not describe: libraries, start-up and assembly.
void add_functions_of_symbols(const ElfFile& elf, LinkedFile& file) {
    std::map<std::uint32_t, const Symbol*> starts;
    for (const Symbol& symbol : elf.symbols()) {
        const Symbol** known = starts_function(symbol) ? &starts[symbol.value] : nullptr;
        if (known != nullptr && (*known == nullptr || (symbol.is_function && !(*known)->is_function))) {
            *known = &symbol;
        }
    }
    const bool has_debug_information = !file.program.functions.empty();
    for (auto next = starts.begin(); next != starts.end();) {
        const Symbol& symbol = *(next++)->second;
        const CodeMap::Word word = file.code.at(symbol.value);
        if (word.scope != CodeMap::kNoScope) {
            continue;
        }
        const std::uint32_t last = std::min(symbol.section->address + symbol.section->size, kHighestCode);
        std::uint32_t end = symbol.value;
        while (end < last && (next == starts.end() || end < next->first) &&
               file.code.at(end).scope == CodeMap::kNoScope) {
            end += 2;
        }
        file.code.add_scope({static_cast<FunctionId>(file.program.functions.size()), symbol.value}, end);
        file.program.functions.push_back({.name = std::string(symbol.name.substr(1, symbol.name.find('.') - 1)),
                                          .file = word.file,
                                          .line = word.line,
                                          .is_library = has_debug_information && word.line == 0});
    }
}

void read_stack_bounds(const ElfFile& elf, Program& program) {
    for (const Symbol& symbol : elf.symbols()) {
        if (symbol.name == "__SP_init") {
            program.stack_start = static_cast<std::uint16_t>(symbol.value);
        } else if (symbol.name == "__SPLIM_init") {
            program.stack_limit = static_cast<std::uint16_t>(symbol.value);
        }
    }
}

}  // namespace

LinkedFile read_elf(std::string bytes, const std::filesystem::path& path, const std::filesystem::path& source_folder) {
    const ElfFile elf(std::move(bytes), path);
    LinkedFile file{.program = {.device = elf.device(), .files = {path}}};
    load_sections(elf, file);
    read_stack_bounds(elf, file.program);
    if (const std::string problem = read_dwarf(elf, {source_folder, path.parent_path()}, file); !problem.empty()) {
        file.program.warnings =
            fmt::format("{}: note: {}, so variables and source lines may be missing; build it again with -g\n",
                        display_path(path), problem);
        file.program.missing_symbols = file.program.variables.empty() ? problem + ", so build it again with -g" : "";
    }
    add_functions_of_symbols(elf, file);
    return file;
}

}  // namespace boardless
