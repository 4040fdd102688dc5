#include "core/base/random.h"
#include "core/dataset/folds.h"
#include "core/dataset/name_groups.h"
#include "core/dataset/shortcuts.h"
#include "core/tasks/anomaly/anomaly_data.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

using namespace pupil;
using namespace pupil::test;

namespace {

QStringList cuesOf(const Dataset& dataset) {
    QStringList cues;
    for (const Shortcut& shortcut : shortcutsOf(dataset)) {
        cues << keyOf(cueChoices, shortcut.cue);
    }
    return cues;
}

class FoldsTest : public QObject {
    Q_OBJECT
    Job m_job;

private Q_SLOTS:
    void eachClassIsSpreadEvenly() {
        Random random{1};
        for (int trial = 0; trial < 40; ++trial) {
            const int count = 2 + random.below(8);
            const Dataset dataset = datasetOf(numbered("a/%1.png", 10 + random.below(60)) +
                                              numbered("b/%1.png", 1 + random.below(30)) +
                                              numbered("c/%1.png", 1 + random.below(9)));
            const QList<int> folds = foldsOf(dataset, count, m_job);
            for (int fold = 0; fold < count; ++fold) {
                for (const ClassInfo& info : holdingOut(dataset, folds, fold).classes) {
                    QCOMPARE_LT(std::abs(info.count(Split::Valid) - 1.0 * info.total() / count), 1);
                }
            }
        }
    }

    void groupsAndClipsStayWholeAndTestImagesStayOut() {
        Random random{2};
        for (int trial = 0; trial < 40; ++trial) {
            QStringList paths = numbered("test/a/t%1.png", 3) + numbered("valid/b/v%1.png", 3);
            for (int i = 0; i < 120; ++i) {
                paths << fill("train/%1/%2", random.chance(0.3) ? "a" : "b",
                              i % 2 == 0 ? fill("patient%1_%2.png", random.below(12), i)
                                         : frameName(quint64{1} << (20 + random.below(6)), i));
            }
            const Dataset dataset =
                datasetOf(paths, {.seed = static_cast<quint32>(trial), .groupPattern = R"(patient\d+)"});
            const QList<int> folds = foldsOf(dataset, 4, m_job);
            QHash<QString, int> foldOfGroup;
            for (int i = 0; const Item& item : dataset.items) {
                const int fold = folds[i++];
                QCOMPARE(fold < 0, item.path.startsWith(u"test"));
                QCOMPARE(
                    *foldOfGroup.tryInsert(item.path.section(u'/', -1).section(u'_', 0, 0), fold).iterator,
                    fold);
            }
            QCOMPARE(QSet(folds.begin(), folds.end()).size(), 5);
        }
        VERIFY_REFUSED(foldsOf(datasetOf(numbered("a/p1_%1.png", 9) + numbered("b/p2_%1.png", 9),
                                         {.groupPattern = R"(p\d)"}),
                               3, m_job),
                       TooLittleData, "/data/set", "3 folds", "2");
    }

    void whatAlonePredictsTheLabelIsNamed() {
        const auto cuesWhen = [](const std::function<void(const Folder&, int i, const QString& label)>& put,
                                 const DatasetRules& rules = {}) {
            const Folder folder;
            for (int i = 0; i < 40; ++i) {
                put(folder, i, i % 2 == 0 ? "ill" : "well");
            }
            return cuesOf(folder.dataset(rules));
        };
        const auto plain = [](const QString& label, int i) { return fill("%1/%2.png", label, i); };
        QCOMPARE(cuesWhen([&](const Folder& folder, int i, const QString& label) {
                     folder.put(plain(label, i), scene(i));
                 }),
                 QStringList());
        QCOMPARE(cuesWhen([&](const Folder& folder, int i, const QString& label) {
                     folder.put(plain(label, i), cv::Mat(scene(i) / (1 + i % 2)));
                 }),
                 QStringList{"brightness"});
        QCOMPARE(cuesWhen([&](const Folder& folder, int i, const QString& label) {
                     folder.put(plain(label, i), scene(i, {100 + i + 60 * (i % 2), 90}));
                 }),
                 QStringList{"size"});
        QCOMPARE(cuesWhen([&](const Folder& folder, int i, const QString& label) {
                     folder.put(plain(label, i) + (i % 2 == 0 ? ".JPG" : ""), scene(i));
                 }),
                 QStringList{"file-type"});
        const DatasetRules byName{.labels =
                                      LabelRule{.kind = LabelRule::Kind::NameRegex, .pattern = "^([a-z]+)"}};
        QCOMPARE(cuesWhen(
                     [](const Folder& folder, int i, const QString& label) {
                         folder.put(fill("day%1/%2%3.png", i % 4, label, i), scene(i));
                     },
                     byName),
                 QStringList{"folder"});
        QCOMPARE(cuesWhen(
                     [](const Folder& folder, int i, const QString& label) {
                         folder.put(fill("day%1/%2%3.png", i % 5, label, i), scene(i));
                     },
                     byName),
                 QStringList());
    }

    void randomLabelsRaiseNoWarning() {
        Random random{3};
        for (int trial = 0; trial < 200; ++trial) {
            const int classes = 2 + random.below(5);
            QStringList paths;
            for (int i = 6 + random.below(60); i > 0; --i) {
                paths << fill("day%1/c%2/%3.%4", random.below(1 + trial % 20), random.below(classes), i,
                              random.chance(0.5) ? "png" : "jpg");
            }
            Dataset dataset = datasetOf(paths, {.labels = LabelRule()});
            for (Item& item : dataset.items) {
                item.size = {50 + random.below(1 + trial), 50};
            }
            QCOMPARE(cuesOf(dataset), QStringList());
        }
    }

    void theSharedPhotosHaveNoShortcut() {
        SKIP_WITHOUT_REAL_DATA();
        QCOMPARE(cuesOf(makeDataset(scanFolder(realData("pets/images"), m_job), {}, m_job)), QStringList());
    }

    void onlyTheNormalClassIsLearntFrom() {
        const Dataset dataset = datasetOf(numbered("OK/%1.png", 30) + numbered("dent/%1.png", 10));
        const AnomalyData parts = anomalyDataOf(dataset, {}, m_job);
        QCOMPARE(parts.normal, "OK");
        QCOMPARE(parts.dataset.counts, (std::array{24, 16, 0}));
        QCOMPARE(anomalyDataOf(dataset, "DENT", m_job).dataset.counts, (std::array{8, 32, 0}));
        QCOMPARE(anomalyDataOf(datasetOf(numbered("%1.png", 30)), {}, m_job).dataset.counts,
                 (std::array{24, 6, 0}));
        const auto require = [&](const Dataset& images, const QString& wanted) {
            if (const auto obstacle = anomalyDataOf(images, wanted, m_job).readiness.obstacle) {
                throw Error(*obstacle);
            }
        };
        VERIFY_REFUSED(require(dataset, "fine"), Missing, "\"fine\"", "--normal");
        VERIFY_REFUSED(require(datasetOf(numbered("a/%1.png", 9) + numbered("b/%1.png", 9)), {}), Ambiguous,
                       "\"a\", \"b\"", "--normal");
        VERIFY_REFUSED(require(datasetOf(numbered("good/%1.png", 3)), {}), TooLittleData, "3");
    }

    void twoPairsOfLookAlikesAreEnoughForAnomalies() {
        Scan scan = scanOf(numbered("good/%1.png", 4));
        for (int i = 0; i < 4; ++i) {
            scan.images[i].copyGroup = scan.images[i / 2 * 2].hash;
        }
        const AnomalyData parts = anomalyDataOf(makeDataset(scan, {}, m_job), {}, m_job);
        QCOMPARE(parts.dataset.counts, (std::array{2, 2, 0}));
        QVERIFY(!parts.readiness.obstacle);
    }
};

PUPIL_SUITE(FoldsTest);

} // namespace

#include "folds_test.moc"
