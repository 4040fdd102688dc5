#include "core/embeddings/embedding.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <opencv2/imgproc.hpp>

using namespace pupil;
using namespace pupil::test;

namespace {

class EmbeddingTest : public QObject {
    Q_OBJECT
    Job m_job;
    const EmbeddingConfig m_config{.weights = noWeights, .framing = {.size = 64}, .device = "cpu"};

private Q_SLOTS:
    void eachContentIsEmbeddedOnce() {
        const Folder folder;
        folder.putRedAndBlue(3);
        QVERIFY(QFile::copy(folder.filePath("red/1.png"), folder.filePath("copy.png")));
        const Dataset dataset = folder.dataset();
        const Features first = embed(dataset, m_config, m_job);
        QCOMPARE(first.vectors.size(), cv::Size(512, 6));
        QCOMPARE_LT(std::abs(cv::norm(first.vectors.row(0)) - 1), 1e-3);

        // With the files gone and no device to run on, only the cache can answer.
        QVERIFY(QDir(folder.path()).removeRecursively());
        EmbeddingConfig stranded = m_config;
        stranded.device = "cuda:99";
        const Features again = embed(dataset, stranded, m_job);
        for (const Item& item : dataset.items) {
            QCOMPARE(cv::norm(again.vectors.row(again.rowOf(item)), first.vectors.row(first.rowOf(item))), 0);
        }
        stranded.framing.size = 32;
        VERIFY_REFUSED(embed(dataset, stranded, m_job), Missing, "cuda:99");
    }

    void heldOutImagesNeverGetInt8() {
        const Folder folder;
        folder.putRedAndBlue(5);
        const Dataset dataset = folder.dataset();
        EmbeddingConfig config = m_config;
        config.model = "dinov2-small";
        config.framing.size = 128;
        const Features usual = embed(dataset, config, m_job);
        qputenv("PUPIL_INT8", "0");
        const qsizetype uncached = countUncached(dataset, config, m_job);
        const Features exact = embed(dataset, config, m_job);
        qunsetenv("PUPIL_INT8");
        QCOMPARE(uncached, dataset.count(Split::Train));
        QCOMPARE_GT(dataset.count(Split::Valid), 0);
        const Features again = embed(dataset, config, m_job); // whatever else the cache has by now
        for (const Item& item : dataset.items) {
            const cv::Mat own = usual.vectors.row(usual.rowOf(item));
            QCOMPARE_LE(cv::norm(own, exact.vectors.row(exact.rowOf(item))),
                        item.split == Split::Train ? 0.05 : 0);
            QCOMPARE(cv::norm(own, again.vectors.row(again.rowOf(item))), 0);
        }
    }

    void aDiskThatRefusesTheCacheDoesNotStopTheWork() {
        const Folder folder;
        for (int i = 0; i < 20; ++i) {
            folder.put(fill("%1.png", i), scene(100 + i));
        }
        const Dataset dataset = folder.dataset();
        EmbeddingConfig config = m_config;
        config.framing.size = 24;
        for (const qint64 room : {0, 20'000}) { // for nothing, and for an empty table
            const FullDisk disk(room);
            QCOMPARE(embed(dataset, config, m_job).vectors.rows, 20);
            QCOMPARE(countUncached(dataset, config, m_job), 20);
        }
    }

    void newImagesJoinTheKnownAndOneThatVanishesIsPassedOver() {
        const Folder folder;
        folder.put("1.png", scene(1));
        const Features known = embed(folder.dataset(), m_config, m_job);
        cv::Mat blurred;
        cv::GaussianBlur(scene(1), blurred, {}, 8);
        folder.put("2.png", blurred);
        folder.put("3.png", scene(3));
        const Dataset dataset = folder.dataset();
        QVERIFY(QFile::remove(folder.filePath("3.png")));
        const Features features = embed(dataset, m_config, m_job, known);
        QCOMPARE(QList({features.rowOf(dataset.items[0]), features.rowOf(dataset.items[1]),
                        features.rowOf(dataset.items[2])}),
                 QList({0, 1, -1}));
        QCOMPARE(cv::norm(features.vectors.row(0), known.vectors), 0);
        QCOMPARE_LT(features.sharpness[1], 0.5 * features.sharpness[0]);
    }
};

PUPIL_SUITE(EmbeddingTest);

} // namespace

#include "embedding_test.moc"
