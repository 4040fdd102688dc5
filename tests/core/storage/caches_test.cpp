#include "core/dataset/name_groups.h"
#include "core/dataset/sample.h"
#include "core/embeddings/embedding.h"
#include "core/project/location.h"
#include "core/storage/caches.h"
#include "core/vision/throughput.h"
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
        const Backbone backbone = backbones().front();
        const QString weights = "hub/models--" + QString(backbone.weights.repository).replace("/", "--");
        const QStringList ours{putOld(weights + "/snapshots/1/model.safetensors"),
                               putOld(weights + "/blobs/" + backbone.weights.sha256),
                               putOld("downloads/pets.part"),
                               putOld("devices/0123456789abcdef.json"),
                               putOld("pupil-pictures-abcdef"),
                               putOld("pupil-clip-abcdef/cat/" + frameName(1, 1)),
                               putOld(fill("features/%1-none-32-crop-fp32.sqlite", backbone.key))};
        const QStringList others{putOld("hub/models--other--net/blobs/1"),
                                 putOld(weights + "/snapshots/1/config.json"),
                                 putOld(weights + "/blobs/1"),
                                 putOld(weights + "/refs/main"),
                                 putOld("downloads/thesis.pdf"),
                                 putOld("downloads/cifar-10.part/notes.txt"),
                                 putOld("features/mine-fp32.sqlite"),
                                 putOld("features/a-fp32.sqlite.old/notes.txt"),
                                 putOld("devices/microscope.json"),
                                 putOld("devices/old.json/notes.txt"),
                                 putOld("pace.ini"),
                                 putOld("Microbes/rods/rods_1.png"),
                                 putOld("Microbes/Microbes.pupil"),
                                 putOld("pupil-pictures-backup/1.png"),
                                 putOld("pupil-fold-backup/config.json"),
                                 putOld("pupil-clip-backup/cat/1.png"),
                                 m_home->put("pupil-pictures-in0use", "new")};
        makeLink(m_home->filePath("pupil-pictures-backup"), m_home->filePath(weights + "/snapshots/2"));
        const QList<qint64> sizes{10, 5, 5, 5, 0, 10};
        for (qsizetype i = 0; const auto& cache : cacheChoices) {
            QCOMPARE(bytesIn(cache.value, m_job), sizes[i++]);
            clearCache(cache.value, m_job);
            QCOMPARE(bytesIn(cache.value, m_job), 0);
        }
        for (const QString& path : ours + others) {
            QVERIFY2(QFile::exists(path) == others.contains(path), qPrintable(path));
        }
        QVERIFY(!QFile::exists(m_home->filePath("pupil-clip-abcdef")));
    }

    void theSampleGoesWithItsProjectUnlessItHasOtherImages() {
        const QStringList work{putOld("Microbes/Microbes.pupil"),
                               putOld("Microbes/Microbes.pupil-runs/first/run.json")};
        const QString mine = m_home->put("Microbes/rods/mine.png", scene(1));
        std::ignore = drawSample(m_job);
        clearCache(Cache::Sample, m_job);
        QCOMPARE(listFiles(sampleFolder(), m_job).files, QStringList({"Microbes.pupil", "rods/mine.png"}));
        QVERIFY(QFile::exists(work.last()));

        QVERIFY(QFile::remove(mine));
        std::ignore = drawSample(m_job);
        clearCache(Cache::Sample, m_job);
        QVERIFY(!QFile::exists(sampleFolder()) && QFile::exists(m_home->path()));
    }

    void timingsAreCleared() {
        std::ignore = speedOf(backboneNamed("resnet18"), "cpu", m_job);
        QVERIFY(QFile::exists(m_home->filePath("pace.ini")));
        clearCache(Cache::Checks, m_job);
        QVERIFY(!QFile::exists(m_home->filePath("pace.ini")));
    }

    void embeddingsAreCountedAndMadeAgain() {
        const Folder images;
        images.putRedAndBlue(3);
        for (int round = 0; round < 2; ++round) {
            std::ignore = embed(images.dataset(), {.weights = noWeights, .framing = {.size = 32}}, m_job);
            QCOMPARE_GT(bytesIn(Cache::Features, m_job), 6 * 512 * 4);
            clearCache(Cache::Features, m_job);
            QVERIFY(QDir(folderOf(Cache::Features)).isEmpty());
        }
    }

    void anOpenSampleStays() {
        const QString image = putOld("Microbes/rods/1.png");
        const auto lock = lockProject(usualProjectPath(sampleFolder()));
        VERIFY_REFUSED(clearCache(Cache::Sample, m_job), InUse, "Microbes");
        QVERIFY(QFile::exists(image));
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
