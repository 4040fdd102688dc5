#include "core/dataset/sample.h"
#include "core/features/embedding.h"
#include "core/project/location.h"
#include "core/storage/caches.h"
#include "tests/support/fixtures.h"
#include "tests/support/processes.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QJsonArray>

using namespace pupil;
using namespace pupil::test;

namespace {

class CachesTest : public QObject {
    Q_OBJECT

    Job m_job;
    std::unique_ptr<Folder> m_home;

    QString putOld(const QString& path) const {
        QFile file(m_home->put(path, "12345"));
        std::ignore = file.open(QIODevice::ReadWrite);
        file.setFileTime(QDateTime::currentDateTime().addDays(-2), QFile::FileModificationTime);
        return file.fileName();
    }

private Q_SLOTS:
    void init() {
        m_home = std::make_unique<Folder>();
        qputenv("PUPIL_CACHE_DIR", m_home->path().toUtf8());
        qputenv("HF_HUB_CACHE", m_home->filePath("hub").toUtf8());
    }

    void clearingRemovesOnlyWhatIsPupils() {
        const QString weights =
            "hub/models--" + QString(backbones().front().weights.repository).replace("/", "--");
        const QStringList ours{putOld(weights + "/blobs/1"),  putOld("downloads/pets.part"),
                               putOld("devices/a.json"),      putOld("pupil-pictures-abcdef"),
                               putOld("Microbes/rods/1.png"), putOld("features/a-fp32.sqlite")};
        const QStringList others{putOld("hub/models--other--net/blobs/1"), putOld("downloads/thesis.pdf"),
                                 putOld("features/mine.csv"), putOld("pictures-backup/1.png"),
                                 m_home->put("pupil-pictures-in0use", "new")};
        QFile::link(m_home->filePath("pictures-backup"), m_home->filePath(weights + "/link"));
        for (const auto& cache : cacheChoices) {
            QCOMPARE(bytesIn(cache.value, m_job), 5);
            clearCache(cache.value, m_job);
            QCOMPARE(bytesIn(cache.value, m_job), 0);
        }
        const auto exists = [](const QString& path) { return QFile::exists(path); };
        QVERIFY(std::ranges::none_of(ours, exists));
        QVERIFY(std::ranges::all_of(others, exists));
    }

    void embeddingsAreCountedAndMadeAgain() {
        const Folder pictures;
        pictures.putRedAndBlue(3);
        for (int round = 0; round < 2; ++round) {
            std::ignore = embed(pictures.dataset(), {.weights = noWeights, .size = 32}, m_job);
            QCOMPARE_GT(bytesIn(Cache::Features, m_job), 6 * 512 * 4);
            clearCache(Cache::Features, m_job);
            QVERIFY(QDir(folderOf(Cache::Features)).isEmpty());
        }
    }

    void anOpenSampleStays() {
        const QString picture = putOld("Microbes/rods/1.png");
        const auto lock = lockProject(usualProjectPath(sampleFolder()));
        VERIFY_CONTAINS(errorOf([&] { clearCache(Cache::Sample, m_job); }), "The sample is open");
        QVERIFY(QFile::exists(picture));
    }

    void theCommandChecksAllNamesFirst() {
        const QString part = putOld("downloads/pets.part");
        QCOMPARE(run({"caches", "--clear", "downloads", "everything"}).status, 2);
        QCOMPARE(run({"caches"}).json["caches"][2]["bytes"].toInt(), 5);
        QCOMPARE(run({"caches", "--clear", "downloads"}).json["caches"][2]["bytes"].toInt(-1), 0);
        QVERIFY(!QFile::exists(part));
    }
};

PUPIL_SUITE(CachesTest);

} // namespace

#include "caches_test.moc"
