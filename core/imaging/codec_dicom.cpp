// DICOM's stored samples become values in the modality's units, with white the highest.
#include "core/base/text.h"
#include "core/imaging/dicom_source.h"
#include "core/imaging/jpeg2000.h"
#include "core/imaging/plane_reader.h"
#include "core/jobs/modules.h"

#include <QCryptographicHash>
#include <QFile>

#include <opencv2/core.hpp>

#include <map>

namespace pupil::codec {
namespace {

using ValueRange = std::pair<double, double>;

Error unknownDicom(const QString& kind) {
    return {fill(tr("Pupil does not read this kind of DICOM (%1)."), kind),
            tr("Export it uncompressed, as grey or RGB."), Error::Kind::Unsupported};
}

void changeValues(cv::Mat& plane, const auto& change) {
    for (float& value : std::span(plane.ptr<float>(), plane.total())) {
        value = static_cast<float>(change(value));
    }
}

void lookUp(cv::Mat& plane, const DicomSource::Table& table, bool isSigned) {
    const double first = isSigned ? static_cast<qint16>(table.first) : table.first;
    const auto last = static_cast<double>(table.entries.size() - 1);
    changeValues(plane, [&](float value) {
        return table.entries[static_cast<qsizetype>(value > first ? std::min(value - first, last) : 0)];
    });
}

/// Anonymisers give all patients the same word, which would make one group of them.
QString patientKey(const QByteArray& id) {
    static const QStringList placeholders{"",           "0",          "anon", "anonymous",
                                          "anonymized", "anonymised", "none", "unknown"};
    return placeholders.contains(plainName(QString::fromLatin1(id)))
               ? QString()
               : QString::fromLatin1(
                     QCryptographicHash::hash(id, QCryptographicHash::Sha256).toHex().left(12));
}

class DicomImage {
public:
    explicit DicomImage(const QString& path)
        : m_source(reinterpret_cast<OpenDicomSource>(
              moduleFunction("pupil-dicom", "pupilOpenDicom", tr("The DICOM reader")))(
              QFile::encodeName(path).constData())) {
        if (!m_source->problem.isEmpty()) {
            throw damaged(m_source->problem);
        }
        if (!m_source->hasPixels) {
            throw Error(tr("This DICOM file holds no image, as a report, a plan or an index does not."),
                        tr("Leave it out."), Error::Kind::Unsupported);
        }
        m_size = {whole(DicomTag::Columns), whole(DicomTag::Rows)};
        m_samples = whole(DicomTag::Samples, 1);
        m_bits = whole(DicomTag::BitsStored, whole(DicomTag::BitsAllocated));
        m_isSigned = whole(DicomTag::Signed) == 1;
        m_photometric = text(DicomTag::Photometric);
        if (m_size.isEmpty() || m_bits < 1 || m_bits > 64) {
            throw damaged();
        }
        orderFrames();
        chooseScale();
    }

    [[nodiscard]] QByteArray text(DicomTag tag, int frame = 0) const {
        return m_source->text(tag, frame).trimmed();
    }
    [[nodiscard]] bool isColour() const { return m_samples == 3 || isPalette(); }

    void requireKnownKind() const {
        static const QByteArrayList colours{"RGB", "YBR_FULL", "YBR_FULL_422", "YBR_ICT", "YBR_RCT"};
        if (!m_source->unknownSyntax.isEmpty()) {
            throw unknownDicom(m_source->unknownSyntax);
        }
        if (m_samples != 1 && (m_samples != 3 || !colours.contains(m_photometric))) {
            throw unknownDicom(QString::fromLatin1(m_photometric));
        }
        if (const int bits = whole(DicomTag::BitsAllocated); bits % 8 != 0) {
            throw unknownDicom(fill(tr("%1-bit samples"), bits));
        }
    }

    [[nodiscard]] Series series() const {
        const QByteArray name = text(DicomTag::SeriesDescription);
        const bool isUnicode = text(DicomTag::CharacterSet) == "ISO_IR 192";
        const double spacing =
            number(DicomTag::PixelSpacing, number(DicomTag::ImagerPixelSpacing, 0, 0, 1), 0, 1);
        return {.name = isUnicode ? QString::fromUtf8(name) : QString::fromLatin1(name),
                .x = m_size.width(),
                .y = m_size.height(),
                .z = static_cast<int>(m_order.size()) / m_times,
                .c = isColour() ? 3 : 1,
                .t = m_times,
                .pixelSize = spacing > 0 ? std::optional(1000 * spacing) : std::nullopt};
    }

    [[nodiscard]] Depth depth() const {
        Depth depth = deepDepth(isPalette() || m_isWindowed ? 8 : std::max(m_bits, 8), isColour() ? 3 : 1);
        if (!isPalette() && !m_isWindowed) {
            depth.bits = m_needsRange && depth.bits == 8 ? 16 : depth.bits;
            depth.full = std::max(m_scale.second, 1.0);
            depth.stack.window = depth.isDeep() ? m_window : std::nullopt;
        }
        depth.stack.patient = patientKey(text(DicomTag::PatientId));
        return depth;
    }

    [[nodiscard]] cv::Mat plane(const Place& place, int channel) {
        const int frame = m_order.at(place.t * (m_order.size() / m_times) + place.z);
        if (frame != m_frame) {
            m_planes = valuesOf(frame);
            m_frame = frame;
        }
        return m_planes.at(channel)(toCv(place.area)).clone();
    }

private:
    [[nodiscard]] bool isPalette() const { return m_samples == 1 && m_photometric == "PALETTE COLOR"; }

    [[nodiscard]] double number(DicomTag tag, double otherwise, int frame = 0, int index = 0) const {
        bool isNumber = false;
        const double value = text(tag, frame).split('\\').value(index).toDouble(&isNumber);
        return isNumber && std::abs(value) < 1e18 ? value : otherwise;
    }

    [[nodiscard]] int whole(DicomTag tag, int otherwise = 0, int frame = 0) const {
        return static_cast<int>(std::clamp(number(tag, otherwise, frame), 0.0, 1e6));
    }

    [[nodiscard]] double slope(int frame) const {
        const double stated = number(DicomTag::Slope, 1, frame);
        return stated != 0 ? stated : 1;
    }

    /// The frames of a film are times, and others are slices, unless each says at which time it was taken.
    void orderFrames() {
        static const QByteArrayList filming{"US", "IVUS", "XA", "RF", "ES", "XC"};
        const int frames = std::max(1, whole(DicomTag::Frames));
        const bool areTimed = !text(DicomTag::TemporalPosition).isEmpty();
        std::map<int, QList<int>> byTime;
        for (int frame = 0; frame < frames; ++frame) {
            byTime[areTimed ? whole(DicomTag::TemporalPosition, 0, frame) : 0] << frame;
        }
        bool isGrid = true;
        for (const auto& [time, own] : byTime) {
            m_order += own;
            isGrid = isGrid && own.size() * std::ssize(byTime) == frames;
        }
        const bool isFilm = !text(DicomTag::FrameTime).isEmpty() ||
                            !text(DicomTag::FrameTimeVector).isEmpty() ||
                            filming.contains(text(DicomTag::Modality));
        if (areTimed && isGrid) {
            m_times = static_cast<int>(byTime.size());
        } else {
            std::ranges::sort(m_order);
            m_times = isFilm ? frames : 1;
        }
    }

    void chooseScale() {
        const double lowest = m_isSigned ? -std::exp2(m_bits - 1) : 0;
        const ValueRange stored =
            m_source->hasFloats ? ValueRange(0, 1) : ValueRange(lowest, lowest + std::exp2(m_bits) - 1);
        m_scale = stored;
        if (isColour()) {
            return;
        }
        m_modality = m_source->table(DicomLut::Modality);
        const double intercept = number(DicomTag::Intercept, 0);
        m_scale = std::minmax({stored.first * slope(0) + intercept, stored.second * slope(0) + intercept});
        if (!m_modality.entries.isEmpty()) {
            m_scale = {0, std::exp2(m_modality.bits) - 1};
        }
        if (const double width = number(DicomTag::WindowWidth, 0); width > 0) {
            // The standard's formula is for whole numbers, and has no slope left at a width of 1.
            const double low = number(DicomTag::WindowCentre, 0) - width / 2;
            m_window = {low, low + (width >= 2 ? width - 1 : width)};
        } else if (m_voi = m_source->table(DicomLut::Voi); !m_voi.entries.isEmpty()) {
            m_isVoiSigned = m_scale.first < 0;
            m_window = m_scale = {0, std::exp2(m_voi.bits) - 1};
        }
        m_isInverted = m_photometric == "MONOCHROME1";
        if (m_window && m_isInverted) {
            m_window = {inverted(m_window->second), inverted(m_window->first)};
        }
        m_needsRange = m_isSigned || m_scale != stored;
        m_isWindowed = m_window && m_bits <= 8 && !m_needsRange;
    }

    [[nodiscard]] double inverted(double value) const { return m_scale.first + m_scale.second - value; }

    /// The bits around the stored ones may hold anything, such as an overlay.
    [[nodiscard]] cv::Mat numbersOf(const QByteArray& bytes, int width) const {
        const auto count = static_cast<int>(bytes.size() / width);
        cv::Mat numbers(1, count, CV_32F);
        if (m_source->hasFloats) {
            cv::Mat(1, count, width == 8 ? CV_64F : CV_32F, const_cast<char*>(bytes.constData()))
                .convertTo(numbers, CV_32F);
            return numbers;
        }
        static_assert(Q_BYTE_ORDER == Q_LITTLE_ENDIAN, "A sample is copied to the low bytes of a word");
        const int bits = std::min(m_bits, 8 * width);
        const int high = std::clamp(whole(DicomTag::HighBit, bits - 1), bits - 1, 8 * width - 1);
        auto* to = numbers.ptr<float>();
        for (qsizetype i = 0; i < count; ++i) {
            quint64 word = 0;
            std::memcpy(&word, bytes.constData() + i * width, width);
            word <<= 63 - high;
            to[i] = m_isSigned ? static_cast<float>(static_cast<qint64>(word) >> (64 - bits))
                               : static_cast<float>(word >> (64 - bits));
        }
        return numbers;
    }

    [[nodiscard]] std::vector<cv::Mat> unpacked(const DicomSource::Frame& frame) const {
        const qint64 pixels = pixelsIn(m_size);
        // Two pixels then share their colour: Y, Y, Cb, Cr.
        const bool isPaired = frame.photometric == "YBR_FULL_422" && m_samples == 3 && pixels % 2 == 0 &&
                              frame.bytes.size() == 2 * pixels;
        const qint64 count = pixels * (isPaired ? 2 : m_samples);
        const auto width = static_cast<int>(frame.bytes.size() / count);
        if (width < (m_source->hasFloats ? 4 : 1) || width > 8) {
            throw damaged();
        }
        const cv::Mat numbers = numbersOf(frame.bytes, width).colRange(0, static_cast<int>(count));
        std::vector<cv::Mat> planes;
        if (isPaired) {
            cv::Mat ycc(1, static_cast<int>(pixels / 2), CV_32FC(6));
            cv::mixChannels(numbers.reshape(4), ycc, {0, 0, 2, 1, 3, 2, 1, 3, 2, 4, 3, 5});
            cv::split(ycc.reshape(3, m_size.height()), planes);
        } else if (whole(DicomTag::Planar) == 1) {
            for (int sample = 0; sample < m_samples; ++sample) {
                planes.push_back(numbers.reshape(1, m_samples).row(sample).reshape(1, m_size.height()));
            }
        } else {
            cv::split(numbers.reshape(m_samples, m_size.height()), planes);
        }
        if (m_samples == 3 && frame.photometric.startsWith("YBR_FULL")) {
            yccToRgb(planes, m_bits);
        }
        return planes;
    }

    [[nodiscard]] std::vector<cv::Mat> decoded(const DicomSource::Frame& frame) const {
        Jpeg2000 image(frame.bytes);
        if (image.levels().first() != m_size || image.components() != m_samples) {
            throw damaged();
        }
        std::vector<cv::Mat> planes = image.decode(frame.photometric.startsWith("YBR_FULL"));
        if (m_samples == 1 && m_isSigned != image.isSigned()) { // the attribute is the one to believe
            const double span = std::exp2(image.bits());
            const double lowest = m_isSigned ? -span / 2 : 0;
            changeValues(planes[0],
                         [&](float value) { return std::fmod(value - lowest + span, span) + lowest; });
        }
        return planes;
    }

    [[nodiscard]] std::vector<cv::Mat> throughPalette(const cv::Mat& indices) const {
        std::vector<cv::Mat> planes;
        for (const DicomLut colour : {DicomLut::Red, DicomLut::Green, DicomLut::Blue}) {
            const DicomSource::Table table = m_source->table(colour);
            if (table.entries.isEmpty()) {
                throw unknownDicom(tr("a palette in segments"));
            }
            cv::Mat& plane = planes.emplace_back(indices.clone());
            lookUp(plane, table, m_isSigned);
            if (table.bits > 8 || std::ranges::max(table.entries) > 255) {
                plane /= 257;
            }
        }
        return planes;
    }

    [[nodiscard]] std::vector<cv::Mat> valuesOf(int index) const {
        const auto turn = admit(m_size.width(), m_size.height());
        const DicomSource::Frame frame = m_source->frame(index);
        if (frame.bytes.isEmpty()) {
            throw damaged(m_source->problem);
        }
        std::vector<cv::Mat> planes = frame.isJpeg2000 ? decoded(frame) : unpacked(frame);
        if (isColour()) {
            return isPalette() ? throughPalette(planes[0]) : planes;
        }
        cv::Mat& grey = planes[0];
        if (m_modality.entries.isEmpty()) {
            grey.convertTo(grey, CV_32F, slope(index), number(DicomTag::Intercept, 0, index));
        } else {
            lookUp(grey, m_modality, m_isSigned);
        }
        if (!m_voi.entries.isEmpty()) {
            lookUp(grey, m_voi, m_isVoiSigned);
        }
        if (m_isInverted) {
            grey.convertTo(grey, CV_32F, -1, inverted(0));
        }
        if (m_isWindowed && m_window) {
            const double low = m_window->first;
            const double high = m_window->second;
            changeValues(
                grey, [&](float value) { return 255 * std::clamp((value - low) / (high - low), 0.0, 1.0); });
        }
        return planes;
    }

    std::unique_ptr<DicomSource> m_source;
    QSize m_size;
    int m_samples = 1;
    int m_bits = 8;
    bool m_isSigned = false;
    QByteArray m_photometric;

    QList<int> m_order; ///< The frames, time by time.
    int m_times = 1;

    DicomSource::Table m_modality;
    DicomSource::Table m_voi; ///< Only where there is no window.
    bool m_isVoiSigned = false;
    ValueRange m_scale; ///< The lowest and highest value that there can be.
    std::optional<ValueRange> m_window;
    bool m_isInverted = false;
    bool m_needsRange = false;
    bool m_isWindowed = false; ///< Bytes get no intensity range, so their window is applied here.

    int m_frame = -1;
    std::vector<cv::Mat> m_planes; ///< Of that frame.
};

} // namespace

PlaneReader openDicom(const QString& path, const Wish& wish) {
    const auto image = std::make_shared<DicomImage>(path);
    const Series series = image->series();
    if (image->text(DicomTag::SlideColumns).toInt() > 0 && series.z * series.t > 1) { // its frames are tiles
        std::optional<PlaneReader> slide = openSlide(path, wish);
        if (!slide) {
            throw unknownDicom(tr("tiles that are not of a whole slide"));
        }
        slide->depth.stack.patient = image->depth().stack.patient;
        return *slide;
    }
    image->requireKnownKind();
    return {.series = {series},
            .depth = image->depth(),
            .levels = {QSize(series.x, series.y)},
            .plane = [image](const Place& place, int channel) { return image->plane(place, channel); }};
}

} // namespace pupil::codec
