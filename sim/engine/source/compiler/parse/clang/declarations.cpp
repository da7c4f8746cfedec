#include "sim/engine/source/compiler/parse/clang/declarations.hpp"

#include <clang/AST/DeclContextInternals.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Lookup.h>
#include <llvm/ADT/StringSwitch.h>

namespace boardless::compiler {
namespace {

/// What __BL_NEWER() of the SDK's prelude.h puts before a name.
constexpr llvm::StringLiteral kNewerPrefix = "__bl_newer_";

/// Clang's number for a function of the headers that XC16 knows by heart, or 0.
unsigned find_standard_function(llvm::StringRef name, const clang::Builtin::Context& builtins) {
    for (unsigned id = 1; id < clang::Builtin::FirstTSBuiltin; ++id) {
        if (builtins.isPredefinedLibFunction(id) && builtins.getName(id) == name) {
            const llvm::StringRef header = builtins.getHeaderName(id);
            return header == "math.h" || header == "stdio.h" || header == "stdlib.h" || header == "string.h" ? id : 0;
        }
    }
    return 0;
}

}  // namespace

void Declarations::take(clang::Decl& declaration) {
    collect_early_calls();
    if (!llvm::isa<clang::FunctionDecl, clang::VarDecl, clang::TypedefDecl>(declaration)) {
        return;
    }
    auto& named = llvm::cast<clang::NamedDecl>(declaration);
    if (llvm::StringRef name = named.getName(); name.consume_front(kNewerPrefix)) {
        sema_.TUScope->RemoveDecl(&named);
        sema_.IdResolver.RemoveDecl(&named);
        named.setDeclName(sema_.getPreprocessor().getIdentifierInfo(name));
        newer_names_[named.getIdentifier()] = &named;
    } else if (const clang::FunctionDecl* assumed = early_calls_.lookup(named.getIdentifier())) {
        check_against_early_call(named, *assumed);
        early_calls_.erase(named.getIdentifier());
    }
}

bool Declarations::LookupUnqualified(clang::LookupResult& result, clang::Scope* /*scope*/) {
    clang::IdentifierInfo* name = result.getLookupName().getAsIdentifierInfo();
    if (name == nullptr || result.isForRedeclaration() || result.getLookupKind() != clang::Sema::LookupOrdinaryName) {
        return false;
    }
    clang::NamedDecl* found = newer_names_.lookup(name);
    // The parser stands on the name, or has just passed it.
    if (found == nullptr && sema_.getCurFunctionDecl() != nullptr &&
        (parser_.getCurToken().is(clang::tok::l_paren) || parser_.NextToken().is(clang::tok::l_paren))) {
        found = declare_standard_function(*name, result.getNameLoc());
    }
    if (found != nullptr) {
        result.addDecl(found);
    }
    return found != nullptr;
}

clang::FunctionDecl* Declarations::declare_standard_function(clang::IdentifierInfo& name,
                                                             clang::SourceLocation location) {
    clang::ASTContext& context = sema_.getASTContext();
    const unsigned id = find_standard_function(name.getName(), context.BuiltinInfo);
    if (id == 0) {
        // Clang's table lacks these, whose results are no `int`.
        const clang::QualType result = llvm::StringSwitch<clang::QualType>(name.getName())
                                           .Case("atof", context.DoubleTy)
                                           .Case("atol", context.LongTy)
                                           .Case("atoll", context.LongLongTy)
                                           .Default({});
        return result.isNull()
                   ? nullptr
                   : clang::FunctionDecl::Create(context, context.getTranslationUnitDecl(), location, location, &name,
                                                 context.getFunctionNoProtoType(result), nullptr, clang::SC_Extern,
                                                 false, false, /*hasWrittenPrototype=*/false);
    }
    clang::ASTContext::GetBuiltinTypeError error = clang::ASTContext::GE_None;
    const clang::QualType type = context.GetBuiltinType(id, error);
    if (type.isNull()) {
        return nullptr;
    }
    clang::FunctionDecl* function = sema_.CreateBuiltin(&name, type, id, location);
    // It is an ordinary function of our library, as when its header declares it. Clang would fold a built-in.
    auto* format = function->getAttr<clang::FormatAttr>();
    function->dropAttrs();
    if (format != nullptr) {
        function->addAttr(format);
    }
    return function;
}

/// Takes them out of the table in which Clang would find that they conflict with a later declaration.
void Declarations::collect_early_calls() {
    clang::StoredDeclsMap* table = sema_.getASTContext().getExternCContextDecl()->getLookupPtr();
    if (table == nullptr) {
        return;
    }
    for (auto& [name, declarations] : llvm::make_early_inc_range(*table)) {
        const auto* function = llvm::dyn_cast_or_null<clang::FunctionDecl>(declarations.getAsDecl());
        if (function != nullptr && function->isImplicit()) {
            early_calls_.try_emplace(function->getIdentifier(), function);
            table->erase(function->getDeclName());
        }
    }
}

/// By GCC's rule, which is Clang's but for `void`.
void Declarations::check_against_early_call(const clang::NamedDecl& declaration, const clang::FunctionDecl& assumed) {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
    if (function != nullptr && function->isStatic()) {
        sema_.Diag(declaration.getLocation(), clang::diag::err_static_non_static) << &declaration;
    } else if (function == nullptr ||
               !(function->getReturnType()->isVoidType() ||
                 sema_.getASTContext().typesAreCompatible(assumed.getType(), function->getType()))) {
        sema_.Diag(declaration.getLocation(), clang::diag::err_conflicting_types) << &declaration;
    } else {
        return;
    }
    sema_.Diag(assumed.getLocation(), clang::diag::note_previous_implicit_declaration);
}

}  // namespace boardless::compiler
