#include "core/quality/health.h"
#include "core/quality/wrong_labels.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

using namespace pupil;
using namespace pupil::test;

namespace {

class HealthTest : public QObject {
    Q_OBJECT
    Job m_job;

    /// Two classes of 40, the even and the odd.
    static Scan evenAndOdd() {
        QStringList paths;
        for (int i = 0; i < 80; ++i) {
            paths << fill("%1/%2.jpg", i % 2, i);
        }
        return scanOf(paths);
    }

    QList<Ids> found(const Dataset& dataset, const Features& features, Problem problem) {
        QList<Ids> sets;
        for (const Finding& finding :
             checkHealth(dataset, features, neighboursIn(features, m_job), m_job).findings.value(problem)) {
            sets << finding.ids;
        }
        return sets;
    }

private Q_SLOTS:
    void flippedLabelsAreFound_data() {
        QTest::addColumn<int>("kinds");
        QTest::addColumn<int>("every");
        QTest::addColumn<bool>("byHabit");
        QTest::newRow("at random") << 20 << 11 << false;
        QTest::newRow("always to the same class") << 20 << 11 << true;
        QTest::newRow("two classes") << 2 << 11 << true;
        QTest::newRow("a few") << 5 << 201 << false;
    }
    void flippedLabelsAreFound() {
        QFETCH(const int, kinds);
        QFETCH(const int, every);
        QFETCH(const bool, byHabit);
        QStringList paths;
        for (int i = 0; i < 1000; ++i) {
            const int shift = byHabit ? 1 : 1 + i / every % (kinds - 1);
            paths << fill("%1/%2.jpg", (i + (i % every == 0 ? shift : 0)) % kinds, i);
        }
        const Dataset dataset = datasetOf(paths);
        const Features features =
            scatter(dataset, [&](const Item& item) { return QList{item.id % kinds}; }, 1.1);
        const QList<WrongLabel> wrong = findWrongLabels(dataset, features, m_job);
        const auto hits = std::ranges::count_if(wrong, [&](const WrongLabel& one) {
            return one.id % every == 0 && one.suggested == QStringList{toText(one.id % kinds)};
        });
        QCOMPARE_GE(5 * hits, 4 * (999 / every + 1));
        QCOMPARE_LE(wrong.size() - hits, 2 + hits / 8);
    }

    void aClassOfOneAndLabelsThatNothingPredictsAreLeftAlone() {
        const Dataset dataset = datasetOf(numbered("a/%1.jpg", 100) + numbered("b/%1.jpg", 100) << "c/1.jpg");
        QCOMPARE(
            findWrongLabels(dataset,
                            scatter(
                                dataset, [](const Item& item) { return QList{item.labels.first()}; }, 0.5),
                            m_job)
                .size(),
            0);
        QCOMPARE_LE(findWrongLabels(dataset,
                                    scatter(
                                        dataset, [](const Item& /*item*/) { return QList{0}; }, 1),
                                    m_job)
                        .size(),
                    10);
    }

    void aForgottenOneOfSeveralLabelsIsFound() {
        const Dataset dataset =
            datasetOf(numbered("a/%1", 150) + numbered("b/%1", 150) + numbered("a+b/%1", 150),
                      {.labels = LabelRule{.delimiter = "+"}});
        const Features features =
            scatter(dataset, [](const Item& item) { return item.id == 3 ? QList{0, 1} : item.labels; }, 0.3);
        const QList<WrongLabel> wrong = findWrongLabels(dataset, features, m_job);
        QCOMPARE(wrong.size(), 1);
        QCOMPARE(wrong[0].id, 3);
        QCOMPARE(wrong[0].suggested, QStringList({"a", "b"}));
    }

    void eachProblemIsFoundAndItsRemedyEndsIt_data() {
        QTest::addColumn<Problem>("problem");
        QTest::addColumn<QList<Ids>>("expected");
        QTest::newRow("wrong label") << Problem::WrongLabel << QList<Ids>{{5}};
        QTest::newRow("duplicates, the largest first") << Problem::Duplicate << QList<Ids>{{2, 0}, {4, 5}};
        QTest::newRow("data leakage") << Problem::Leakage << QList<Ids>{{4, 5}};
        QTest::newRow("disagreeing") << Problem::Disagreeing << QList<Ids>{{4, 5}};
        QTest::newRow("outlier") << Problem::Outlier << QList<Ids>{{9}};
        QTest::newRow("blurry") << Problem::Blurry << QList<Ids>{{10}};
        QTest::newRow("dark") << Problem::Dark << QList<Ids>{{11}};
        QTest::newRow("tiny") << Problem::Tiny << QList<Ids>{{12}};
        QTest::newRow("missing") << Problem::Missing << QList<Ids>{{13}};
    }
    void eachProblemIsFoundAndItsRemedyEndsIt() {
        QFETCH(const Problem, problem);
        QFETCH(const QList<Ids>, expected);
        Scan scan = evenAndOdd();
        scan.images[0].copyGroup = scan.images[2].copyGroup = 77;
        scan.images[2].size *= 2;
        scan.images[11].sketch.fill(9);
        scan.images[12].size = {24, 24};
        scan.images[13].missing = true;
        Curation curation{
            .randomSplit = {{0, Split::Train}, {2, Split::Valid}, {4, Split::Train}, {5, Split::Valid}}};
        const Dataset dataset = makeDataset(scan, {}, m_job, curation);
        Features features = scatter(
            dataset, [](const Item& item) { return item.id == 9 ? QList{1, 7, 7} : QList{item.id % 2}; }, 0.4,
            256);
        cv::normalize(features.vectors.row(4) + 0.05 * features.vectors.row(6), features.vectors.row(5));
        features.sharpness[10] = 0.2F;
        QCOMPARE(found(dataset, features, problem), expected);

        Curation dismissed = curation;
        edits::dismiss(std::reduce(expected.begin(), expected.end()), bitOf(problem))
            .change(dismissed, dataset);
        QCOMPARE(found(makeDataset(scan, {}, m_job, dismissed), features, problem), QList<Ids>());

        remedyFor(problem,
                  checkHealth(dataset, features, neighboursIn(features, m_job), m_job).findings[problem])
            .change(curation, dataset);
        const Dataset fixed = makeDataset(scan, {}, m_job, curation);
        QCOMPARE(found(fixed, features, problem), QList<Ids>());
        QCOMPARE(describe(fixed)[2], "0/2.jpg:0");
        QCOMPARE(describe(fixed)[4], "0/4.jpg:0");
        QCOMPARE(fixed.items[0].split, Split::Train);
    }

    void whatIsUsualInADatasetIsNoProblem() {
        Scan scan = evenAndOdd();
        for (ScannedImage& image : scan.images) {
            image.size = {28, 28};
            image.sketch.fill(9);
        }
        QCOMPARE(checkHealth(makeDataset(scan, {}, m_job), {}, {}, m_job).problems.size(), 0);
    }

    void rareClassesAreListed() {
        QCOMPARE(found(datasetOf(numbered("a/%1.jpg", 2) + numbered("b/%1.jpg", 3) + numbered("c/%1.jpg", 8)),
                       {}, Problem::Imbalance),
                 QList<Ids>({{0, 1}}));
    }
};

PUPIL_SUITE(HealthTest);

} // namespace

#include "health_test.moc"
