#include "sim/engine/source/compiler/lower/host_runtime.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

namespace boardless::compiler {

HostRuntime::HostRuntime(llvm::Module& host) : host_(host) {
    llvm::IRBuilder<> types(host.getContext());
    state_ = add_symbol(abi::kStateSymbol, types.getInt8Ty(), sizeof(abi::State));
    memory_ = add_symbol(abi::kMemorySymbol, types.getInt8Ty(), abi::kCoreBytes);
    // Where LLVM knows of more alignment it loads a word as 32 bits, which stalls after a 16-bit store. With a section
    // of its own, it may not raise the alignment either.
    memory_->setAlignment(llvm::Align(1));
    memory_->setSection(".bss.memory");
    shadow_ = add_symbol(abi::kShadowSymbol, types.getInt32Ty(), abi::kMemoryBytes);
    pointer_slots_ = add_symbol(abi::kPointerSlotsSymbol, types.getInt32Ty(), abi::kPointerSlots);
    callers_ = add_symbol(abi::kCallersSymbol, types.getInt64Ty(), abi::kCallerSlots);
    callers_->setSection(memory_->getSection());  // Which aligns the section, for the CPU's core.
    watched_ = add_symbol(abi::kWatchedSymbol, types.getInt8Ty(), 0);
    counters_ = add_symbol(abi::kCountersSymbol, types.getInt64Ty(), 0);
    stop_points_ = add_symbol(abi::kStopPointsSymbol, types.getInt8Ty(), 0);
    cells_ = add_symbol(abi::kCellsSymbol, types.getPtrTy(), abi::kCallerSlots);
}

llvm::GlobalVariable* HostRuntime::add_symbol(const char* name, llvm::Type* element, std::size_t count) {
    llvm::Type* type = llvm::ArrayType::get(element, count);
    auto* symbol = new llvm::GlobalVariable(host_, type, false, llvm::GlobalValue::ExternalLinkage,
                                            llvm::Constant::getNullValue(type), name);
    symbol->setVisibility(llvm::GlobalValue::ProtectedVisibility);
    symbol->setAlignment(llvm::Align(64));
    return symbol;
}

void HostRuntime::resize(llvm::GlobalVariable*& symbol, std::size_t count) {
    constexpr std::size_t kSizeStep = 4096;  // So that an edit seldom changes the code of other files.
    llvm::GlobalVariable* sized =
        add_symbol("", symbol->getValueType()->getArrayElementType(), llvm::alignTo(count + 1, kSizeStep));
    sized->takeName(symbol);
    symbol->replaceAllUsesWith(sized);
    std::exchange(symbol, sized)->eraseFromParent();
}

void HostRuntime::finish(const Manifest& manifest, llvm::ArrayRef<llvm::Constant*> entries) {
    resize(watched_, manifest.program.functions.size());
    resize(counters_, manifest.counter_count);
    resize(stop_points_, manifest.stop_points.size());
    llvm::GlobalVariable* table = add_symbol(abi::kEntriesSymbol, state_->getType(), entries.size());
    table->setInitializer(llvm::ConstantArray::get(llvm::cast<llvm::ArrayType>(table->getValueType()), entries));
}

llvm::Value* HostRuntime::state(llvm::IRBuilder<>& builder, std::size_t offset) const {
    return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), state_, offset);
}

llvm::Function* HostRuntime::add_function(llvm::FunctionType* type, const llvm::Twine& name) {
    // A prefix keeps a firmware's own memcpy, say, from being taken for the host's.
    auto* function = llvm::Function::Create(type, llvm::GlobalValue::InternalLinkage, "firmware." + name, host_);
    function->setUWTableKind(llvm::UWTableKind::Async);
    // Only with a count does LLVM trust the branch weights enough to keep the rare paths' operands out of registers.
    function->setEntryCount(1000);
    return function;
}

llvm::Value* HostRuntime::call(llvm::IRBuilder<>& builder, abi::Request request, llvm::ArrayRef<llvm::Value*> operands,
                               bool rare) {
    llvm::Type* word = builder.getInt64Ty();
    llvm::Type* reply = llvm::StructType::get(word, word);
    if (!rare) {
        const std::size_t slot = offsetof(abi::State, handlers) + sizeof(abi::Handler) * static_cast<int>(request);
        llvm::SmallVector<llvm::Value*> arguments{
            builder.CreateLoad(builder.getPtrTy(), state(builder, offsetof(abi::State, cpu)))};
        arguments.append(operands.begin(), operands.end());
        auto* type = llvm::FunctionType::get(reply, {builder.getPtrTy(), word, word, word, word, word}, false);
        arguments.resize(type->getNumParams(), llvm::UndefValue::get(word));
        return builder.CreateCall(type, builder.CreateLoad(builder.getPtrTy(), state(builder, slot)), arguments);
    }

    llvm::Function*& wrapper = rare_calls_[request];
    if (wrapper == nullptr) {
        const llvm::SmallVector<llvm::Type*> parameters(operands.size(), word);
        wrapper = add_function(llvm::FunctionType::get(reply, parameters, false), "request");
        wrapper->setCallingConv(llvm::CallingConv::PreserveMost);
        wrapper->addFnAttr(llvm::Attribute::NoInline);
        llvm::IRBuilder<> body(llvm::BasicBlock::Create(host_.getContext(), "", wrapper));
        const llvm::SmallVector<llvm::Value*> passed(llvm::make_pointer_range(wrapper->args()));
        body.CreateRet(call(body, request, passed, false));
        wrapper = request == abi::Request::Reached ? filter_stop_points(*wrapper) : wrapper;
    }
    llvm::CallInst* result = builder.CreateCall(wrapper, operands);
    result->setCallingConv(wrapper->getCallingConv());
    return result;
}

// A data breakpoint has every line come here, and a call to the CPU would cost several times as much.
llvm::Function* HostRuntime::filter_stop_points(llvm::Function& request) {
    llvm::Function* filter = add_function(request.getFunctionType(), "stop_point");
    filter->copyAttributesFrom(&request);
    const llvm::SmallVector<llvm::Value*> operands(llvm::make_pointer_range(filter->args()));
    llvm::Value* point = operands.back();
    const auto block = [&] { return llvm::BasicBlock::Create(host_.getContext(), "", filter); };
    llvm::IRBuilder<> code(block());
    llvm::BasicBlock* asks = block();
    const auto ask_unless = [&](llvm::Value* condition) {
        llvm::BasicBlock* next = block();
        code.CreateCondBr(condition, next, asks, llvm::MDBuilder(host_.getContext()).createLikelyBranchWeights());
        code.SetInsertPoint(next);
    };
    const auto word_at = [&](llvm::Value* place) {
        return code.CreateAlignedLoad(code.getInt16Ty(), place, llvm::Align(1));
    };

    llvm::Value* count = code.CreateLoad(code.getInt32Ty(), state(code, offsetof(abi::State, watched_count)));
    ask_unless(code.CreateIsNotNull(count));
    ask_unless(
        code.CreateIsNull(code.CreateLoad(code.getInt8Ty(), code.CreateGEP(code.getInt8Ty(), stop_points_, point))));
    llvm::BasicBlock* passes = block();
    for (unsigned i = 0; i < std::tuple_size_v<decltype(abi::State::watched_words)>; ++i) {
        const std::size_t watched = offsetof(abi::State, watched_words) + i * sizeof(abi::WatchedWord);
        llvm::Value* address =
            code.CreateZExt(word_at(state(code, watched + offsetof(abi::WatchedWord, address))), code.getInt64Ty());
        llvm::Value* before = word_at(state(code, watched + offsetof(abi::WatchedWord, value)));
        ask_unless(code.CreateICmpEQ(word_at(code.CreateGEP(code.getInt8Ty(), memory_, address)), before));
        llvm::BasicBlock* next = block();
        code.CreateCondBr(code.CreateICmpEQ(count, code.getInt32(i + 1)), passes, next);
        code.SetInsertPoint(next);
    }
    code.CreateUnreachable();

    code.SetInsertPoint(passes);
    code.CreateStore(code.CreateTrunc(point, code.getInt32Ty()), state(code, offsetof(abi::State, last_passed)));
    code.CreateRet(code.CreateInsertValue(llvm::PoisonValue::get(filter->getReturnType()), filter->getArg(1), 1));

    code.SetInsertPoint(asks);
    llvm::CallInst* reply = code.CreateCall(&request, operands);
    reply->setCallingConv(request.getCallingConv());
    code.CreateRet(reply);
    return filter;
}

void HostRuntime::tag_access(llvm::Instruction& access, const llvm::Value* object) {
    llvm::MDNode*& tag = tags_[object];
    if (tag == nullptr) {
        llvm::MDBuilder metadata(host_.getContext());
        llvm::MDNode* type = metadata.createTBAAScalarTypeNode(
            object != nullptr ? "global " + object->getName().str() : "local", metadata.createTBAARoot("data space"));
        tag = metadata.createTBAAStructTagNode(type, type, 0);
    }
    access.setMetadata(llvm::LLVMContext::MD_tbaa, tag);
}

}  // namespace boardless::compiler
