// HEIC and AVIF keep their rotation in the container, and libheif applies it. Their EXIF only repeats it.

#include "core/base/text.h"
#include "core/imaging/codecs.h"
#include "core/imaging/colour_profile.h"
#include "core/imaging/transparency.h"

#include <libheif/heif.h>

#include <memory>

namespace pupil::codec {
namespace {

void check(const heif_error& result) {
    if (result.code == heif_error_Unsupported_feature || result.code == heif_error_Plugin_loading_error) {
        throw Error(
            fill(tr("Pupil does not read this kind of HEIF (%1)."), QString::fromUtf8(result.message)),
            tr("Save it as JPEG or PNG."), Error::Kind::Unsupported);
    }
    if (result.code != heif_error_Ok) {
        throw damaged();
    }
}

QByteArray profileOf(const heif_image_handle* handle) {
    QByteArray profile(static_cast<qsizetype>(heif_image_handle_get_raw_color_profile_size(handle)), '\0');
    if (!profile.isEmpty()) {
        check(heif_image_handle_get_raw_color_profile(handle, profile.data()));
    }
    return profile;
}

/// Of values from 0 to `full`, which a profile expects to fill their 16 bits.
cv::Mat deepInSrgb(const cv::Mat& values, double full, const QByteArray& profile) {
    if (profile.isEmpty()) {
        return values.clone();
    }
    cv::Mat wide;
    values.convertTo(wide, CV_16U, 65535 / full);
    convertToSrgb(wide, profile);
    wide.convertTo(wide, CV_16U, full / 65535);
    return wide;
}

} // namespace

Stored readHeif(const QByteArray& bytes, const Wish& wish) {
    static const heif_error started = heif_init(nullptr);
    check(started);
    const std::unique_ptr<heif_context, decltype(&heif_context_free)> context(heif_context_alloc(),
                                                                              heif_context_free);
    check(
        heif_context_read_from_memory_without_copy(context.get(), bytes.constData(), bytes.size(), nullptr));

    std::unique_ptr<heif_image_handle, decltype(&heif_image_handle_release)> handle(
        nullptr, heif_image_handle_release);
    check(heif_context_get_primary_image_handle(context.get(), std::out_ptr(handle)));
    const auto turn =
        admit(heif_image_handle_get_width(handle.get()), heif_image_handle_get_height(handle.get()));

    const int bits = heif_image_handle_get_luma_bits_per_pixel(handle.get());
    const bool deep = bits > 8 && wish.keepsBits;
    const bool hasAlpha = heif_image_handle_has_alpha_channel(handle.get()) != 0;
    const heif_chroma deepLayout =
        hasAlpha ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RRGGBB_LE;
    std::unique_ptr<heif_image, decltype(&heif_image_release)> image(nullptr, heif_image_release);
    check(heif_decode_image(handle.get(), std::out_ptr(image), heif_colorspace_RGB,
                            deep ? deepLayout : heif_chroma_interleaved_RGBA, nullptr));
    int stride = 0;
    uint8_t* plane = heif_image_get_plane(image.get(), heif_channel_interleaved, &stride);
    const QByteArray profile = wish.isLiteral ? QByteArray() : profileOf(handle.get());
    cv::Mat rgba(heif_image_get_height(image.get(), heif_channel_interleaved),
                 heif_image_get_width(image.get(), heif_channel_interleaved),
                 deep ? CV_16UC(hasAlpha ? 4 : 3) : CV_8UC4, plane, stride);
    if (deep) {
        Stored stored{.fullSize = {rgba.cols, rgba.rows},
                      .depth = deepDepth(
                          heif_image_get_bits_per_pixel_range(image.get(), heif_channel_interleaved), 3)};
        setPlanes(stored, deepInSrgb(rgba, stored.depth.full, profile));
        return stored;
    }
    convertToSrgb(rgba, profile);
    const bool premultiplied = heif_image_handle_is_premultiplied_alpha(handle.get()) != 0;
    return {.pixels = flatten(rgba, premultiplied ? Alpha::Premultiplied : Alpha::Straight, wish.isLiteral),
            .fullSize = {rgba.cols, rgba.rows}};
}

} // namespace pupil::codec
