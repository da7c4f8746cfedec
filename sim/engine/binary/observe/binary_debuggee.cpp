#include "sim/engine/binary/observe/binary_debuggee.hpp"

#include <set>

namespace boardless::binary {

void BinaryDebuggee::listen(SpotListener* listener) {
    listener_ = listener;
    if (spots_.empty()) {
        find_spots();
        is_armed_.resize(spots_.size());
    }
}

void BinaryDebuggee::find_spots() {
    const CodeMap& map = file_.code;
    spots_.resize(core_.op_count);
    std::set<std::pair<CodeMap::ScopeId, int>> begun_since_jump;
    for (std::uint32_t address = 2; address / 2 < spots_.size(); address += 2) {
        const CodeMap::Word& word = map.at(address);
        if (word.scope == CodeMap::kNoScope || file_.program.functions[map.scopes()[word.scope].function].is_library) {
            continue;
        }
        const CodeMap::Word& before = map.at(address - 2);
        Spot& spot = spots_[address / 2] = {{word.file, word.line, map.scopes()[word.scope].function}};
        for (CodeMap::ScopeId scope = word.scope; scope != map.outermost(scope); scope = map.scopes()[scope].caller) {
            ++spot.inline_depth;
        }
        spot.begins_line = word.line != 0 && word.starts_line;
        const bool is_new = spot.begins_line && (before.line != word.line || before.scope != word.scope);
        spot.takes_breakpoint = is_new && begun_since_jump.emplace(word.scope, word.line).second;
        if (const isa::Operation operation = code_.decode(address).operation;
            operation == isa::Operation::Jump || operation == isa::Operation::Return) {
            begun_since_jump.clear();
        }
    }
    for (const CodeMap::Scope& scope : map.scopes()) {
        mark_entry(scope);
    }
}

bool BinaryDebuggee::starts_with_link(CodeMap::ScopeId scope) const {
    return scope != CodeMap::kNoScope &&
           code_.decode(file_.code.scopes()[scope].start).operation == isa::Operation::Link;
}

// Without optimisation, a function's first line makes its frame and stores its parameters there.
void BinaryDebuggee::mark_entry(const CodeMap::Scope& scope) {
    const SpotId first = scope.start / 2;
    if (first >= spots_.size()) {
        return;
    }
    SpotId entry = first;
    if (const CodeMap::ScopeId own = file_.code.starting_at(scope.start);
        starts_with_link(own) && spots_[first].place.line != 0) {
        do {
            ++entry;
        } while (entry + 1 < spots_.size() && file_.code.at(2 * entry).scope == own && !spots_[entry].begins_line);
        entry = entry < spots_.size() && file_.code.at(2 * entry).scope == own ? entry : first;
        spots_[first].begins_line = spots_[first].takes_breakpoint = entry == first;
        spots_[entry].takes_breakpoint = true;
    }
    spots_[entry].is_entry = true;
    spots_[entry].place.function = spots_[entry].place.line == 0 ? scope.function : spots_[entry].place.function;
}

void BinaryDebuggee::arm(const std::vector<SpotId>& spots) {
    is_armed_.assign(is_armed_.size(), false);
    for (const SpotId spot : spots) {
        if (code_.can_run(2 * spot)) {
            is_armed_[spot] = true;
            code_.keep_slow(2 * spot);
        }
    }
}

std::vector<StackFrame> BinaryDebuggee::stack() {
    constexpr unsigned kReturnAddressAndW14 = 6;
    const CodeMap& map = file_.code;
    std::vector<StackFrame> frames;
    FramePointers pointers{true, core_.w(isa::kFramePointer), core_.w(isa::kStackPointer)};
    std::uint16_t frame = core_.frame;
    for (const std::uint32_t address : places_.trace()) {
        CodeMap::ScopeId scope = map.at(address).scope;
        if (!pointers.is_innermost && starts_with_link(map.outermost(scope))) {
            pointers.w14 = frame + kReturnAddressAndW14;
        }
        for (const SourcePlace& place : places_.describe(std::vector{address})) {
            frames.push_back({place, address, locals_at(address, scope, pointers)});
            scope = scope != CodeMap::kNoScope ? map.scopes()[scope].caller : scope;
        }
        if (frames.back().place.function == "main") {
            break;
        }
        pointers = {.w15 = frame};
        frame = core_.outer_frames[frame / 2];
    }
    return frames;
}

std::vector<Local> BinaryDebuggee::locals_at(std::uint32_t address, CodeMap::ScopeId scope,
                                             const FramePointers& pointers) const {
    std::vector<Local> locals;
    for (const LinkedLocal& info : file_.locals) {
        if (info.scope != scope || address < info.start || address >= info.end) {
            continue;
        }
        Local& local = locals.emplace_back(Local{info.name, info.type});
        if (info.home == LinkedLocal::Home::InRegister && pointers.is_innermost) {
            local.address = 2 * info.w;
        } else if (const auto base = info.w == isa::kStackPointer ? pointers.w15 : pointers.w14;
                   base && info.home == LinkedLocal::Home::BehindRegister) {
            local.address = *base + info.offset;
        }
    }
    return locals;
}

std::optional<ListedInstruction> BinaryDebuggee::disassemble(std::uint32_t address) const {
    if (!code_.can_run(address) || !code_.is_programmed(address)) {
        return std::nullopt;
    }
    const isa::Fetched fetched = code_.fetch(address);
    ListedInstruction listed{
        isa::disassemble(fetched, info_), {fetched.word, fetched.next_word}, places_.describe(address)};
    listed.words.resize(code_.decode(address).words);
    return listed;
}

}  // namespace boardless::binary
