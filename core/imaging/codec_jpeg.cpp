// JPEG goes through libjpeg itself: OpenCV fills the missing part of a cut file with grey and says nothing.

#include "core/base/text.h"
#include "core/imaging/codecs.h"
#include "core/imaging/colour_profile.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>

#include <jpeglib.h>

#include <jerror.h>

namespace pupil::codec {
namespace {

class Reader {
public:
    Reader() {
        info.err = jpeg_std_error(&m_errors);
        info.client_data = this;
        m_errors.error_exit = [](j_common_ptr common) { of(common).fail(); };
        m_errors.emit_message = [](j_common_ptr common, int /*level*/) { of(common).notice(); };
        jpeg_create_decompress(&info);
    }
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    ~Reader() { jpeg_destroy_decompress(&info); }

    /// Runs calls into libjpeg, which reports failure by a long jump: `calls` may own nothing.
    void attempt(const auto& calls) {
        if (setjmp(m_failure) != 0) { // NOLINT(modernize-avoid-setjmp-longjmp)
            throw m_ranOut ? damaged() : damaged(QString::fromLatin1(m_message.data()));
        }
        calls();
    }

    /// A progressive file can be cut between two scans, and arithmetic coding anywhere, without any
    /// block running out of bits.
    [[nodiscard]] bool lacksScans() const {
        if (!m_ranOut || info.coef_bits == nullptr) {
            return m_ranOut && info.arith_code != 0;
        }
        return std::any_of(info.coef_bits, info.coef_bits + info.num_components, [](const auto& bits) {
            return std::ranges::any_of(bits, [](int missing) { return missing != 0; });
        });
    }

    jpeg_decompress_struct info{};

private:
    static Reader& of(j_common_ptr common) { return *static_cast<Reader*>(common->client_data); }

    [[noreturn]] void fail() {
        m_errors.format_message(reinterpret_cast<j_common_ptr>(&info), m_message.data());
        std::longjmp(m_failure, 1); // NOLINT(modernize-avoid-setjmp-longjmp)
    }

    /// Running out of bytes is harmless while no block lacks bits: only the end marker is missing then.
    void notice() {
        if (m_errors.msg_code == JWRN_JPEG_EOF) {
            m_ranOut = true;
        } else if (m_errors.msg_code == JWRN_HIT_MARKER || m_errors.msg_code == JWRN_MUST_RESYNC) {
            fail();
        }
    }

    jpeg_error_mgr m_errors{};
    std::jmp_buf m_failure{};
    std::array<char, JMSG_LENGTH_MAX> m_message{};
    bool m_ranOut = false;
};

/// An interrupted copy can leave the rest of a file as zeros, which would decode as image data.
qsizetype writtenLength(const QByteArray& bytes) {
    constexpr qsizetype plausibleZeros = 32;
    const auto last = std::ranges::find_if(bytes.rbegin(), bytes.rend(), [](char byte) { return byte != 0; });
    return std::min<qsizetype>(bytes.size(), bytes.rend() - last + plausibleZeros);
}

int orientationOf(const jpeg_decompress_struct& info) {
    for (const auto* marker = info.marker_list; marker != nullptr; marker = marker->next) {
        const QByteArrayView data(marker->data, marker->data_length);
        if (marker->marker == JPEG_APP0 + 1 && data.startsWith("Exif")) {
            return exifOrientation(data);
        }
    }
    return 1;
}

QByteArray profileOf(Reader& reader) {
    JOCTET* data = nullptr;
    unsigned length = 0;
    reader.attempt([&] { jpeg_read_icc_profile(&reader.info, &data, &length); });
    const QByteArray profile(reinterpret_cast<const char*>(data), length);
    std::free(data);
    return profile;
}

} // namespace

Stored readJpeg(const QByteArray& bytes, const Wish& wish) {
    Reader reader;
    jpeg_decompress_struct& info = reader.info;
    reader.attempt([&] {
        jpeg_mem_src(&info, reinterpret_cast<const uchar*>(bytes.constData()), writtenLength(bytes));
        jpeg_save_markers(&info, JPEG_APP0 + 1, 0xffff);
        jpeg_save_markers(&info, JPEG_APP0 + 2, 0xffff);
        jpeg_read_header(&info, TRUE);
    });
    if (info.data_precision != 8) {
        throw Error(fill(tr("The file is a %1-bit JPEG, which Pupil does not read."), info.data_precision),
                    tr("Save it as PNG or TIFF."), Error::Kind::Unsupported);
    }
    const auto turn = admit(info.image_width, info.image_height);
    Stored stored{.fullSize = {static_cast<int>(info.image_width), static_cast<int>(info.image_height)},
                  .orientation = orientationOf(info)};
    const bool inks = info.num_components == 4;
    const QByteArray profile = inks || !wish.isLiteral ? profileOf(reader) : QByteArray();
    info.out_color_space = inks ? JCS_CMYK : JCS_RGB;
    if (info.num_components == 1) {
        info.out_color_space = JCS_GRAYSCALE;
    }
    while (wish.shortSide > 0 && info.scale_denom < 8 &&
           std::min(info.image_width, info.image_height) >= 2 * info.scale_denom * wish.shortSide) {
        info.scale_denom *= 2;
    }

    reader.attempt([&] { jpeg_start_decompress(&info); });
    cv::Mat pixels(static_cast<int>(info.output_height), static_cast<int>(info.output_width),
                   CV_8UC(info.output_components));
    reader.attempt([&] {
        while (info.output_scanline < info.output_height) {
            JSAMPROW row = pixels.ptr(static_cast<int>(info.output_scanline));
            jpeg_read_scanlines(&info, &row, 1);
        }
    });
    if (reader.lacksScans()) {
        throw damaged();
    }
    if (inks) {
        stored.pixels = inksToRgb(pixels, profile);
        return stored;
    }
    convertToSrgb(pixels, profile);
    if (pixels.channels() == 1) {
        cv::cvtColor(pixels, pixels, cv::COLOR_GRAY2RGB);
    }
    stored.pixels = pixels;
    return stored;
}

} // namespace pupil::codec
