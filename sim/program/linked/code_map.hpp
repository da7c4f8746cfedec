#pragma once

#include <cstdint>
#include <vector>

#include "sim/program/program.hpp"

namespace boardless {

/// Says which function and which line each instruction of a linked program belongs to.
class CodeMap {
public:
    using ScopeId = std::uint32_t;
    static constexpr ScopeId kNoScope = UINT32_MAX;

    /// The body of a function, or of one call that was inlined.
    struct Scope {
        FunctionId function = 0;
        std::uint32_t start = 0;
        ScopeId caller = kNoScope;  ///< The scope that it is inlined into, which comes earlier in the list.
        FileId call_file = 0;
        int call_line = 0;
    };

    struct Word {
        ScopeId scope = kNoScope;  ///< The innermost.
        FileId file = 0;           ///< File 0 is the linked file itself.
        int line = 0;              ///< 0 if it is not known.
        bool starts_line = false;
    };

    const Word& at(std::uint32_t address) const {
        static const Word kUnknown;
        return address / 2 < words_.size() ? words_[address / 2] : kUnknown;
    }
    const std::vector<Scope>& scopes() const { return scopes_; }
    /// The function that the scope is, or is inlined into.
    ScopeId outermost(ScopeId scope) const {
        while (scope != kNoScope && scopes_[scope].caller != kNoScope) {
            scope = scopes_[scope].caller;
        }
        return scope;
    }
    /// kNoScope unless a function starts there.
    ScopeId starting_at(std::uint32_t address) const {
        const ScopeId scope = outermost(at(address).scope);
        return scope != kNoScope && scopes_[scope].start == address ? scope : kNoScope;
    }

    // For building it. What lies past the end of the code is ignored.
    void set_code_end(std::uint32_t address) { words_.resize(address / 2); }
    /// An inlined scope takes only words of its caller.
    ScopeId add_scope(const Scope& scope, std::uint32_t end);
    void set_line(std::uint32_t start, std::uint32_t end, FileId file, int line);

private:
    std::vector<Scope> scopes_;
    std::vector<Word> words_;
};

}  // namespace boardless
