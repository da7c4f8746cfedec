#include "sim/engine/source/compiler/parse/source/source_text.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/ConvertUTF.h>

namespace boardless::compiler {
namespace {

constexpr char kEndOfFileMark = '\x1A';
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

void unify_line_ends(std::string& text) {
    char* to = text.data();
    const char* end = to + text.size();
    for (const char* from = to; from < end; ++from) {
        if (*from != '\r') {
            *to++ = *from;
        } else if (from[1] != '\n') {
            *to++ = '\n';
        }
    }
    text.resize(static_cast<std::size_t>(to - text.data()));
}

}  // namespace

std::string normalise_source(std::string bytes) {
    if (std::string narrow; llvm::hasUTF16ByteOrderMark({bytes.data(), bytes.size()}) &&
                            llvm::convertUTF16ToUTF8String(llvm::ArrayRef(bytes.data(), bytes.size()), narrow)) {
        bytes = std::move(narrow);
    }
    if (bytes.starts_with(kUtf8Mark)) {
        bytes.erase(0, kUtf8Mark.size());
    }
    if (bytes.find('\r') != std::string::npos) {
        unify_line_ends(bytes);
    }
    const std::size_t last_text = bytes.find_last_not_of(std::string{' ', '\t', '\n', '\0', kEndOfFileMark});
    if (const std::size_t mark = bytes.find(kEndOfFileMark, last_text + 1); mark != std::string::npos) {
        bytes.resize(mark);
    }
    return bytes;
}

}  // namespace boardless::compiler
