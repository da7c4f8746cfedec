#include "sim/support/picture/png.hpp"

#include <png.h>

#include <cereal/external/base64.hpp>
#include <csetjmp>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"

namespace boardless {
namespace {

constexpr png_uint_32 kLongestSide = 4096;
constexpr std::uintmax_t kLargestFile = 64U << 20U;
constexpr int kChannels = 4;

/// Reads the samples as they are stored. libpng's simplified reader would apply the gamma that an image editor
/// may have added, and so change colours that nobody changed.
class Decoder {
public:
    explicit Decoder(std::string_view bytes)
        : rest_(bytes),
          png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, png_const_charp) {})),
          info_(png_create_info_struct(png_)) {}
    ~Decoder() { png_destroy_read_struct(&png_, &info_, nullptr); }
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;

    bool decode() {
        if (setjmp(png_jmpbuf(png_)) != 0) {
            return false;
        }
        png_set_read_fn(png_, this, take);
        png_set_user_limits(png_, kLongestSide, kLongestSide);
        png_read_png(png_, info_, PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_SCALE_16 | PNG_TRANSFORM_GRAY_TO_RGB, nullptr);
        return true;
    }

    Picture picture() const {
        Picture result(static_cast<int>(png_get_image_width(png_, info_)),
                       static_cast<int>(png_get_image_height(png_, info_)));
        const int channels = png_get_channels(png_, info_);
        for (int y = 0; y < result.height; ++y) {
            const png_byte* sample = png_get_rows(png_, info_)[y];
            for (int x = 0; x < result.width; ++x, sample += channels) {
                const unsigned alpha = channels == kChannels ? sample[3] : 255;
                const auto on_white = [&](int channel) { return (sample[channel] * alpha + 127) / 255 + 255 - alpha; };
                result.at(x, y) = on_white(0) << 16U | on_white(1) << 8U | on_white(2);
            }
        }
        return result;
    }

    const std::string& problem() const { return problem_; }

private:
    static void take(png_structp png, png_bytep target, std::size_t count) {
        std::string_view& rest = static_cast<Decoder*>(png_get_io_ptr(png))->rest_;
        if (count > rest.size()) {
            png_error(png, "the file ends early");
        }
        std::memcpy(target, rest.data(), count);
        rest.remove_prefix(count);
    }

    [[noreturn]] static void fail(png_structp png, png_const_charp message) {
        static_cast<Decoder*>(png_get_error_ptr(png))->problem_ = message;
        png_longjmp(png, 1);
    }

    std::string_view rest_;
    std::string problem_;
    png_structp png_;
    png_infop info_;
};

}  // namespace

std::string encode_png(const Picture& picture) {
    std::vector<png_byte> samples;
    samples.reserve(picture.pixels.size() * 3);
    for (const Picture::Color color : picture.pixels) {
        for (const unsigned shift : {16U, 8U, 0U}) {
            samples.push_back(static_cast<png_byte>(color >> shift));
        }
    }
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = static_cast<png_uint_32>(picture.width);
    image.height = static_cast<png_uint_32>(picture.height);
    image.format = PNG_FORMAT_RGB;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&image, bytes.data(), &size, 0, samples.data(), 0, nullptr) == 0) {
        throw std::runtime_error(std::string("cannot encode a picture: ") + image.message);
    }
    return bytes.substr(0, size);  // A copy, since resize() would keep the room for an uncompressed picture.
}

void write_png(const std::filesystem::path& path, const Picture& picture) {
    write_file(path, encode_png(picture));
}

std::string png_data_url(std::string_view bytes) {
    return "data:image/png;base64," +
           cereal::base64::encode(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

Picture decode_png(std::string_view bytes, const std::filesystem::path& origin) {
    Decoder decoder(bytes);
    if (!decoder.decode()) {
        throw InputError(origin, 0, "the picture is broken, or is no PNG (" + decoder.problem() + ")");
    }
    return decoder.picture();
}

Picture read_png(const std::filesystem::path& path) {
    return decode_png(read_file(path, kLargestFile), path);
}

}  // namespace boardless
