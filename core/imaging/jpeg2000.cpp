#include "core/imaging/jpeg2000.h"

#include "core/imaging/codecs.h"

#include <QBuffer>

#include <opencv2/imgproc.hpp>
#include <openjpeg.h>

namespace pupil::codec {
namespace {

opj_stream_t* streamOver(QBuffer& buffer) {
    opj_stream_t* stream = opj_stream_create(1 << 16, OPJ_TRUE);
    opj_stream_set_user_data(stream, &buffer, nullptr);
    opj_stream_set_user_data_length(stream, buffer.size());
    opj_stream_set_read_function(stream, [](void* data, OPJ_SIZE_T length, void* from) {
        const qint64 count =
            static_cast<QBuffer*>(from)->read(static_cast<char*>(data), static_cast<qint64>(length));
        return static_cast<OPJ_SIZE_T>(count > 0 ? count : -1);
    });
    opj_stream_set_skip_function(stream, [](OPJ_OFF_T length, void* from) -> OPJ_OFF_T {
        auto* source = static_cast<QBuffer*>(from);
        const qint64 target = source->pos() + length;
        return target >= 0 && target <= source->size() && source->seek(target) ? length : -1;
    });
    opj_stream_set_seek_function(stream, [](OPJ_OFF_T target, void* from) -> OPJ_BOOL {
        auto* source = static_cast<QBuffer*>(from);
        return target >= 0 && target <= source->size() && source->seek(target) ? OPJ_TRUE : OPJ_FALSE;
    });
    return stream;
}

} // namespace

struct Jpeg2000::Decoder {
    QBuffer buffer;
    std::unique_ptr<opj_stream_t, decltype(&opj_stream_destroy)> stream{nullptr, opj_stream_destroy};
    std::unique_ptr<opj_codec_t, decltype(&opj_destroy_codec)> codec{nullptr, opj_destroy_codec};
    std::unique_ptr<opj_image_t, decltype(&opj_image_destroy)> image{nullptr, opj_image_destroy};
    int resolutions = 1;
    bool convertsColours = false; ///< The codestream has its own transform to RGB.
};

Jpeg2000::Jpeg2000(QByteArray bytes) : m_decoder(std::make_unique<Decoder>()) {
    Decoder& decoder = *m_decoder;
    decoder.codec.reset(opj_create_decompress(bytes.startsWith("\xff\x4f") ? OPJ_CODEC_J2K : OPJ_CODEC_JP2));
    decoder.buffer.buffer() = std::move(bytes);
    const bool isOpen = decoder.buffer.open(QIODevice::ReadOnly);
    decoder.stream.reset(streamOver(decoder.buffer));
    opj_dparameters_t parameters;
    opj_set_default_decoder_parameters(&parameters);
    opj_image_t* image = nullptr;
    const bool isRead = isOpen && opj_setup_decoder(decoder.codec.get(), &parameters) != 0 &&
                        opj_read_header(decoder.stream.get(), decoder.codec.get(), &image) != 0;
    decoder.image.reset(image);
    if (!isRead || image == nullptr || image->numcomps == 0 || !std::in_range<int>(image->x1) ||
        !std::in_range<int>(image->y1)) {
        throw damaged();
    }
    if (opj_codestream_info_v2_t* info = opj_get_cstr_info(decoder.codec.get())) {
        const opj_tile_info_v2_t& tile = info->m_default_tile_info;
        decoder.convertsColours = tile.mct != 0;
        decoder.resolutions =
            tile.tccp_info != nullptr ? static_cast<int>(tile.tccp_info->numresolutions) : 1;
        opj_destroy_cstr_info(&info);
    }
}

Jpeg2000::~Jpeg2000() = default;

QList<QSize> Jpeg2000::levels() const {
    const opj_image_t& image = *m_decoder->image;
    QList<QSize> sizes;
    for (int level = 0; level < std::clamp(m_decoder->resolutions, 1, 16); ++level) {
        const auto halved = [level](qint64 x) { return static_cast<int>((x + (1 << level) - 1) >> level); };
        sizes << QSize(halved(image.x1) - halved(image.x0), halved(image.y1) - halved(image.y0));
    }
    return sizes;
}

int Jpeg2000::components() const {
    return static_cast<int>(m_decoder->image->numcomps);
}

int Jpeg2000::bits() const {
    return static_cast<int>(m_decoder->image->comps->prec);
}

bool Jpeg2000::isSigned() const {
    return m_decoder->image->comps->sgnd != 0;
}

bool Jpeg2000::endsInAlpha() const {
    return m_decoder->image->comps[components() - 1].alpha != 0;
}

QByteArray Jpeg2000::profile() const {
    return {reinterpret_cast<const char*>(m_decoder->image->icc_profile_buf),
            static_cast<qsizetype>(m_decoder->image->icc_profile_len)};
}

std::vector<cv::Mat> Jpeg2000::decode(bool isYcc, int level) {
    const QSize size = levels().at(level);
    opj_codec_t* codec = m_decoder->codec.get();
    opj_image_t* image = m_decoder->image.get();
    const bool isReduced = level == 0 || (opj_set_decoded_resolution_factor(codec, level) != 0 &&
                                          opj_set_decode_area(codec, image, 0, 0, 0, 0) != 0);
    if (!isReduced || opj_decode(codec, m_decoder->stream.get(), image) == 0) {
        throw damaged();
    }
    std::vector<cv::Mat> planes;
    for (const opj_image_comp_t& component : std::span(image->comps, image->numcomps)) {
        if (component.data == nullptr) {
            throw damaged();
        }
        cv::Mat& plane = planes.emplace_back();
        cv::Mat(static_cast<int>(component.h), static_cast<int>(component.w), CV_32S, component.data)
            .convertTo(plane, CV_32F);
        if (const cv::Size full(size.width(), size.height()); plane.size() != full) {
            cv::resize(plane, plane, full, 0, 0, cv::INTER_NEAREST_EXACT);
        }
    }
    const bool isMarked = image->color_space == OPJ_CLRSPC_SYCC;
    if (planes.size() >= 3 && !m_decoder->convertsColours && (isYcc || isMarked)) {
        yccToRgb(planes, bits());
    }
    return planes;
}

void yccToRgb(std::vector<cv::Mat>& planes, int bits) {
    const auto middle = static_cast<float>(std::exp2(bits - 1));
    const auto level = [&](float value) { return std::clamp(std::round(value), 0.0F, 2 * middle - 1); };
    auto* first = planes[0].ptr<float>();
    auto* second = planes[1].ptr<float>();
    auto* third = planes[2].ptr<float>();
    for (size_t i = 0; i < planes[0].total(); ++i) {
        const float luma = first[i];
        const float blue = second[i] - middle;
        const float red = third[i] - middle;
        first[i] = level(luma + 1.402F * red);
        second[i] = level(luma - 0.344136F * blue - 0.714136F * red);
        third[i] = level(luma + 1.772F * blue);
    }
}

} // namespace pupil::codec
