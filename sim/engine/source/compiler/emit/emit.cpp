#include "sim/engine/source/compiler/emit/emit.hpp"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

#include <cstdlib>

#include "sim/engine/source/compiler/bitcode.hpp"
#include "sim/engine/source/compiler/emit/partitions.hpp"
#include "sim/engine/source/compiler/emit/short_pointers.hpp"
#include "sim/engine/source/compiler/workers.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/process.hpp"

namespace boardless::compiler {
namespace {

/// For any processor of the host's kind, as a cache may be shared between machines.
std::unique_ptr<llvm::TargetMachine> make_target(Effort effort) {
    const std::string triple = llvm::sys::getProcessTriple();
    std::string error;
    const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
    if (target == nullptr) {
        throw InputError("LLVM cannot compile for this machine: " + error);
    }
    llvm::TargetOptions options;
    options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
    return std::unique_ptr<llvm::TargetMachine>(
        target->createTargetMachine(triple, "", "", options, llvm::Reloc::PIC_, std::nullopt,
                                    effort == Effort::Full       ? llvm::CodeGenOptLevel::Default
                                    : effort == Effort::Moderate ? llvm::CodeGenOptLevel::Less
                                                                 : llvm::CodeGenOptLevel::None));
}

const char* passes_for(Effort effort) {
    if (effort == Effort::Full) {
        return "default<O2>";
    }
    return effort == Effort::Moderate ? "function(sroa,early-cse,simplifycfg),cgscc(inline),function(instcombine<no-"
                                        "verify-fixpoint>,simplifycfg)"
                                      : "function(mem2reg)";
}

void run_optimizer(llvm::Module& host, llvm::TargetMachine& target, Effort effort) {
    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager call_graph;
    llvm::ModuleAnalysisManager modules;
    llvm::PassBuilder builder(&target);
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(call_graph);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, call_graph, modules);
    llvm::ModulePassManager passes;
    llvm::cantFail(builder.parsePassPipeline(passes, passes_for(effort)));
    passes.run(host, modules);
}

std::string make_object(llvm::Module& host, llvm::TargetMachine& target) {
    llvm::SmallString<0> bytes;
    llvm::raw_svector_ostream stream(bytes);
    llvm::legacy::PassManager passes;
    target.addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile);
    passes.run(host);
    return bytes.str().str();
}

void verify(const llvm::Module& host) {
    std::string problems;
    llvm::raw_string_ostream stream(problems);
    if (llvm::verifyModule(host, &stream)) {
        throw InputError("boardless made invalid host code; please report this\n" + problems);
    }
}

std::string compile(const Partition& part, const PieceCache& cache) {
    const std::string recipe = std::to_string(static_cast<int>(part.effort)) + part.bitcode;
    if (std::optional<PieceCache::Piece> kept = cache.find(recipe)) {
        return kept->bytes;
    }
    llvm::LLVMContext context;  // One for each thread.
    context.setDiscardValueNames(true);
    const std::unique_ptr<llvm::Module> host = load_bitcode(part.bitcode, context);
    verify(*host);
    const std::unique_ptr<llvm::TargetMachine> target = make_target(part.effort);
    run_optimizer(*host, *target, part.effort);
    const std::string object = make_object(*host, *target);
    cache.keep(recipe, {object});
    return object;
}

}  // namespace

std::unique_ptr<llvm::Module> make_host_module(llvm::LLVMContext& context) {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    const std::unique_ptr<llvm::TargetMachine> target = make_target(Effort::Least);
    auto host = std::make_unique<llvm::Module>("firmware", context);
    host->setTargetTriple(target->getTargetTriple().str());
    host->setDataLayout(target->createDataLayout());
    host->setPICLevel(llvm::PICLevel::BigPIC);
    return host;
}

void emit(llvm::Module& host, bool optimize, const PieceCache& cache, const std::filesystem::path& library) {
    std::vector<std::string> objects;
    if (optimize) {
        const std::vector<Partition> parts = partition(host);
        objects.resize(parts.size());
        for_each_job(parts.size(), [&](std::size_t i) { objects[i] = compile(parts[i], cache); });
    } else {
        verify(host);
        objects = {with_short_pointers(make_object(host, *make_target(Effort::Least)))};
    }
    std::vector<std::string> command{"ld", "-shared", "-Bsymbolic", "--eh-frame-hdr", "-o", library};
    for (const std::string& object : objects) {
        command.push_back(library.string() + std::to_string(command.size()) + ".o");
        write_file(command.back(), object);
    }
    const ProcessResult linked = run_process(command);
    if (linked.exit_code != 0) {
        throw InputError("the host's linker failed\n" + linked.errors);
    }
}

}  // namespace boardless::compiler
