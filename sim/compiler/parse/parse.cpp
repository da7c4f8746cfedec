#include "sim/compiler/parse/parse.hpp"

#include <llvm/Bitcode/BitcodeReader.h>

#include "sim/compiler/conventions.hpp"
#include "sim/compiler/parse/config_words.hpp"
#include "sim/compiler/parse/front_end.hpp"
#include "sim/compiler/parse/ir/dialect.hpp"
#include "sim/compiler/parse/source/assembly_text.hpp"
#include "sim/compiler/parse/source/c_tokens.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"

namespace boardless::compiler {
namespace {

std::unique_ptr<llvm::Module> load(const std::string& bitcode, llvm::LLVMContext& context) {
    auto module = llvm::parseBitcodeFile({bitcode, "clang's output"}, context);
    if (!module) {
        throw InputError("cannot read what clang-19 wrote: " + llvm::toString(module.takeError()));
    }
    (*module)->setModuleIdentifier((*module)->getSourceFileName());
    return std::move(*module);
}

AssemblySymbols read_assembly_files(const BuildRequest& request, std::set<std::string>& inputs) {
    AssemblySymbols symbols;
    for (const std::filesystem::path& source : request.sources) {
        if (is_assembly_file(source)) {
            inputs.insert(source.string());
            for (const auto& [name, line] : assembly_symbols(normalise_source(read_file(source)))) {
                symbols.emplace(name, Place{source, line});
            }
        }
    }
    return symbols;
}

void mark_registers(const Modules& modules, const Modules& units, const Device& device) {
    for (const auto& module : modules) {
        for (llvm::GlobalVariable& variable : module->globals()) {
            llvm::StringRef name = variable.getName();
            name.consume_back("bits");
            if (variable.isDeclaration() && device.find_register(name) != nullptr &&
                find_definition(units, variable.getName()) == nullptr) {
                variable.setSection(kRegisterSection);
            }
        }
    }
}

/// The linker would only say that it is undefined.
void refuse_delay_without_clock(const Modules& units) {
    for (const auto& unit : units) {
        for (const char* name : {"__delay_ms", "__delay_us"}) {
            const llvm::Function* delay = unit->getFunction(name);
            if (delay != nullptr && delay->isDeclaration() && find_definition(units, name) == nullptr) {
                const Place place = first_use(*delay);
                throw InputError(place.file, place.line,
                                 std::string(name) + " is undefined; define FCY, then include <libpic30.h>");
            }
        }
    }
}

}  // namespace

ParsedProgram parse(const BuildRequest& request, const Device& device, llvm::LLVMContext& context) {
    FrontEndResult compiled = run_front_end(request, device);
    Messages& warnings = compiled.warnings;
    ParsedProgram program{.inputs = std::move(compiled.inputs)};

    AssemblySymbols symbols = read_assembly_files(request, program.inputs);
    for (const std::string& bitcode : compiled.bitcode) {
        llvm::Module& unit = *program.units.emplace_back(load(bitcode, context));
        apply_attributes(unit, program.config);
        tidy_unit(unit);
        replace_assembly(unit, device, symbols, warnings);
    }
    for (const Message& pragma : compiled.config_pragmas) {
        apply_config_pragma(pragma, device, program.config, warnings);
    }

    refuse_delay_without_clock(program.units);
    warn_of_disagreements(program.units, warnings);
    place_program_objects(program.units);
    stand_in_for_assembly(program.units, symbols, warnings);
    mark_registers(program.units, program.units, device);
    add_library(program, request, device, context);
    mark_registers(program.library, program.units, device);
    stand_in_for_built_ins(program, warnings);
    program.warnings = print_warnings(warnings);
    return program;
}

}  // namespace boardless::compiler
