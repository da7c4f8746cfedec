#include "sim/engine/source/compiler/parse/parse.hpp"

#include <algorithm>

#include "sim/engine/source/compiler/bitcode.hpp"
#include "sim/engine/source/compiler/conventions.hpp"
#include "sim/engine/source/compiler/parse/config_words.hpp"
#include "sim/engine/source/compiler/parse/front_end.hpp"
#include "sim/engine/source/compiler/parse/ir/dialect.hpp"
#include "sim/engine/source/compiler/parse/outlines.hpp"
#include "sim/engine/source/compiler/parse/source/assembly_text.hpp"
#include "sim/engine/source/compiler/parse/source/c_tokens.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"

namespace boardless::compiler {
namespace {

void read_assembly_files(const BuildRequest& request, AssemblySymbols& symbols, Inputs& inputs) {
    for (const std::filesystem::path& source : request.sources) {
        if (is_assembly_file(source)) {
            const std::string text = normalise_source(inputs.read(source));
            for (const auto& [name, line] : assembly_symbols(text)) {
                symbols.emplace(name, AssemblySymbol{{source, line}, routine_at(text, line)});
            }
        }
    }
}

/// The linker takes nothing from an archive that it has already.
void drop_known_definitions(llvm::Module& member, const Modules& earlier) {
    for (llvm::GlobalObject& global : member.global_objects()) {
        if (global.isDeclaration() || !global.hasExternalLinkage()) {
            continue;
        }
        const llvm::GlobalValue* known = find_definition(earlier, global.getName());
        if (known == nullptr || known->isWeakForLinker()) {
            continue;
        }
        if (auto* function = llvm::dyn_cast<llvm::Function>(&global)) {
            function->deleteBody();
        } else {
            llvm::cast<llvm::GlobalVariable>(global).setInitializer(nullptr);
            global.clearMetadata();
        }
    }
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
                const SourcePlace place = first_use(*delay);
                throw InputError(place, std::string(name) + " is undefined; define FCY, then include <libpic30.h>");
            }
        }
    }
}

class Parser {
public:
    Parser(const Device& device, const PieceCache& cache, Inputs& inputs, llvm::LLVMContext& context)
        : device_(device), cache_(cache), inputs_(inputs), context_(context) {}

    ParsedProgram run(const BuildRequest& request) {
        wants_outlines_ = request.probes == Probes::Lines;
        std::ranges::move(compile(request), std::back_inserter(program_.units));
        for (BuildRequest library : request.libraries) {
            library.wide_double = request.wide_double;  // They share one C library.
            for (auto& unit : compile(library)) {
                drop_known_definitions(*unit, program_.units);
                program_.units.push_back(std::move(unit));
            }
        }
        refuse_delay_without_clock(program_.units);
        warn_of_disagreements(program_.units, warnings_);
        warn_of_miswritten_handlers(program_.units, device_, warnings_);
        place_program_objects(program_.units, device_);
        route_external_variables(program_.units, device_);
        stand_in_for_assembly(program_.units, assembly_symbols_, device_, warnings_);
        mark_registers(program_.units, program_.units, device_);
        add_library(program_, request, device_, inputs_, context_);
        mark_registers(program_.library, program_.units, device_);
        stand_in_for_built_ins(program_, warnings_);
        program_.warnings = print_warnings(warnings_);
        return std::move(program_);
    }

private:
    /// The files of one project, each on its own.
    Modules compile(const BuildRequest& project) {
        FrontEndResult compiled = run_front_end(project, device_, inputs_);
        llvm::append_range(warnings_, compiled.warnings);
        read_assembly_files(project, assembly_symbols_, inputs_);
        Modules units;
        for (const std::string& bitcode : compiled.bitcode) {
            llvm::Module& unit = *units.emplace_back(load_bitcode(bitcode, context_));
            program_.levels.push_back(project.level);
            apply_attributes(unit, program_.config);
            tidy_unit(unit);
            narrow_bit_field_arithmetic(unit);
            restore_divisions_by_zero(unit, compiled.warnings);
            replace_delay_loops(unit);
            replace_assembly(unit, device_, assembly_symbols_, warnings_);
        }
        if (wants_outlines_) {
            outline(project, compiled, units);
        }
        for (const Message& pragma : compiled.config_pragmas) {
            apply_config_pragma(pragma, device_, program_.config, warnings_);
        }
        return units;
    }

    /// Clang leaves out an unused static function. Asking for it would move variables, so that is a run of its own.
    void outline(const BuildRequest& project, const FrontEndResult& compiled, const Modules& units) {
        for (const auto& unit : units) {
            add_outlines(*unit, program_.outlines);
        }
        const auto is_unused = [](const Message& message) { return message.text.starts_with("unused function"); };
        if (llvm::any_of(compiled.warnings, is_unused)) {
            for (const std::string& bitcode : run_front_end(project, device_, inputs_, true).bitcode) {
                add_outlines(*load_bitcode(bitcode, context_), program_.outlines);
            }
        }
    }

    const Device& device_;
    [[maybe_unused]] const PieceCache& cache_;
    Inputs& inputs_;
    llvm::LLVMContext& context_;
    ParsedProgram program_;
    AssemblySymbols assembly_symbols_;
    Messages warnings_;
    bool wants_outlines_ = false;
};

}  // namespace

ParsedProgram parse(const BuildRequest& request, const Device& device, const PieceCache& cache, Inputs& inputs,
                    llvm::LLVMContext& context) {
    return Parser(device, cache, inputs, context).run(request);
}

}  // namespace boardless::compiler
