#include "core/base/random.h"
#include "core/dataset/readiness.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

using namespace pupil;
using namespace pupil::test;

namespace {

QSet<QString> pathsIn(const Dataset& dataset, Split split) {
    QSet<QString> paths;
    for (const Item& item : dataset.items) {
        if (item.split == split) {
            paths << item.path;
        }
    }
    return paths;
}

void requireReady(const QStringList& paths, const DatasetRules& rules = {}) {
    if (const auto obstacle = checkReadiness(datasetOf(paths, rules)).obstacle) {
        throw Error(*obstacle);
    }
}

class DatasetTest : public QObject {
    Q_OBJECT
    const QStringList m_pets = numbered("cat/%1.jpg", 40) + numbered("dog/%1.jpg", 10);

private Q_SLOTS:
    void classesListInNaturalOrder() {
        QCOMPARE(datasetOf({"10/a.jpg", "2/a.jpg", "1/a.jpg"}).classNames(), QStringList({"1", "2", "10"}));
    }

    void theSplitDependsOnTheSeedAndNotOnTheOrder() {
        const QStringList reversed(m_pets.rbegin(), m_pets.rend());
        QCOMPARE(pathsIn(datasetOf(reversed), Split::Valid), pathsIn(datasetOf(m_pets), Split::Valid));
        QVERIFY(pathsIn(datasetOf(m_pets, {.seed = 1}), Split::Valid) !=
                pathsIn(datasetOf(m_pets), Split::Valid));
        // The two lowest of `printf 0:dog/N.jpg | sha256sum`.
        QCOMPARE(pathsIn(datasetOf(numbered("dog/%1.jpg", 10), {.labels = LabelRule{}}), Split::Valid),
                 QSet<QString>({"dog/5.jpg", "dog/7.jpg"}));
    }

    void everyClassGetsItsShare() {
        Random random{5};
        for (int trial = 0; trial < 100; ++trial) {
            const double share = random.between(0.01, 0.99);
            const int cats = 2 + random.below(60);
            const Dataset dataset =
                datasetOf(numbered("cat/%1.jpg", cats) << "dog/1.jpg", {.validShare = share});
            const int held = dataset.classes[0].count(Split::Valid);
            QVERIFY(held >= 1 && held < cats && std::abs(held - share * cats) < 1);
            QCOMPARE(dataset.classes[1].count(Split::Train), 1);
        }
    }

    void splitsByFolders() {
        const QStringList training = numbered("TRAIN/cat/%1.jpg", 10) + numbered("TRAIN/dog/%1.jpg", 10);
        const Dataset full =
            datasetOf(training + QStringList{"validation/cat/1.jpg", "test/dog/1.jpg", "test/2.jpg"});
        QCOMPARE(pathsIn(full, Split::Valid), QSet<QString>{"validation/cat/1.jpg"});
        QCOMPARE(full.count(Split::Test), 1);
        QCOMPARE(full.unlabelled(), QStringList{"test/2.jpg"});

        const Dataset withoutValid = datasetOf(training + QStringList{"test/dog/1.jpg"});
        QCOMPARE(withoutValid.count(Split::Valid), 4);
        QCOMPARE(withoutValid.count(Split::Test), 1);
        VERIFY_REFUSED(datasetOf(m_pets, {.splitByFolders = true}), Missing, "/data/set", "train", "valid",
                       "test");
    }

    void groupsStayOnOneSide() {
        Random random{6};
        for (int trial = 0; trial < 60; ++trial) {
            QStringList paths;
            const int patients = 2 + random.below(30);
            for (int patient = 0; patient < patients; ++patient) {
                for (const char* name : {"ill", "well"}) {
                    paths += numbered(fill("%1/p%2_", name, patient) + "%1.jpg", 1 + random.below(9));
                }
            }
            const Dataset dataset =
                datasetOf(paths, {.seed = static_cast<quint32>(trial),
                                  .groupPattern = trial % 2 == 0 ? R"(^p(\d+)_)" : R"(p\d+)"});
            QMap<QString, Split> sides;
            for (const Item& item : dataset.items) {
                const QString patient = item.path.section(u'/', 1).section(u'_', 0, 0);
                QCOMPARE(item.split, sides.value(patient, item.split));
                sides[patient] = item.split;
            }
            QVERIFY(!checkReadiness(dataset).obstacle);
            QCOMPARE_LE(std::abs(dataset.count(Split::Valid) - 0.2 * dataset.total()),
                        18); // the largest patient
        }
    }

    void groupsThatCannotBeKeptWholeAreNamed() {
        const Dataset dataset =
            datasetOf({"train/a/p1_1.jpg", "valid/a/p1_2.jpg", "train/b/x.jpg"}, {.groupPattern = R"(p\d)"});
        VERIFY_CONTAINS(dataset.splitWarnings.value(0), "train/b/x.jpg");
        VERIFY_CONTAINS(dataset.splitWarnings.value(1), "valid/a/p1_2.jpg\". They go to training");
        VERIFY_REFUSED(datasetOf({QString(40, u'a') + "!.jpg"}, {.groupPattern = "^(a+)+$"}), Invalid,
                       "^(a+)+$", QString(40, u'a') + "!.jpg");
    }

    void aRegexGivesSeveralLabels() {
        const QStringList paths{"sea+sunset_1.jpg", "sea_2.jpg", "3.jpg"};
        const QStringList expected{"sea+sunset_1.jpg:sea+sunset", "sea_2.jpg:sea", "3.jpg:"};
        const auto byName = [](const QString& pattern, const QString& delimiter) {
            return LabelRule{.kind = LabelRule::Kind::NameRegex, .pattern = pattern, .delimiter = delimiter};
        };
        const Dataset cut = datasetOf(paths, {.labels = byName("^(.+)_", "+")});
        QCOMPARE(describe(cut), expected);
        QVERIFY(cut.multiLabel);
        QCOMPARE(cut.total(), 2);
        QCOMPARE(
            describe(datasetOf(paths, {.labels = byName("(?:^|[+])([a-z]+)[+_]", {}), .multiLabel = true})),
            expected);
        QCOMPARE(describe(datasetOf(paths, {.labels = byName("([a-z]+)[+_]", {})})).first(),
                 "sea+sunset_1.jpg:sea");
    }

    void cameraNamesAreNotClasses() {
        QCOMPARE(datasetOf(numbered("IMG_%1.jpg", 9) + numbered("DSC_%1.jpg", 9)).classNames(),
                 QStringList());
    }

    void obstacles() {
        QVERIFY(!checkReadiness(datasetOf(m_pets)).obstacle);
        VERIFY_REFUSED(requireReady({}), TooLittleData, "JPEG");
        VERIFY_REFUSED(requireReady({"a.jpg", "b.jpg"}), Missing, "regex");
        VERIFY_REFUSED(requireReady(numbered("cat/%1.jpg", 9)), TooLittleData, "\"cat\"");
        VERIFY_REFUSED(requireReady({"cat/1.jpg", "dog/1.jpg"}), TooLittleData, "validation share");
        VERIFY_REFUSED(requireReady(numbered("%1/a.jpg", classLimit + 1)), OverLimit, "2001", "2000");
        VERIFY_REFUSED(datasetOf(m_pets, {.validShare = 20}), Invalid, "20", "0.2");
    }

    void anItemsAnnotationIsOfTheDatasetsKind() {
        const QStringList paths{"2,5/a.jpg", "-0,75/b.jpg", "1.200/c.jpg", "many/d.jpg", "e.jpg"};
        const auto annotationsIn = [](const Dataset& dataset) {
            QList<std::optional<Annotation>> all;
            for (const Item& item : dataset.items) {
                all << dataset.annotationOf(item);
            }
            return all;
        };
        // Most labels have a decimal comma, so the point is a thousands mark.
        const Dataset numbers = datasetOf(paths, {.labels = LabelRule{}, .isNumeric = true});
        QCOMPARE(numbers.annotationKind(), AnnotationKind::Number);
        QVERIFY((annotationsIn(numbers) == QList<std::optional<Annotation>>{2.5, -0.75, 1200.0, {}, {}}));
        const Dataset classes = datasetOf(paths.mid(2), {.labels = LabelRule{}});
        QCOMPARE(classes.annotationKind(), AnnotationKind::Classes);
        QVERIFY(
            (annotationsIn(classes) == QList<std::optional<Annotation>>{ClassLabels{0}, ClassLabels{1}, {}}));
    }

    void labelsThatAreNotClearlyNumbersAreRefused() {
        const DatasetRules rules{.labels = LabelRule{}, .isNumeric = true};
        const QStringList whole = numbered("%1/a.jpg", 9);
        QVERIFY(!checkReadiness(datasetOf(whole, rules)).obstacle);
        VERIFY_REFUSED(requireReady(whole + QStringList{"many/b.jpg"}, rules), Invalid, "many/b.jpg");
        VERIFY_REFUSED(requireReady(whole + QStringList{"1,200/b.jpg"}, rules), Ambiguous, "1,200/b.jpg");
        VERIFY_REFUSED(requireReady(numbered("7/%1.jpg", 9), rules), TooLittleData, "validation share");
    }

    void nothingIsLeftOutInSilence() {
        const Readiness readiness =
            checkReadiness(datasetOf({"train/cat/1.jpg", "train/lynx/1.jpg", "valid/cat/1.jpg",
                                      "valid/zebra/1.jpg", "stray.jpg", "extra/cat/1.jpg"}));
        QVERIFY(!readiness.obstacle);
        QCOMPARE(readiness.warnings.size(), 4);
        VERIFY_CONTAINS(readiness.warnings[0], "left out: \"zebra\"");
        VERIFY_CONTAINS(readiness.warnings[1], "\"lynx\"");
        VERIFY_CONTAINS(readiness.warnings[2], "\"stray.jpg\"");
        VERIFY_CONTAINS(readiness.warnings[3], "outside the train, valid and test folders");
    }
};

PUPIL_SUITE(DatasetTest);

} // namespace

#include "dataset_test.moc"
