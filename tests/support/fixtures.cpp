#include "tests/support/fixtures.h"

#include "core/base/files.h"
#include "core/base/random.h"
#include "core/imaging/decode.h"
#include "core/imaging/sketch.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <tiffio.h>

namespace pupil::test {

QString Folder::put(const QString& path, const QByteArray& bytes) const {
    makeFolder(QFileInfo(filePath(path)).path());
    writeFile(filePath(path), bytes);
    return filePath(path);
}

QString Folder::put(const QString& path, const cv::Mat& rgb) const {
    saveImage(rgb, put(path, QByteArray()));
    return filePath(path);
}

void Folder::putColoured(const QString& prefix, int count, const cv::Scalar& colour, int batch) const {
    for (int i = 1; i <= count; ++i) {
        cv::Mat image;
        cv::add(noise({24, 20}, 1000 * batch + i) / 4, colour, image);
        put(prefix + toText(i) + ".png", image);
    }
}

void Folder::putRedAndBlue(int each) const {
    putColoured("red/", each, {180, 0, 0});
    putColoured("blue/", each, {0, 0, 180});
}

Dataset Folder::dataset(const DatasetRules& rules) const {
    Job job;
    return makeDataset(scanFolder(path(), job), rules, job);
}

cv::Mat noise(cv::Size size, int seed) {
    cv::Mat pixels(size, CV_8UC3);
    cv::RNG(seed).fill(pixels, cv::RNG::UNIFORM, cv::Scalar::all(0), cv::Scalar::all(256));
    return pixels;
}

cv::Mat scene(int seed, cv::Size size) {
    cv::Mat pixels;
    cv::resize(noise({11, 9}, seed + 1000), pixels, size, 0, 0, cv::INTER_NEAREST);
    return pixels;
}

cv::Mat gradient(cv::Size size) {
    cv::Mat pixels(size, CV_8UC3);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            pixels.at<cv::Vec3b>(y, x) =
                cv::Vec3i(255 * x / (size.width - 1), 255 * y / (size.height - 1), 90);
        }
    }
    return pixels;
}

QByteArray encode(const cv::Mat& bgr, const char* extension, const std::vector<int>& options) {
    std::vector<uchar> bytes;
    cv::imencode(extension, bgr, bytes, options);
    return QByteArrayView(bytes).toByteArray();
}

double meanDifference(const cv::Mat& a, const cv::Mat& b) {
    return a.size() == b.size() ? cv::norm(a, b, cv::NORM_L1) / static_cast<double>(a.total() * a.channels())
                                : qInf();
}

void writeTiff(const QString& path, const cv::Mat& pixels, const TiffOptions& options) {
    TIFF* tiff = TIFFOpen(QFile::encodeName(path).constData(), "w");
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, pixels.cols);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, pixels.rows);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, pixels.channels());
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * pixels.elemSize1()));
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, pixels.channels() < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, options.orientation);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 64);
    if (options.inks) {
        TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_SEPARATED);
    } else if (pixels.channels() % 2 == 0) {
        const uint16_t alpha = options.premultiplied ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);
    }
    for (int y = 0; y < pixels.rows; ++y) {
        TIFFWriteScanline(tiff, pixels.row(y).data, y);
    }
    TIFFClose(tiff);
}

void writeHugeTiff(const QString& path) {
    cv::Mat pixels(9000, 9000, CV_8UC4, cv::Scalar::all(0));
    pixels.colRange(0, 4500) = cv::Scalar(0, 160, 0, 255);
    writeTiff(path, pixels);
}

Scan scanOf(const QStringList& paths) {
    Scan scan{.root = "/data/set", .complete = true};
    for (const QString& path : paths) {
        scan.images.append({.path = path,
                            .size = {500, 375},
                            .hash = hashOf(path.toUtf8()),
                            .sketch = QByteArray(sketchBytes, 100)});
    }
    return scan;
}

Dataset datasetOf(const QStringList& paths, const DatasetRules& rules) {
    Job job;
    return makeDataset(scanOf(paths), rules, job);
}

QStringList numbered(const QString& pattern, int count) {
    QStringList paths;
    for (int i = 1; i <= count; ++i) {
        paths << pattern.arg(i);
    }
    return paths;
}

QStringList describe(const Dataset& dataset) {
    QStringList lines;
    for (const Item& item : dataset.items) {
        lines << item.path + u':' + dataset.namesOf(item.labels).join(u'+') + (item.excluded ? "!" : "") +
                     (item.missing ? "?" : "");
    }
    return lines;
}

QMap<QString, Split> splitsOf(const Dataset& dataset) {
    QMap<QString, Split> splits;
    for (const Item& item : dataset.items) {
        if (item.isUsed()) {
            splits[item.path] = item.split;
        }
    }
    return splits;
}

Features scatter(const Dataset& dataset, const std::function<QList<int>(const Item&)>& kindsOf, double spread,
                 int width) {
    Features features{.vectors = cv::Mat(static_cast<int>(dataset.items.size()), width, CV_32F),
                      .sharpness = QList<float>(dataset.items.size(), 0.8F)};
    cv::Mat centres(256, width, CV_32F);
    cv::RNG random(7);
    random.fill(centres, cv::RNG::NORMAL, 0, 1);
    random.fill(features.vectors, cv::RNG::NORMAL, 0, spread);
    for (int row = 0; row < features.vectors.rows; ++row) {
        for (const int kind : kindsOf(dataset.items[row])) {
            features.vectors.row(row) += centres.row(kind);
        }
        cv::normalize(features.vectors.row(row), features.vectors.row(row));
        features.rows[dataset.items[row].hash] = row;
    }
    return features;
}

QByteArray doseTable(int rows) {
    Random random{1};
    QString text = "dose,colour,noise,price,verdict\n";
    for (int i = 0; i < rows; ++i) {
        const double dose = random.below(100) / 10.0;
        const bool isRed = random.chance(0.5);
        text += fill("%1,%2,%3,%4,%5\n", dose, isRed ? "red" : "blue", random.unit(),
                     qRound(100 * dose) + (isRed ? 500 : 0), dose > 5 ? "high" : "low");
    }
    return text.toUtf8();
}

QByteArray tasteTable() {
    QString text = "user,item,rating\n";
    for (int user = 0; user < 40; ++user) {
        for (int item = 0; item < 20; ++item) {
            if ((user / 2 + item / 2) % 4 != 3) {
                text +=
                    fill("u%1,i%2,%3\n", user, item, (user % 2 == item % 2 ? 4 : 2) + (item == 0 ? 1 : 0));
            }
        }
    }
    return text.toUtf8();
}

} // namespace pupil::test
