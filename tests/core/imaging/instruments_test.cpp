#include "core/base/files.h"
#include "core/base/random.h"
#include "core/dataset/scan.h"
#include "core/imaging/codecs.h"
#include "core/imaging/decode.h"
#include "core/imaging/pipeline.h"
#include "tests/support/instrument_files.h"
#include "tests/support/processes.h"
#include "tests/support/specimens.h"
#include "tests/support/suite.h"

#include <QJsonArray>

#include <opencv2/imgproc.hpp>

using namespace pupil;
using namespace pupil::test;

namespace {

cv::Mat flat(int value, int type = CV_16U, cv::Size size = {6, 4}) {
    return {size, type, cv::Scalar::all(value)};
}

/// Page i has the value i + 1 throughout.
QList<TiffContent> countedPages(int count, const QByteArray& description) {
    QList<TiffContent> pages;
    for (int i = 0; i < count; ++i) {
        pages.append({.pixels = flat(i + 1), .description = i == 0 ? description : QByteArray()});
    }
    return pages;
}

codec::Stored planesOf(const QString& file, const StackView& view = {}) {
    return codec::readStored(file, {.keepsBits = true, .picksChannels = true, .stack = view});
}

QList<float> valuesOf(const cv::Mat& plane) {
    return {plane.begin<float>(), plane.end<float>()};
}

/// The first pixel of each channel.
QList<float> cornerOf(const QString& file, const StackView& view = {}) {
    const codec::Stored stored = planesOf(file, view);
    QList<float> values;
    for (int channel = 0; channel < stored.depth.channels; ++channel) {
        values << cv::Mat_<float>(stored.plane(channel))(0);
    }
    return values;
}

QList<int> sizesOf(const Series& series) {
    return {series.x, series.y, series.z, series.c, series.t};
}

Image surveyed(const QString& file, const StackView& view = {}) {
    return surveyImage(file, 0, view);
}

class InstrumentsTest : public QObject {
    Q_OBJECT
    Folder m_files;

    QString put(const QList<TiffContent>& pages) { return putTiff(m_files, "file.tif", pages); }
    QString put(const DicomElements& elements) { return m_files.put("IM0001", dicomOf(elements)); }

private Q_SLOTS:
    void omePlanesAreFoundInAnyOrder() {
        Random random{1};
        QByteArray order = "CTZ";
        for (int trial = 0; trial < 18; ++trial, std::ranges::next_permutation(order)) {
            QMap<char, int> sizes{
                {'Z', 1 + random.below(4)}, {'C', 1 + random.below(3)}, {'T', 1 + random.below(3)}};
            const QString pixels = fill(R"(DimensionOrder="XY%1" SizeZ="%2" SizeC="%3" SizeT="%4")",
                                        QString(order), sizes['Z'], sizes['C'], sizes['T']);
            const QString file =
                put(countedPages(sizes['Z'] * sizes['C'] * sizes['T'], omeOf({{pixels, "<TiffData/>"}})));
            QCOMPARE(sizesOf(seriesOf(file).first()), QList({6, 4, sizes['Z'], sizes['C'], sizes['T']}));
            QMap<char, int> at;
            for (const char axis : order) {
                at[axis] = random.below(sizes[axis]);
            }
            const auto page = [&] {
                return 1 + at[order[0]] + sizes[order[0]] * (at[order[1]] + sizes[order[1]] * at[order[2]]);
            };
            QCOMPARE(cornerOf(file, {.z = at['Z'], .t = at['T']})[at['C']], page());
            at['Z'] = sizes['Z'] - 1;
            QCOMPARE(cornerOf(file, {.t = at['T']})[at['C']], page());
        }
    }

    void omeSeriesHaveNamesSizesAndOnlyTheirOwnPlanes() {
        const QString file = put(countedPages(
            3,
            omeOf(
                {{R"(SizeC="2" PhysicalSizeX="250" PhysicalSizeXUnit="nm")",
                  R"(<Channel Name="DAPI"/><Channel Name="α"/><TiffData IFD="1"/><TiffData IFD="0" FirstC="1"/>)"},
                 {"", R"(<TiffData><UUID FileName="b.tif">urn:uuid:other</UUID></TiffData>)"},
                 {R"(SizeT="9")",
                  R"(<TiffData IFD="2"><UUID FileName="a.tif">urn:uuid:own</UUID></TiffData>)"}})));
        const QList<Series> series = seriesOf(file);
        QCOMPARE(series.size(), 2);
        QCOMPARE(series[0].channelNames, QStringList({"DAPI", "α"}));
        QCOMPARE(series[0].pixelSize, 0.25);
        QCOMPARE(series[1].name, "image 3");
        QCOMPARE(cornerOf(file), QList<float>({2, 1}));
        QCOMPARE(cornerOf(file, {.series = 1}), QList<float>{3});
        QCOMPARE(surveyImage(file, 0).depth.stack.series, 2);
        VERIFY_REFUSED(surveyed(file, {.series = 2}), Missing, "file.tif", "series 3", "has 2");
        VERIFY_REFUSED(surveyed(file, {.z = 1}), Missing, "slice 2", "has 1");
        VERIFY_REFUSED(surveyed(m_files.put("a.png", noise({4, 4}, 1)), {.t = 4}), Missing, "time point 5",
                       "has 1");
    }

    void describedStacksHaveTheirAxesAndOthersTheirPages() {
        const QByteArray hyperstack =
            "ImageJ=1.54\nimages=12\nchannels=2\nslices=3\nframes=2\nunit=\\u00B5m\n";
        QList<TiffContent> pages = countedPages(12, hyperstack);
        pages.first().resolution = 8;
        const QString file = put(pages);
        QCOMPARE(cornerOf(file, {.z = 1, .t = 1}), QList<float>({9, 10}));
        QCOMPARE(cornerOf(file), QList<float>({5, 6}));
        QCOMPARE(seriesOf(file).first().pixelSize, 0.125);
        const Image literal = decodeImage(
            file, 0, {.range = IntensityRange{.high = 255}, .channels = {11, 2, 0}, .isLiteral = true});
        QCOMPARE(literal.pixels.at<cv::Vec3f>(0), cv::Vec3f(12, 3, 1));

        QCOMPARE(cornerOf(put(countedPages(3, "ImageJ=1.54\nimages=3\n"))), QList<float>{3});
        const TiffContent alone{.pixels = flat(1, CV_16U, {20, 20}), .description = hyperstack};
        QCOMPARE(cornerOf(put(QList{alone})), QList<float>{1});
        QCOMPARE(cornerOf(put(countedPages(6, R"({"shape": [2, 3, 4, 6], "axes": "CZYX"})"))),
                 QList<float>({3, 6}));
        QCOMPARE(cornerOf(put(countedPages(3, R"({"shape": [3, 4, 6]})"))), QList<float>({1, 2, 3}));
    }

    void aResolutionForPrintingIsNoPixelSize() {
        const auto sizeAt = [&](double resolution, int unit) {
            return seriesOf(put(
                QList<TiffContent>{{.pixels = flat(1), .resolution = resolution, .unit = unit}}))[0]
                .pixelSize;
        };
        QCOMPARE(sizeAt(300, 2), std::nullopt);
        QCOMPARE(sizeAt(300 / 2.54, 3), std::nullopt);
        QCOMPARE(sizeAt(20'000, 1), std::nullopt);
        QCOMPARE(sizeAt(20'000, 3).value_or(0), 0.5);
    }

    void previewsAreNeverTheImage() {
        const cv::Mat image = noise({90, 60}, 1);
        for (const bool isMarked : {true, false}) {
            const Image read = decodeImage(put(QList<TiffContent>{
                {.pixels = noise({16, 12}, 2), .isReduced = isMarked}, {.pixels = image}}));
            QCOMPARE(meanDifference(read.pixels, image), 0);
            QCOMPARE(read.depth.channels, 3);
        }
        const TiffContent preview{.pixels = noise({16, 12}, 2), .isReduced = true, .subdirectories = 1};
        QCOMPARE(meanDifference(decodeImage(put({preview, {.pixels = image}})).pixels, image), 0);
        VERIFY_REFUSED(surveyed(put({preview, {.pixels = flat(9, CV_16U, {90, 60}), .photometric = 32803}})),
                       Unsupported, "camera raw");
        for (const char* name : {"a.nrw", "a.SRW", "a.3fr"}) {
            VERIFY_REFUSED(surveyed(putTiff(m_files, name, {{.pixels = image}})), Unsupported, "camera raw");
        }
    }

    void aFourthSampleIsAlphaOnlyIfItCutsSomethingOut() {
        const cv::Mat rgb = noise({32, 32}, 1);
        const auto read = [&](const cv::Mat& fourth, bool isLiteral = false) {
            cv::Mat all;
            cv::merge(std::vector{rgb, fourth}, all);
            return decodeImage(put(QList<TiffContent>{{.pixels = all}}), 0, {.isLiteral = isLiteral});
        };
        cv::Mat spots = flat(0, CV_8U, {32, 32});
        spots(cv::Rect(3, 3, 4, 4)) = 180;
        spots.at<uchar>(4, 4) = 255;
        for (const cv::Mat& measured :
             {readings({32, 32}, CV_8U, 60, 30, 2), spots, flat(0, CV_8U, {32, 32})}) {
            QCOMPARE(meanDifference(read(measured).pixels, rgb), 0);
            QCOMPARE(read(measured).depth.channels, 4);
            QCOMPARE(read(measured).depth.shown, 3);
        }
        QCOMPARE(read(spots, true).pixels.at<cv::Vec3b>(0), cv::Vec3b::all(255));
        cv::Mat outline = flat(0, CV_8U, {32, 32});
        cv::circle(outline, {16, 16}, 10, 255, cv::FILLED, cv::LINE_AA);
        QCOMPARE(read(outline).depth.shown, 4);
        QCOMPARE(read(outline).pixels.at<cv::Vec3b>(0), cv::Vec3b::all(255));
        QCOMPARE(read(outline).pixels.at<cv::Vec3b>(16, 16), rgb.at<cv::Vec3b>(16, 16));
    }

    void signedSamplesKeepTheirOrder() {
        for (const int type : {CV_8S, CV_16S}) {
            cv::Mat values;
            cv::Mat(std::vector{-100, -1, 0, 100}).reshape(1, 1).convertTo(values, type);
            const QString file = put(QList<TiffContent>{{.pixels = values}});
            QCOMPARE(valuesOf(planesOf(file).plane(0)), QList<float>({-100, -1, 0, 100}));
            QCOMPARE(decodeImage(file).pixels.at<cv::Vec3b>(1)[0], 0);
            const cv::Mat shown = decodeImage(file, 0, {.range = IntensityRange{-100, 155}}).pixels;
            QCOMPARE(shown.at<cv::Vec3f>(1)[0], 99);
        }
    }

    void jpeg2000IsReadAloneAndInTiles() {
        const cv::Mat rgb = scene(1, {100, 70});
        for (const int code : {33005, 34712}) {
            const QString file = put(QList<TiffContent>{{.pixels = rgb, .tile = 64, .compression = code}});
            QCOMPARE(meanDifference(decodeImage(file).pixels, rgb), 0);
        }
        cv::Mat ycc;
        cv::cvtColor(rgb, ycc, cv::COLOR_RGB2YCrCb);
        cv::mixChannels(ycc.clone(), ycc, {1, 2, 2, 1});
        const QString aperio = put(QList<TiffContent>{{.pixels = ycc, .tile = 64, .compression = 33003}});
        QCOMPARE_LT(meanDifference(decodeImage(aperio).pixels, rgb), 1);
        QCOMPARE(meanDifference(decodeImage(m_files.put("a.jp2", jpeg2000Of(rgb))).pixels, rgb), 0);
        QCOMPARE(cornerOf(m_files.put("b.jp2", jpeg2000Of(flat(40'000, CV_16U, {64, 64})))),
                 QList<float>{40'000});
    }

    void netpbmOpens() {
        const auto first = [&](const QByteArray& bytes) {
            return decodeImage(m_files.put("image", bytes)).pixels.at<cv::Vec3b>(0);
        };
        QCOMPARE(first("P6\n# " + QByteArray(200, '7') + "\n1 1\n255\nabc"), cv::Vec3b(97, 98, 99));
        QCOMPARE(first("P2 1 1 5 1"), cv::Vec3b::all(51));
        QCOMPARE(first("P4 1 1\n\x7f"), cv::Vec3b::all(255));
        QCOMPARE(cornerOf(m_files.put("deep.pgm", QByteArray("P5 1 1 1023\n\x03\x01"))), QList<float>{769});
        VERIFY_REFUSED(surveyed(m_files.put("a.pgm", QByteArray("P5 60000 60000 255\n"))), OverLimit,
                       "60000 x 60000");
        QVERIFY(!looksLikeImage(m_files.put("patients.txt", QByteArray("P1 3 4\n"))));
    }

    void aSlideIsReadByLevelsAndParts_data() {
        QTest::addColumn<QByteArray>("description");
        QTest::newRow("a pyramid") << QByteArray();
        QTest::newRow("through OpenSlide") << QByteArray("Aperio Image Library|MPP = 0.25");
    }
    void aSlideIsReadByLevelsAndParts() {
        QFETCH(const QByteArray, description);
        // Each level repeats a tile of its own, so the pixels tell which was read.
        const cv::Mat tile = scene(1, {512, 512});
        const auto level = [&](const cv::Mat& pixels, int side) {
            return TiffContent{
                .pixels = pixels, .description = description, .tile = 512, .repeatedTo = {side, side}};
        };
        const QString file = put({level(tile, 12'288), level(flat(90, CV_8UC3, {512, 512}), 3072),
                                  level(flat(30, CV_8UC3, {512, 512}), 1024)});
        QCOMPARE(sizesOf(seriesOf(file).first()), QList({12'288, 12'288, 1, 3, 1}));
        QCOMPARE(seriesOf(file).first().pixelSize.value_or(0), description.isEmpty() ? 0 : 0.25);
        const Image small = surveyImage(file, 100);
        QCOMPARE(small.fullSize, QSize(12'288, 12'288));
        QCOMPARE(meanDifference(small.pixels, flat(30, CV_8UC3, {1024, 1024})), 0);

        const Image overview = decodeImage(file);
        QCOMPARE(overview.pixels.size(), cv::Size(3072, 3072));
        const QRect across(10'240 + 500, 11'264 + 7, 100, 90);
        cv::Mat wanted = cv::repeat(tile, 1, 2)(cv::Rect(500, 7, 100, 90));
        QCOMPARE(meanDifference(overview.cut(across), wanted), 0);
        cv::resize(cv::repeat(tile, 1, 5), wanted, {1280, 256}, 0, 0, cv::INTER_AREA);
        QCOMPARE(meanDifference(overview.cut({512, 1024, 2560, 512}, 256), wanted), 0);
        const Pipeline pipeline({.size = 32, .tile = 8192});
        QCOMPARE(cv::mean(pipeline.presize(overview, {0, 0, 8192, 8192}).pixels)[0], 30);
    }

    void dicomValuesAreInTheModalitysUnits() {
        // 12 signed bits, under four that hold something else.
        DicomElements scan = dicomImage(cv::Mat_<ushort>({1, 4}, {0xa000, 0x0001, 0x5fff, 0x07ff}));
        scan[0x0028'0101] = wordBytes({12});
        scan[0x0028'0102] = wordBytes({11});
        scan[0x0028'0103] = wordBytes({1});
        scan.insert({{0x0028'1050, "40\\500"},
                     {0x0028'1051, "400\\9"},
                     {0x0028'1052, "-1000"},
                     {0x0028'1053, "2"},
                     {0x0028'0030, "0.5\\0.25"},
                     {0x0010'0020, "P17"}});
        QCOMPARE(valuesOf(planesOf(put(scan)).plane(0)), QList<float>({-1000, -998, -1002, 3094}));
        const StackFacts facts = planesOf(put(scan)).depth.stack;
        QCOMPARE(facts.window, std::pair(-160.0, 239.0));
        QCOMPARE(facts.pixelSize, 250);
        QCOMPARE(stackFactsFromJson(toJson(facts)), facts);
        QVERIFY(!facts.patient.isEmpty() && !facts.patient.contains("P17"));
        scan[0x0010'0020] = "P18";
        QCOMPARE_NE(planesOf(put(scan)).depth.stack.patient, facts.patient);
        scan[0x0010'0020] = "Anonymous";
        QCOMPARE(planesOf(put(scan)).depth.stack.patient, "");
        QVERIFY(looksLikeImage(put(scan)));

        DicomElements film = dicomImage(cv::Mat_<ushort>({1, 2}, {0, 1000}));
        film.insert({{0x0028'0004, "MONOCHROME1"}, {0x0028'1050, "500"}, {0x0028'1051, "1000"}});
        QCOMPARE(valuesOf(planesOf(put(film)).plane(0)), QList<float>({65'535, 64'535}));
        QCOMPARE(planesOf(put(film)).depth.stack.window, std::pair(64'536.0, 65'535.0));

        DicomElements bytes = dicomImage(cv::Mat_<uchar>({1, 4}, {0, 100, 110, 200}));
        bytes.insert({{0x0028'1050, "126"}, {0x0028'1051, "52"}});
        QCOMPARE(valuesOf(planesOf(put(bytes)).plane(0)), QList<float>({0, 0, 50, 255}));
        bytes[0x0028'3000] =
            dicomItems({{{0x0028'3002, wordBytes({2, 100, 16})}, {0x0028'3006, wordBytes({7, 900})}}});
        QCOMPARE(valuesOf(planesOf(put(bytes)).plane(0)), QList<float>({7, 7, 900, 900}));
    }

    void dicomFramesAreSlicesOrTimes() {
        DicomElements frames = dicomImage(cv::Mat_<ushort>({4, 1}, {5, 9, 7, 3}));
        frames.insert({{0x0028'0010, wordBytes({1})}, {0x0028'0008, "4"}});
        QCOMPARE(cornerOf(put(frames)), QList<float>{9});
        frames[0x0018'1063] = "33";
        QCOMPARE(sizesOf(seriesOf(put(frames)).first()), QList({1, 1, 1, 1, 4}));
        QCOMPARE(cornerOf(put(frames), {.t = 2}), QList<float>{7});

        QList<DicomElements> groups;
        for (const quint16 time : {1, 2, 1, 2}) {
            groups.append({{0x0020'9111, dicomItems({{{0x0020'9128, wordBytes({time, 0})}}})},
                           {0x0028'9145, dicomItems({{{0x0028'1053, QByteArray::number(10 * time)}}})}});
        }
        frames[0x5200'9230] = dicomItems(groups);
        QCOMPARE(cornerOf(put(frames)), QList<float>{70});
        QCOMPARE(cornerOf(put(frames), {.z = 1, .t = 1}), QList<float>{60});

        frames[0x0028'0008] = "5";
        VERIFY_REFUSED(surveyed(put(frames), {.t = 4}), Damaged, "IM0001");
        frames.remove(0x7fe0'0010);
        VERIFY_REFUSED(surveyed(put(frames)), Unsupported, "IM0001", "DICOM");
    }

    void noImageIsPassedOverInSilence() {
        const Folder folder;
        for (const char* name :
             {"a.czi", "a.lif", "a.ND2", "a.nii.gz", "a.oib", "a.xcf", "notes.txt", "a.tar.gz"}) {
            folder.put(name, QByteArray("something"));
        }
        folder.put("renamed", QByteArray("ZISRAWFILE"));
        folder.put("DICOMDIR", dicomOf({{0x0004'1130, "DISC"}}));
        Job job;
        const Scan scan = scanFolder(folder.path(), job);
        QCOMPARE(scan.unreadable.size(), 7);
        for (const Unreadable& file : scan.unreadable) {
            VERIFY_CONTAINS(file.reason, file.path == "a.xcf" ? "Convert it to PNG" : "bfconvert");
        }
    }

    void aFileHasTheHashOfItsBytes() {
        for (const int length : {0, 100, (2 << 20) + 5}) {
            const QByteArray bytes = QByteArray("pupil").repeated(length / 5);
            QCOMPARE(hashOfFile(m_files.put("bytes", bytes)), hashOf(bytes));
        }
    }

    void realFilesHaveTheirAxes() {
        SKIP_WITHOUT_REAL_DATA();
        const QMap<QString, QList<int>> files{
            {"170918_tn_neutrophil_migration_wave.ome.tif", {1024, 1024, 1, 1, 1}},
            {"xyzc_16bit__spots.tif", {89, 88, 17, 2, 1}},
            {"cog_gcps.tif", {1280, 837, 1, 1, 1}},
            {"L7_ETMs.tif", {349, 352, 1, 6, 1}},
            {"cmu-1-small-region.svs", {2220, 2967, 1, 3, 1}},
            {"CT_small.dcm", {128, 128, 1, 1, 1}},
            {"examples_overlay.dcm", {484, 300, 1, 1, 1}},
            {"examples_ybr_color.dcm", {320, 240, 1, 3, 30}}};
        for (const auto& [name, sizes] : files.asKeyValueRange()) {
            QCOMPARE(sizesOf(seriesOf(realData("instruments/" + name)).first()), sizes);
            QVERIFY(!surveyed(realData("instruments/" + name)).pixels.empty());
        }
        QCOMPARE(valuesOf(planesOf(realData("instruments/MR_small_jp2klossless.dcm")).plane(0)),
                 valuesOf(planesOf(realData("instruments/MR_small.dcm")).plane(0)));
    }

    void inspectListsTheSeries() {
        const QString file =
            put(countedPages(2, omeOf({{R"(SizeZ="2")", R"(<Channel Name="GFP"/><TiffData/>)"}})));
        const QJsonObject sizes{{"x", 6}, {"y", 4}, {"z", 2}, {"c", 1}, {"t", 1}};
        QCOMPARE(run({"inspect", file}).json["series"][0].toObject(),
                 QJsonObject({{"name", "image 1"},
                              {"sizes", sizes},
                              {"channel_names", QJsonArray{"GFP"}},
                              {"pixel_size", QJsonValue()}}));
    }
};

PUPIL_SUITE(InstrumentsTest);

} // namespace

#include "instruments_test.moc"
