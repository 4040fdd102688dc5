#include "core/base/random.h"
#include "core/imaging/decode.h"
#include "core/imaging/shrink.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QtEndian>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

using namespace pupil;
using namespace pupil::test;

namespace {

cv::Mat swapped(const cv::Mat& pixels) {
    cv::Mat result;
    cv::cvtColor(pixels, result, cv::COLOR_RGB2BGR);
    return result;
}

/// How a file with this EXIF orientation stores an upright image, from the standard's table of where
/// row 0 and column 0 lie.
cv::Mat storedAs(const cv::Mat& upright, int orientation) {
    const bool turned = orientation > 4;
    const bool fromRight = QList{2, 3, 6, 7}.contains(orientation);
    const bool fromBottom = QList{3, 4, 7, 8}.contains(orientation);
    cv::Mat stored(turned ? upright.cols : upright.rows, turned ? upright.rows : upright.cols, CV_8UC3);
    for (int y = 0; y < upright.rows; ++y) {
        for (int x = 0; x < upright.cols; ++x) {
            const int across = fromRight ? upright.cols - 1 - x : x;
            const int down = fromBottom ? upright.rows - 1 - y : y;
            stored.at<cv::Vec3b>(turned ? across : down, turned ? down : across) =
                upright.at<cv::Vec3b>(y, x);
        }
    }
    return stored;
}

QByteArray withExif(const cv::Mat& rgb, const char* extension, int orientation) {
    std::vector<uchar> exif{'M', 'M',  0, 42, 0, 0, 0, 8, 0, 1,
                            1,   0x12, 0, 3,  0, 0, 0, 1, 0, static_cast<uchar>(orientation),
                            0,   0,    0, 0,  0, 0};
    std::vector<uchar> bytes;
    cv::imencodeWithMetadata(extension, swapped(rgb), {cv::IMAGE_METADATA_EXIF},
                             std::vector{cv::Mat(exif).reshape(1, 1)}, bytes);
    return QByteArrayView(bytes).toByteArray();
}

QByteArray bigEndian(std::initializer_list<qint64> numbers) {
    QByteArray bytes;
    for (const qint64 number : numbers) {
        const auto word = qToBigEndian(static_cast<quint32>(number));
        bytes.append(reinterpret_cast<const char*>(&word), sizeof(word));
    }
    return bytes;
}

using Primaries = std::array<cv::Vec3d, 3>;
const Primaries adobeRgb{
    {{0.60974, 0.31111, 0.01947}, {0.20528, 0.62567, 0.06087}, {0.14919, 0.06322, 0.74457}}};
const Primaries srgb{{{0.43607, 0.22249, 0.01392}, {0.38515, 0.71687, 0.09708}, {0.14307, 0.06061, 0.71410}}};

/// An ICC profile whose curve is a gamma, or else that of sRGB. Without primaries it is for grey.
QByteArray profileOf(const std::optional<Primaries>& primaries, std::optional<double> gamma) {
    const auto fixed = [](double value) { return bigEndian({std::lround(value * 65536)}); };
    const auto point = [&](const cv::Vec3d& xyz) { return fixed(xyz[0]) + fixed(xyz[1]) + fixed(xyz[2]); };
    const QByteArray white = point({0.9642, 1, 0.8249});
    const QByteArray curve = gamma ? "para" + bigEndian({0, 0}) + fixed(*gamma)
                                   : "para" + bigEndian({0, 3 << 16}) + fixed(2.4) + fixed(1 / 1.055) +
                                         fixed(0.055 / 1.055) + fixed(1 / 12.92) + fixed(0.04045);
    QMap<QByteArray, QByteArray> tags{{"wtpt", "XYZ " + bigEndian({0}) + white}};
    for (int i = 0; const char colour : QByteArray(primaries ? "rgb" : "k")) {
        tags[colour + QByteArray("TRC")] = curve;
        if (primaries) {
            tags[colour + QByteArray("XYZ")] = "XYZ " + bigEndian({0}) + point(primaries->at(i++));
        }
    }
    const qsizetype start = 132 + 12 * tags.size();
    QByteArray index;
    QByteArray body;
    for (const auto& [name, data] : tags.asKeyValueRange()) {
        index += name + bigEndian({start + body.size(), data.size()});
        body += data;
    }
    const QByteArray head = bigEndian({start + body.size(), 0, 0x02100000}) +
                            (primaries ? "mntrRGB XYZ " : "mntrGRAYXYZ ") + QByteArray(12, '\0') + "acsp";
    return (head.leftJustified(68, '\0') + white).leftJustified(128, '\0') + bigEndian({tags.size()}) +
           index + body;
}

QByteArray withProfile(const cv::Mat& bgr, const QByteArray& extension, const QByteArray& profile) {
    if (extension == ".jpg") {
        const QByteArray segment = QByteArray("ICC_PROFILE\0\1\1", 14) + profile;
        return encode(bgr, ".jpg").insert(2, bigEndian({0xffe20002 + segment.size()}) + segment);
    }
    const std::vector<uchar> block(profile.begin(), profile.end());
    std::vector<uchar> bytes;
    cv::imencodeWithMetadata(extension.toStdString(), bgr, {cv::IMAGE_METADATA_ICCP},
                             std::vector{cv::Mat(block).reshape(1, 1)}, bytes);
    return QByteArrayView(bytes).toByteArray();
}

/// A cross of `ink` on `paper`, both BGRA.
cv::Mat crossOf(const cv::Scalar& ink, const cv::Scalar& paper) {
    cv::Mat image(32, 32, CV_8UC4, paper);
    image.rowRange(14, 18) = ink;
    image.colRange(14, 18) = ink;
    return image;
}

class DecodeTest : public QObject {
    Q_OBJECT
    Folder m_folder;

    Image decoded(const QByteArray& bytes, int shortSide = 0) {
        return decodeImage(m_folder.put("file.jpg", bytes), shortSide);
    }

    cv::Mat opened(const QByteArray& bytes, const Exposure& exposure = {}) {
        return asBytes(decodeImage(m_folder.put("file", bytes), 0, exposure).pixels);
    }

    /// The largest error in any channel of a pixel.
    double errorAt(const QByteArray& bytes, cv::Point at, const cv::Vec3d& rgb,
                   const Exposure& exposure = {}) {
        return cv::norm(cv::Vec3d(opened(bytes, exposure).at<cv::Vec3b>(at)), rgb, cv::NORM_INF);
    }

private Q_SLOTS:
    void theContentDecidesTheFormat_data() {
        QTest::addColumn<QByteArray>("extension");
        for (const char* extension : {".jpg", ".png", ".bmp", ".tif", ".webp", ".gif", ".avif"}) {
            QTest::newRow(extension) << QByteArray(extension);
        }
    }
    void theContentDecidesTheFormat() {
        QFETCH(const QByteArray, extension);
        const cv::Mat image = gradient({64, 40});
        const QByteArray bytes = encode(swapped(image), extension.constData());
        for (const char* name : {"猫 ü 🐈.JPG", "no extension", "wrong.Png"}) {
            const QString file = m_folder.put(name, bytes);
            QVERIFY(looksLikeImage(file));
            QCOMPARE_LT(meanDifference(decodeImage(file).pixels, image), extension == ".gif" ? 25 : 3);
        }
        VERIFY_REFUSED(decoded(bytes.first(bytes.size() / 2)), Damaged, "file.jpg");
    }

    void orientationIsApplied() {
        const cv::Mat image = gradient({64, 40});
        for (int orientation = 1; orientation <= 8; ++orientation) {
            const cv::Mat stored = storedAs(image, orientation);
            QStringList files{m_folder.filePath("turned.tif")};
            writeTiff(files.first(), stored, {.orientation = orientation});
            for (const char* extension : {".jpg", ".png", ".webp"}) {
                files << m_folder.put(QString("turned") + extension,
                                      withExif(stored, extension, orientation));
            }
            for (const QString& file : files) {
                QVERIFY2(meanDifference(decodeImage(file).pixels, image) < 3,
                         qPrintable(fill("%1 %2", file, orientation)));
                QCOMPARE(decodeImage(file, 1).fullSize, QSize(64, 40));
            }
        }
    }

    void transparencyLiesOverWhite() {
        // 40% opaque: 0.4 * colour + 0.6 * 255.
        const cv::Mat colour(4, 4, CV_8UC3, cv::Scalar(233, 193, 153));
        const cv::Mat grey(4, 4, CV_8UC3, cv::Scalar::all(193));
        const auto tiff = [&](int type, const cv::Scalar& value, bool premultiplied) {
            writeTiff(m_folder.filePath("alpha.tif"), cv::Mat(4, 4, type, value),
                      {.premultiplied = premultiplied});
            return decodeImage(m_folder.filePath("alpha.tif")).pixels;
        };
        QCOMPARE_LE(meanDifference(tiff(CV_8UC4, {200, 100, 0, 102}, false), colour), 1);
        QCOMPARE_LE(meanDifference(tiff(CV_8UC4, {80, 40, 0, 102}, true), colour), 1);
        QCOMPARE_LE(meanDifference(tiff(CV_16UC4, cv::Scalar(200, 100, 0, 102) * 257, false), colour), 1);
        QCOMPARE_LE(meanDifference(tiff(CV_8UC2, {100, 102}, false), grey), 1);
        QCOMPARE_LE(meanDifference(tiff(CV_16UC2, cv::Scalar(100, 102) * 257, false), grey), 1);
        const cv::Mat bgra(4, 4, CV_8UC4, cv::Scalar(0, 100, 200, 102));
        for (const char* extension : {".png", ".webp"}) {
            QCOMPARE_LE(
                meanDifference(decodeImage(m_folder.put("alpha", encode(bgra, extension))).pixels, colour),
                1);
        }
    }

    void strokesOnTransparencyStayVisible() {
        for (const int ink : {255, 215, 128, 0}) {
            for (const int hidden : {0, 255, ink}) {
                const cv::Mat cross =
                    crossOf(cv::Scalar(ink, ink, ink, 255), cv::Scalar(hidden, hidden, hidden, 0));
                cv::Mat deep;
                cross.convertTo(deep, CV_16U, 257);
                const cv::Vec3d ground = cv::Vec3d::all(ink > 200 ? 0 : 255);
                for (const QByteArray& bytes : {encode(cross, ".png"), encode(cross, ".webp"),
                                                encode(cross, ".bmp"), encode(deep, ".png")}) {
                    QCOMPARE(errorAt(bytes, {16, 16}, cv::Vec3d::all(ink)), 0);
                    QCOMPARE(errorAt(bytes, {2, 2}, ground), 0);
                    QCOMPARE(errorAt(bytes, {2, 2}, cv::Vec3d::all(255), {.isLiteral = true}), 0);
                }
                QCOMPARE(
                    errorAt(encode(deep, ".png"), {2, 2}, ground, {.range = IntensityRange{.high = 65535}}),
                    0);
            }
        }
        for (const char* extension : {".gif", ".avif"}) {
            const QByteArray bytes = encode(crossOf(cv::Scalar::all(255), {}), extension);
            QCOMPARE_LT(errorAt(bytes, {16, 16}, cv::Vec3d::all(255)), 30);
            QCOMPARE_LT(errorAt(bytes, {2, 2}, {}), 30);
        }
    }

    void softStrokesStayVisible() {
        cv::Mat soft;
        cv::GaussianBlur(crossOf(cv::Scalar::all(255), {}), soft, {}, 2);
        QCOMPARE(errorAt(encode(soft, ".png"), {2, 2}, {}), 0);
    }

    void whiteAndBlackStrokesBothShow() {
        cv::Mat cross = crossOf(cv::Scalar::all(255), {});
        cross.rowRange(14, 18) = cv::Scalar(0, 0, 0, 255);
        QCOMPARE(errorAt(encode(cross, ".png"), {2, 2}, cv::Vec3d::all(128)), 0);
    }

    void cutOutsStayOnWhite() {
        const cv::Rect object(6, 6, 20, 20);
        cv::Mat photo(32, 32, CV_8UC4, cv::Scalar());
        cv::cvtColor(noise(object.size(), 1), photo(object), cv::COLOR_RGB2RGBA);
        cv::Mat haloed = photo.clone();
        cv::rectangle(haloed, object, cv::Scalar::all(255));
        cv::Mat outlined(32, 32, CV_8UC4, cv::Scalar());
        outlined(object) = cv::Scalar::all(255);
        cv::rectangle(outlined, object, {0, 0, 0, 255});
        for (const cv::Mat& image : {photo, haloed, outlined, cv::Mat(32, 32, CV_8UC4, cv::Scalar())}) {
            QCOMPARE(errorAt(encode(image, ".png"), {2, 2}, cv::Vec3d::all(255)), 0);
        }
    }

    void anAlphaOfZeroEverywhereHidesNothing() {
        for (const char* extension : {".png", ".bmp"}) {
            const QByteArray bytes = encode(crossOf({10, 20, 200, 0}, {}), extension);
            QCOMPARE(errorAt(bytes, {16, 16}, {200, 20, 10}), 0);
            QCOMPARE(errorAt(bytes, {16, 16}, cv::Vec3d::all(255), {.isLiteral = true}), 0);
        }
    }

    void aBmpIsReadByItsColourMasks() {
        const auto bmp = [](const char* start, const char* header, const char* bits, const char* rest) {
            return QByteArray::fromHex(QByteArray("424d 00000000 00000000") + start + header +
                                       "01000000 01000000 0100" + bits + "03000000" + QByteArray(40, '0') +
                                       rest);
        };
        const auto shortHeader = [&](const char* rest) { return bmp("42000000", "28000000", "2000", rest); };
        QCOMPARE(errorAt(shortHeader("0000ff00 00ff0000 ff000000 1020f000"), {}, {0xf0, 0x20, 0x10}), 0);
        QCOMPARE(errorAt(shortHeader("000000ff 0000ff00 00ff0000 331020f0"), {}, {0xf0, 0x20, 0x10}), 0);
        QCOMPARE(errorAt(shortHeader("0000ff00 00ff0000 ff000000 00000000"), {}, {}), 0);
        QCOMPARE_LT(
            errorAt(bmp("46000000", "38000000", "1000", "00f80000 e0070000 1f000000 00000000 00f80000"), {},
                    {255, 0, 0}),
            8);
    }

    void colourProfilesAreConvertedToSrgb_data() {
        QTest::addColumn<QByteArray>("extension");
        for (const char* extension : {".jpg", ".png", ".webp", ".avif"}) {
            QTest::newRow(extension) << QByteArray(extension);
        }
    }
    void colourProfilesAreConvertedToSrgb() {
        QFETCH(const QByteArray, extension);
        const QByteArray wide = profileOf(adobeRgb, 2.2);
        const QByteArray red = withProfile({16, 16, CV_8UC3, {44, 44, 188}}, extension, wide);
        QCOMPARE_LE(errorAt(red, {}, {220, 40, 40}), 3);
        QCOMPARE_LE(errorAt(red, {}, {188, 44, 44}, {.isLiteral = true}), 2);
        QList<QByteArray> idleProfiles{profileOf(srgb, {}), QByteArray(wide).replace("rXYZ", "none")};
        if (extension != ".png") { // whose encoder refuses these
            idleProfiles << wide.first(200) << profileOf({}, 1);
        }
        for (const QByteArray& idle : std::as_const(idleProfiles)) {
            const QByteArray bytes = withProfile(noise({16, 16}, 3), extension, idle);
            QCOMPARE(meanDifference(opened(bytes), opened(bytes, {.isLiteral = true})), 0);
        }
    }

    void profilesLeaveAlphaMeasurementsAndMasksAlone() {
        const QByteArray wide = profileOf(adobeRgb, 2.2);
        const QByteArray cutOut = withProfile(crossOf({44, 44, 188, 255}, {}), ".png", wide);
        QCOMPARE_LE(errorAt(cutOut, {16, 16}, {220, 40, 40}), 2);
        QCOMPARE(errorAt(cutOut, {}, cv::Vec3d::all(255)), 0);
        QCOMPARE_LE(errorAt(withProfile({4, 4, CV_16UC3, cv::Scalar(44, 44, 188) * 257}, ".png", wide), {},
                            {220, 40, 40}),
                    2);
        // Half of the light is 188 in sRGB.
        const auto grey = [](int type, int value, const char* extension) {
            return withProfile({4, 4, type, cv::Scalar(value)}, extension, profileOf({}, 1));
        };
        QCOMPARE_LE(errorAt(grey(CV_8U, 128, ".png"), {}, cv::Vec3d::all(188)), 1);
        QCOMPARE_LE(errorAt(grey(CV_8U, 128, ".jpg"), {}, cv::Vec3d::all(188)), 1);
        QCOMPARE(errorAt(grey(CV_16U, 128 * 257, ".png"), {}, cv::Vec3d::all(128)), 0);
        QCOMPARE(errorAt(grey(CV_8U, 3, ".png"), {}, cv::Vec3d::all(3)), 0);
    }

    void aCutJpegIsDamagedButOneWithoutItsEndMarkerIsWhole_data() {
        QTest::addColumn<QByteArray>("bytes");
        const cv::Mat image = noise({200, 120}, 1);
        QTest::newRow("baseline") << encode(image, ".jpg");
        QTest::newRow("progressive") << encode(image, ".jpg", {cv::IMWRITE_JPEG_PROGRESSIVE, 1});
        QTest::newRow("restart markers") << encode(image, ".jpg", {cv::IMWRITE_JPEG_RST_INTERVAL, 2});
    }
    void aCutJpegIsDamagedButOneWithoutItsEndMarkerIsWhole() {
        QFETCH(const QByteArray, bytes);
        const cv::Mat whole = decodeImage(m_folder.put("whole.jpg", bytes)).pixels;
        QCOMPARE(meanDifference(decodeImage(m_folder.put("a.jpg", bytes.chopped(2))).pixels, whole), 0);
        QCOMPARE(meanDifference(decodeImage(m_folder.put("b.jpg", bytes + "trailer")).pixels, whole), 0);
        const QByteArray half = bytes.first(bytes.size() / 2);
        for (const int shortSide : {0, 1}) {
            VERIFY_REFUSED(decoded(half, shortSide), Damaged, "file.jpg");
            VERIFY_REFUSED(decoded(half + "\xff\xd9", shortSide), Damaged, "file.jpg");
            VERIFY_REFUSED(decoded(half.leftJustified(bytes.size(), '\0'), shortSide), Damaged, "file.jpg");
            VERIFY_REFUSED(decoded(bytes.first(bytes.lastIndexOf("\xff\xda")), shortSide), Damaged,
                           "file.jpg");
            VERIFY_REFUSED(decoded(bytes.chopped(40), shortSide), Damaged, "file.jpg");
        }
    }

    void inksComeOutAsTheirColour() {
        // Full magenta under 40% black.
        const QString file = m_folder.filePath("inks.tif");
        for (const int depth : {CV_8U, CV_16U}) {
            writeTiff(
                file,
                cv::Mat(2, 2, CV_MAKETYPE(depth, 4), cv::Scalar(0, 255, 0, 102) * (depth == CV_8U ? 1 : 257)),
                {.inks = true});
            QCOMPARE(decodeImage(file).pixels.at<cv::Vec3b>(1, 1), cv::Vec3b(153, 0, 153));
        }
    }

    void theOldestBmpKeepsItsColour() {
        const QByteArray bmp =
            QByteArray::fromHex("424d 1e000000 00000000 1a000000 0c000000 0100 0100 0100 1800 1020f000");
        QCOMPARE(decodeImage(m_folder.put("old.bmp", bmp)).pixels.at<cv::Vec3b>(0, 0),
                 cv::Vec3b(0xf0, 0x20, 0x10));
    }

    void namesWhatIsWrong() {
        VERIFY_REFUSED(decoded({}), Damaged, "file.jpg", "empty");
        VERIFY_REFUSED(decoded("<html>Not found</html>"), Unsupported, "file.jpg", "JPEG, PNG");
        QVERIFY(!looksLikeImage(m_folder.put("notes.txt", "BMW prices, by model and year")));
        QByteArray huge = encode(gradient({8, 8}), ".png");
        qToBigEndian<quint32>(60'000, huge.data() + 16);
        qToBigEndian<quint32>(60'000, huge.data() + 20);
        VERIFY_REFUSED(decoded(huge), OverLimit, "60000 x 60000");
    }

    void aChunkThatClaimsGigabytesGetsNone() {
        const auto peakKilobytes = [] {
            QFile status("/proc/self/status");
            const QString text = status.open(QIODevice::ReadOnly) ? status.readAll() : QByteArray();
            return text.section("VmHWM:", 1).section("kB", 0, 0).toLongLong();
        };
        const qint64 before = peakKilobytes();
        if (before == 0) {
            QSKIP("The system does not tell the peak of memory.");
        }
        constexpr int secondChunk = 33;
        QByteArray png = encode(gradient({8, 8}), ".png");
        VERIFY_REFUSED(decoded(png.insert(secondChunk, "\x7f\x20\x20\x20PLTE and so on")), Damaged,
                       "damaged");
        QCOMPARE_LT(peakKilobytes() - before, 200'000);
    }

    void corruptedFilesGiveAnImageOrAMessage() {
        Random random{7};
        int refused = 0;
        for (const char* extension : {".jpg", ".png", ".bmp", ".tif", ".webp", ".gif", ".avif"}) {
            const QByteArray sound = encode(noise({24, 24}, 2), extension);
            for (int trial = 0; trial < 30; ++trial) {
                QByteArray bytes = sound;
                for (int i = 0; i < 3; ++i) {
                    bytes[random.below(static_cast<int>(bytes.size()))] = static_cast<char>(random.next());
                }
                try {
                    decoded(bytes);
                } catch (const Error& error) {
                    QVERIFY2(error.isAboutInput(), error.what());
                    ++refused;
                }
            }
        }
        QCOMPARE_GT(refused, 0);
    }

    void realFilesLookLikeTheirReference() {
        SKIP_WITHOUT_REAL_DATA();
        const auto open = [](const QString& path) { return decodeImage(realData("formats/" + path)).pixels; };
        const cv::Mat reference = open("converted/reference.png");
        cv::Mat grey;
        cv::cvtColor(reference, grey, cv::COLOR_RGB2GRAY);
        cv::cvtColor(grey, grey, cv::COLOR_GRAY2RGB);
        for (const QString name : {"cmyk.jpg", "progressive.jpg", "rgb16.tif", "lossy.webp", "lossless.webp",
                                   "palette.gif", "grey.jpg", "grey16.tif"}) {
            QVERIFY2(meanDifference(open("converted/" + name), name.startsWith("grey") ? grey : reference) <
                         5,
                     qPrintable(name));
        }
        const cv::Mat landscape = makeThumbnail(realData("formats/exif/Landscape_1.jpg"), 90);
        for (const QString& path : numbered("formats/exif/Landscape_%1.jpg", 8)) {
            QCOMPARE_LT(meanDifference(makeThumbnail(realData(path), 90), landscape), 2);
        }
        QCOMPARE_LT(meanDifference(open("avif/kimono.rotate90.avif"), open("avif/kimono.avif")), 5);
        QCOMPARE(open("heic/arrow.heic").size(), cv::Size(3024, 4032));
        QCOMPARE(open("heic/RGB_10__128x128.heif").size(), cv::Size(128, 128));
        QCOMPARE(meanDifference(open("png/basi3p08.png"), open("png/basn3p08.png")), 0);
        for (const QString name : {"basn4a08", "basn4a16", "basn6a08", "basn6a16", "tbbn3p08"}) {
            QCOMPARE(open("png/" + name + ".png").at<cv::Vec3b>(0, 0), cv::Vec3b(255, 255, 255));
        }
    }
};

PUPIL_SUITE(DecodeTest);

} // namespace

#include "decode_test.moc"
