#include "sim/engine/source/compiler/parse/clang/includes.hpp"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Lex/HeaderSearch.h>
#include <llvm/Support/xxhash.h>

#include "sim/support/input_error.hpp"

namespace boardless::compiler {
namespace {

namespace vfs = llvm::vfs;
using llvm::sys::fs::file_type;

vfs::Status status_of(const std::string& name, const std::string& identity, file_type type, std::size_t size = 0) {
    return {name, {0, llvm::xxh3_64bits(identity)}, {}, 0, 0, size, type, llvm::sys::fs::all_read};
}

class OpenFile : public vfs::File {
public:
    OpenFile(vfs::Status status, const std::string& text) : status_(std::move(status)), text_(text) {}

    llvm::ErrorOr<vfs::Status> status() override { return status_; }
    llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& /*name*/, std::int64_t /*size*/,
                                                                 bool /*needs_null*/, bool /*is_volatile*/) override {
        return llvm::MemoryBuffer::getMemBuffer(text_, status_.getName());
    }
    std::error_code close() override { return {}; }

private:
    vfs::Status status_;
    const std::string& text_;
};

class RecordingFileSystem : public vfs::FileSystem {
public:
    RecordingFileSystem(SourceFiles& files, Reporter& reporter) : files_(files), reporter_(reporter) {}

    llvm::ErrorOr<vfs::Status> status(const llvm::Twine& path) override {
        if (const auto folder = files_.find_folder(rooted(path))) {
            return status_of(path.str(), *folder, file_type::directory_file);
        }
        const auto file = openFileForRead(path);
        return file ? (*file)->status() : file.getError();
    }

    llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override {
        const auto file = files_.find_file(rooted(path));
        if (!file) {
            return std::errc::no_such_file_or_directory;
        }
        // No exception may pass through Clang.
        try {
            const std::string& text = files_.text_of(*file);
            vfs::Status status =
                status_of(files_.truthful_name(path.str()), *file, file_type::regular_file, text.size());
            status.ExposesExternalVFSPath = true;
            return std::make_unique<OpenFile>(status, text);
        } catch (const InputError& error) {
            reporter_.add({Message::Severity::Error, {path.str()}, error.message()});
            return std::errc::io_error;
        }
    }

    vfs::directory_iterator dir_begin(const llvm::Twine& /*folder*/, std::error_code& error) override {
        error = std::make_error_code(std::errc::not_supported);
        return {};
    }
    std::error_code setCurrentWorkingDirectory(const llvm::Twine& /*folder*/) override { return {}; }
    llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const override { return "/"; }

private:
    /// A cached unit may be used from any folder.
    static std::filesystem::path rooted(const llvm::Twine& path) { return std::filesystem::path("/") / path.str(); }

    SourceFiles& files_;
    Reporter& reporter_;
};

class IncludeFinder : public clang::PPCallbacks {
public:
    IncludeFinder(clang::Preprocessor& preprocessor, SourceFiles& files, Reporter& reporter, Unit& unit)
        : preprocessor_(preprocessor),
          sources_(preprocessor.getSourceManager()),
          files_(files),
          reporter_(reporter),
          unit_(unit) {}

    /// Keeps Clang from its own error. It still calls InclusionDirective().
    bool FileNotFound(llvm::StringRef /*name*/) override { return true; }

    void InclusionDirective(clang::SourceLocation hash, const clang::Token& /*directive*/, llvm::StringRef name,
                            bool is_angled, clang::CharSourceRange name_range, clang::OptionalFileEntryRef found,
                            llvm::StringRef /*search_path*/, llvm::StringRef /*relative_path*/,
                            const clang::Module* /*module*/, bool /*is_imported*/,
                            clang::SrcMgr::CharacteristicKind /*kind*/) override {
        if (found || is_too_deep_) {
            return;
        }
        const auto header = files_.find_header(name.str(), is_angled, sources_.getFilename(hash).str());
        const clang::OptionalFileEntryRef file =
            header ? preprocessor_.getFileManager().getOptionalFileRef(header->native()) : std::nullopt;
        if (!file) {
            preprocessor_.Diag(name_range.getBegin(), clang::diag::err_pp_file_not_found) << name;
            return;
        }
        if (files_.names_another_chip(name.str())) {
            const SourcePlace place = place_at(hash, sources_);
            reporter_.add(
                {.place = {place.file, place.line},
                 .text = "this header is for another chip; that of the " + reporter_.device().name + " is used instead",
                 .is_about_program = true},
                hash);
        }
        unit_.respelled_includes.emplace(name, *header);
        enter(*file, hash);
    }

private:
    void enter(clang::FileEntryRef file, clang::SourceLocation hash) {
        constexpr int kDeepestInclude = 200;  // Clang's own limit.
        int depth = 0;
        for (clang::SourceLocation at = hash; at.isValid(); at = sources_.getIncludeLoc(sources_.getFileID(at))) {
            ++depth;
        }
        is_too_deep_ = depth >= kDeepestInclude;
        if (is_too_deep_) {
            preprocessor_.Diag(hash, clang::diag::err_pp_include_too_deep);
        } else if (bool is_first = false; preprocessor_.getHeaderSearchInfo().ShouldEnterIncludeFile(
                       preprocessor_, file, false, false, nullptr, is_first)) {
            const auto kind = SdkLayout().holds(file.getName()) ? clang::SrcMgr::C_System : clang::SrcMgr::C_User;
            preprocessor_.EnterSourceFile(sources_.createFileID(file, hash, kind), nullptr, hash, is_first);
        }
    }

    clang::Preprocessor& preprocessor_;
    clang::SourceManager& sources_;
    SourceFiles& files_;
    Reporter& reporter_;
    Unit& unit_;
    bool is_too_deep_ = false;
};

}  // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> make_file_system(SourceFiles& files, Reporter& reporter) {
    return llvm::makeIntrusiveRefCnt<RecordingFileSystem>(files, reporter);
}

std::unique_ptr<clang::PPCallbacks> make_include_finder(clang::Preprocessor& preprocessor, SourceFiles& files,
                                                        Reporter& reporter, Unit& unit) {
    return std::make_unique<IncludeFinder>(preprocessor, files, reporter, unit);
}

}  // namespace boardless::compiler
