#include "sim/engine/source/compiler/parse/parse.hpp"

#include <algorithm>

#include "sim/engine/source/compiler/bitcode.hpp"
#include "sim/engine/source/compiler/conventions.hpp"
#include "sim/engine/source/compiler/parse/config_words.hpp"
#include "sim/engine/source/compiler/parse/ir/dialect.hpp"
#include "sim/engine/source/compiler/parse/outlines.hpp"
#include "sim/engine/source/compiler/parse/source/assembly_text.hpp"
#include "sim/engine/source/compiler/parse/source/source_text.hpp"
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
    Parser(const Device& device, const FrontEnd& front_end, Inputs& inputs, llvm::LLVMContext& context)
        : device_(device), front_end_(front_end), inputs_(inputs), context_(context) {}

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
        add_library(program_, request, device_, front_end_, inputs_, context_, warnings_);
        mark_registers(program_.library, program_.units, device_);
        stand_in_for_built_ins(program_, warnings_);
        program_.warnings = print_warnings(warnings_);
        return std::move(program_);
    }

private:
    /// The files of one project, each on its own.
    Modules compile(const BuildRequest& project) {
        const std::vector<Unit> compiled = front_end_.compile(project);
        throw_errors(compiled);
        read_assembly_files(project, assembly_symbols_, inputs_);
        Modules modules;
        for (const Unit& unit : compiled) {
            llvm::Module& module = *modules.emplace_back(load_bitcode(unit.bitcode, context_));
            program_.levels.push_back(project.level);
            llvm::append_range(warnings_, unit.messages);
            apply_attributes(module, program_.config);
            tidy_unit(module);
            replace_delay_loops(module);
            replace_assembly(module, device_, assembly_symbols_, warnings_);
            if (wants_outlines_) {
                add_outlines(module, program_.outlines);
                llvm::append_range(program_.outlines, unit.unused_functions);
            }
        }
        for (const Unit& unit : compiled) {
            for (const ConfigChoice& choice : unit.config) {
                apply_config_choice(choice, device_, program_.config, warnings_);
            }
        }
        return modules;
    }

    const Device& device_;
    const FrontEnd& front_end_;
    Inputs& inputs_;
    llvm::LLVMContext& context_;
    ParsedProgram program_;
    AssemblySymbols assembly_symbols_;
    Messages warnings_;
    bool wants_outlines_ = false;
};

}  // namespace

ParsedProgram parse(const BuildRequest& request, const Device& device, const FrontEnd& front_end, Inputs& inputs,
                    llvm::LLVMContext& context) {
    return Parser(device, front_end, inputs, context).run(request);
}

}  // namespace boardless::compiler
