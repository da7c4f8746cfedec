#pragma once

#include <clang/Parse/Parser.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <llvm/ADT/DenseMap.h>

namespace boardless::compiler {

/// Lets names be declared as loosely as some release of XC16 does:
///
/// - A standard function such as sqrt() has its type without its header.
/// - A name that only newer headers have, such as uint16_t or itoa(), gives way to the firmware's own.
/// - A `void` function may be called before it is declared.
class Declarations : public clang::ExternalSemaSource {
public:
    Declarations(clang::Parser& parser, clang::Sema& sema) : parser_(parser), sema_(sema) {}

    /// For each declaration at file scope, once it is parsed.
    void take(clang::Decl& declaration);

    /// Clang asks this about a name that is not in scope.
    bool LookupUnqualified(clang::LookupResult& result, clang::Scope* scope) override;

private:
    clang::FunctionDecl* declare_standard_function(clang::IdentifierInfo& name, clang::SourceLocation location);
    void collect_early_calls();
    void check_against_early_call(const clang::NamedDecl& declaration, const clang::FunctionDecl& assumed);

    clang::Parser& parser_;
    clang::Sema& sema_;
    /// Kept out of scope, so that nothing of the firmware's conflicts with them.
    llvm::DenseMap<const clang::IdentifierInfo*, clang::NamedDecl*> newer_names_;
    /// Clang's implicit declarations of the functions that were called too early.
    llvm::DenseMap<const clang::IdentifierInfo*, const clang::FunctionDecl*> early_calls_;
};

}  // namespace boardless::compiler
