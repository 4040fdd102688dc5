#include "core/imaging/decode.h"
#include "core/vectors/matrix.h"
#include "core/vectors/neighbours.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

using namespace pupil;
using namespace pupil::test;

namespace {

class CopiesTest : public QObject {
    Q_OBJECT
    Job m_job;

private Q_SLOTS:
    void copiesStayOnOneSideWhateverTheSeed() {
        const Folder folder;
        for (int i = 0; i < 20; ++i) {
            const QString stem = fill("%1/%2_", i % 2 == 0 ? "a" : "b", i);
            const cv::Mat image = scene(i, {400, 300});
            cv::Mat small;
            cv::Mat bgr;
            cv::resize(image, small, {130, 97}, 0, 0, cv::INTER_AREA);
            cv::cvtColor(image * 0.85, bgr, cv::COLOR_RGB2BGR);
            folder.put(stem + "original.png", image);
            folder.put(stem + "same.png", image);
            folder.put(stem + "small.png", small);
            folder.put(stem + "dim.jpg", encode(bgr, ".jpg", {cv::IMWRITE_JPEG_QUALITY, 30}));
        }
        const Scan scan = scanFolder(folder.path(), m_job);
        for (quint32 seed = 0; seed < 10; ++seed) {
            const Dataset dataset = makeDataset(scan, {.seed = seed}, m_job);
            QMap<QString, std::pair<ContentHash, Split>> sets;
            QSet<ContentHash> groups;
            for (const Item& item : dataset.items) {
                const std::pair own(item.copyGroup, item.split);
                QVERIFY2(sets.value(item.path.section(u'_', 0, 0), own) == own, qPrintable(item.path));
                sets[item.path.section(u'_', 0, 0)] = own;
                groups << item.copyGroup;
            }
            QCOMPARE(groups.size(), 20);
            QCOMPARE(dataset.count(Split::Valid), 16);
        }
    }

    void whatAFixedCameraSeesIsStillSplit() {
        const Folder folder;
        for (int i = 0; i < 40; ++i) {
            const cv::Mat grain = noise({160, 120}, i + 1) / 32;
            folder.put(fill("crowd/%1.png", i), scene(1) + grain);
            folder.put(fill("few/%1.png", i % 10), scene(2) + grain);
        }
        const Dataset dataset = folder.dataset();
        QCOMPARE(dataset.classes[0].count(Split::Valid), 8);
        QCOMPARE(dataset.classes[1].count(Split::Valid), 2);
        VERIFY_CONTAINS(dataset.splitWarnings.value(0),
                        "copies of one, so the accuracy on them says little: \"crowd\", \"few\".");
    }

    void amongManyVectorsTwinsAreFoundWithoutComparingAllPairs() {
        constexpr int half = 4000;
        cv::Mat vectors(2 * half, 64, CV_32F);
        cv::RNG(1).fill(vectors, cv::RNG::NORMAL, 0, 1);
        vectors.rowRange(half, 2 * half) = vectors.rowRange(0, half) + 0.1 * vectors.rowRange(half, 2 * half);
        normaliseRows(vectors);
        const Neighbours found = nearestNeighbours(vectors, 3, m_job);
        int twins = 0;
        for (int i = 0; i < half; ++i) {
            QCOMPARE(found[i].size(), 3);
            QVERIFY(found[i][0].likeness >= found[i][1].likeness && found[i][0].row != found[i][1].row);
            twins += found[i][0].row == i + half ? 1 : 0;
        }
        QCOMPARE_GE(twins, half - 4);
    }
};

PUPIL_SUITE(CopiesTest);

} // namespace

#include "copies_test.moc"
