#include "core/imaging/jpeg2000.h"

#include "core/imaging/codecs.h"

#include <opencv2/imgproc.hpp>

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

Jpeg2000::Jpeg2000(QByteArray bytes) {
    m_codec.reset(opj_create_decompress(bytes.startsWith("\xff\x4f") ? OPJ_CODEC_J2K : OPJ_CODEC_JP2));
    m_buffer.buffer() = std::move(bytes);
    const bool isOpen = m_buffer.open(QIODevice::ReadOnly);
    m_stream.reset(streamOver(m_buffer));
    opj_dparameters_t parameters;
    opj_set_default_decoder_parameters(&parameters);
    opj_image_t* image = nullptr;
    const bool isRead = isOpen && opj_setup_decoder(m_codec.get(), &parameters) != 0 &&
                        opj_read_header(m_stream.get(), m_codec.get(), &image) != 0;
    m_image.reset(image);
    if (!isRead || image == nullptr || image->numcomps == 0 || !std::in_range<int>(image->x1) ||
        !std::in_range<int>(image->y1)) {
        throw damaged();
    }
    if (opj_codestream_info_v2_t* info = opj_get_cstr_info(m_codec.get())) {
        const opj_tile_info_v2_t& tile = info->m_default_tile_info;
        m_convertsColours = tile.mct != 0;
        m_resolutions = tile.tccp_info != nullptr ? static_cast<int>(tile.tccp_info->numresolutions) : 1;
        opj_destroy_cstr_info(&info);
    }
}

QList<QSize> Jpeg2000::levels() const {
    const opj_image_t& image = *m_image;
    QList<QSize> sizes;
    for (int level = 0; level < std::clamp(m_resolutions, 1, 16); ++level) {
        const auto halved = [level](qint64 x) { return static_cast<int>((x + (1 << level) - 1) >> level); };
        sizes << QSize(halved(image.x1) - halved(image.x0), halved(image.y1) - halved(image.y0));
    }
    return sizes;
}

QByteArray Jpeg2000::profile() const {
    return {reinterpret_cast<const char*>(m_image->icc_profile_buf),
            static_cast<qsizetype>(m_image->icc_profile_len)};
}

std::vector<cv::Mat> Jpeg2000::decode(bool isYcc, int level) {
    const QSize size = levels().at(level);
    opj_codec_t* codec = m_codec.get();
    opj_image_t* image = m_image.get();
    const bool isReduced = level == 0 || (opj_set_decoded_resolution_factor(codec, level) != 0 &&
                                          opj_set_decode_area(codec, image, 0, 0, 0, 0) != 0);
    if (!isReduced || opj_decode(codec, m_stream.get(), image) == 0) {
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
    if (planes.size() >= 3 && !m_convertsColours && (isYcc || isMarked)) {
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
